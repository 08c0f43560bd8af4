package protocol

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/samekey/samekey/internal/material"
	"github.com/samekey/samekey/reconcile"
)

// DefaultResultFrom is where most receivers put the id of what they created.
const DefaultResultFrom = "/id"

// errorCodesAt lists where receivers put an error's code and, after those, its type.
var errorCodesAt = []string{
	"/code", "/error/code", "/errors/0/code", "/errorCode", "/details/0/issue", "/error/type", "/name", "/type",
}

// NoteAnswer writes into a record what an HTTP answer says. resultFrom is a JSON Pointer, or empty
// for [DefaultResultFrom].
func NoteAnswer(r *reconcile.Record, status int, header http.Header, body []byte, resultFrom string) {
	r.Status = status
	if id := cmp.Or(header.Get(RequestIDHeader), header.Get("X-Request-Id")); id != "" && CheckName("", id) == nil {
		r.RequestID = id
	}
	if replayed, err := strconv.ParseBool(header.Get(ReplayedHeader)); err == nil {
		r.Replayed = &replayed
	}
	if status < http.StatusBadRequest {
		r.ResultID = TextAt(body, cmp.Or(resultFrom, DefaultResultFrom))
	} else {
		r.ErrorCode = TextAt(body, errorCodesAt...)
	}
}

// TextAt returns the first id that a JSON body has at one of the pointers, or nothing.
func TextAt(body []byte, pointers ...string) string {
	document := material.Parse(string(body), "application/json")
	for _, pointer := range pointers {
		if value, _ := document.At(pointer); value.Text() != "" && CheckName("", value.Text()) == nil {
			return value.Text()
		}
	}
	return ""
}
