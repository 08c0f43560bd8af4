package ingest

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest/convert"
	"github.com/samekey/samekey/reconcile"
)

// A shape is the JSON type in which a value came. A table's cells are all text.
type shape byte

const (
	shapeText shape = iota
	shapeNumber
	shapeBoolean
	shapeNested
)

var (
	errNotUTF8   = convert.ErrNotUTF8
	errNUL       = errors.New("holds a NUL character, which only material may")
	errRepeated  = errors.New("is given twice")
	errNotText   = errors.New("must be a string or a number")
	errNotABody  = errors.New("must be an object, an array, or a string that holds the raw body")
	errNotCount  = errors.New("must be a whole number, 0 or more")
	errNotStatus = errors.New("must be an HTTP status from 100 to 599, or 0 when no answer came")
	errNotAWord  = errors.New("must be one of")
	errNotTruth  = errors.New("must be true or false")
)

var (
	recordTypes = []reconcile.RecordType{
		reconcile.TypeAttempt, reconcile.TypeConflict, reconcile.TypeState, reconcile.TypeEffect, reconcile.TypeVerification,
	}
	sides    = []reconcile.Side{reconcile.SideCaller, reconcile.SideReceiver}
	outcomes = []reconcile.Outcome{
		reconcile.OutcomeAccepted, reconcile.OutcomeReplayed, reconcile.OutcomeConflict,
		reconcile.OutcomeInFlight, reconcile.OutcomeRejected, reconcile.OutcomeUnknown,
	}

	keyField, timeField, statusField = fieldNamed["key"], fieldNamed["time"], fieldNamed["status"]
	attemptsField, responseField     = fieldNamed["attempts"], fieldNamed["response"]
)

// arrival is what a program gives as the time of an item that has none.
const arrival = "arrival"

// set gives the record under construction one value.
func (b *builder) set(f field, text string, s shape) (err error) {
	if b.mapper != nil {
		if text = b.mapper.translate(f, text); text == "" {
			return nil
		}
	}
	place := fields[f].place(&b.flat)
	if body, ok := place.(*reconcile.Body); ok {
		if s != shapeText && s != shapeNested {
			return errNotABody
		}
		*body = reconcile.Body(text)
		b.rawBody = b.rawBody || s == shapeText
		b.nestedBody = b.nestedBody || s == shapeNested
		return nil
	}
	if len(text) > MaxNameBytes && s != shapeNested {
		return fmt.Errorf("is %d bytes long; the limit (MaxNameBytes) is %d", len(text), MaxNameBytes)
	}
	switch place := place.(type) {
	case *string:
		if *place, err = parseName(text, s); b.readsExport() && isRounded(text) {
			err = errRoundedID
		}
	case *time.Time:
		if f == timeField && text == arrival && b.mapper != nil && b.mapper.converts {
			*place, b.untimed = b.Now, true
		} else {
			*place, err = b.clock.parse(text)
		}
	case *int:
		if *place, err = parseCount(text); f == statusField && (err != nil || !isStatus(*place)) {
			err = errNotStatus
		}
	case **bool:
		*place, err = parseTruth(text)
	case *reconcile.RecordType:
		*place, err = parseWord(text, recordTypes)
	case *reconcile.Side:
		*place, err = parseWord(text, sides)
	case *reconcile.Outcome:
		*place, err = parseWord(text, outcomes)
	}
	return err
}

func parseName(text string, s shape) (string, error) {
	switch {
	case s != shapeText && s != shapeNumber:
		return "", errNotText
	case strings.IndexByte(text, 0) >= 0:
		return "", errNUL
	}
	return text, nil
}

// parseCount takes 409.0 too, which is how a data frame writes a column that has gaps.
func parseCount(text string) (int, error) {
	whole, fraction, _ := strings.Cut(strings.TrimSpace(text), ".")
	count, err := strconv.ParseUint(whole, 10, 31)
	if err != nil || strings.Trim(fraction, "0") != "" {
		return 0, errNotCount
	}
	return int(count), nil
}

func isStatus(n int) bool { return n == 0 || n >= 100 && n <= 599 }

func parseTruth(text string) (*bool, error) {
	switch fold(text) {
	case "true", "t", "yes", "y", "1":
		return new(true), nil
	case "false", "f", "no", "n", "0":
		return new(false), nil
	}
	return nil, errNotTruth
}

func parseWord[Word ~string](text string, words []Word) (Word, error) {
	for _, word := range words {
		if strings.EqualFold(strings.TrimSpace(text), string(word)) {
			return word, nil
		}
	}
	return "", fmt.Errorf("%w %s", errNotAWord, strings.ReplaceAll(strings.Trim(fmt.Sprint(words), "[]"), " ", ", "))
}
