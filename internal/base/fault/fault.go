// Package fault holds the errors that are a user's to mend. Each has a stable code and a message
// fit to show; any other error is the server's own and is only logged.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"
)

// A Code names a refusal for good: programs branch on it.
type Code struct {
	Name   string
	Status int
}

// The refusals that any use case may give. Packages declare their own beside the rule that gives them.
var (
	Unreadable      = Code{"unreadable", http.StatusBadRequest}
	Unauthenticated = Code{"unauthenticated", http.StatusUnauthorized}
	Forbidden       = Code{"forbidden", http.StatusForbidden}
	NotFound        = Code{"not_found", http.StatusNotFound}
	AlreadyExists   = Code{"already_exists", http.StatusConflict}
	TooLarge        = Code{"too_large", http.StatusRequestEntityTooLarge}
	Unsupported     = Code{"unsupported_media_type", http.StatusUnsupportedMediaType}
	Invalid         = Code{"invalid", http.StatusUnprocessableEntity}
	RateLimited     = Code{"rate_limited", http.StatusTooManyRequests}
	Internal        = Code{"internal", http.StatusInternalServerError}
	Unavailable     = Code{"unavailable", http.StatusServiceUnavailable}
)

type Error struct {
	Code    Code
	Message string
	// Details become further members of the problem document.
	Details map[string]any
}

func (e *Error) Error() string { return e.Message }

func (e *Error) With(name string, value any) *Error {
	if e.Details == nil {
		e.Details = map[string]any{}
	}
	e.Details[name] = value
	return e
}

// New makes a refusal. The message is a whole sentence that says what to do.
func (c Code) New(format string, args ...any) *Error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

func (c Code) Is(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == c
}

// CheckText refuses typed text that is too long or that a database cannot hold.
func CheckText(field, text string, maxBytes int) error {
	switch {
	case len(text) > maxBytes:
		return Invalid.New("The %s is %d bytes long; the limit is %d.", field, len(text), maxBytes).With("field", field)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return Invalid.New("The %s must be UTF-8 text without a NUL character.", field).With("field", field)
	}
	return nil
}

// CheckWords is [CheckText] for what a person writes, whose limit counts characters in any script.
func CheckWords(field, text string, most int) error {
	if length := utf8.RuneCountInString(text); length > most {
		return Invalid.New("The %s is %d characters long; the limit is %d.", field, length, most).With("field", field)
	}
	return CheckText(field, text, len(text))
}

// RequireWords is [CheckWords] for text that must not be blank.
func RequireWords(field, text string, most int) error {
	return cmp.Or(CheckWords(field, text, most), RequireText(field, text, len(text)))
}

// RequireText is [CheckText] for text that must not be blank.
func RequireText(field, text string, maxBytes int) error {
	if strings.TrimSpace(text) == "" {
		return Invalid.New("The %s is required.", field).With("field", field)
	}
	return CheckText(field, text, maxBytes)
}
