package ingest

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// AppendJSON appends a record in the flat form that the webhook takes, on one line. It reads back
// as the same record, with the same bytes of material.
func AppendJSON(dst []byte, r *reconcile.Record) []byte {
	whole := flatten(r)
	whole.Extra = whole.wholeExtra()
	return whole.appendJSON(dst, appendExactBody)
}

// Seal finishes a record made in code as if it had been read: it fills in the default type and
// side, evens out letter case and time zones, and sets the digest. It neither checks nor redacts.
func Seal(r *reconcile.Record) {
	sealed := flatten(r)
	sealed.normalise()
	sealed.Extra = sealed.wholeExtra()
	sealed.Digest = new(digester).of(&sealed)
	sealed.Stored = nil
	*r = sealed.record()
}

func (r *flat) normalise() {
	r.Type = cmp.Or(r.Type, reconcile.TypeAttempt)
	if r.Side == "" && r.Type == reconcile.TypeVerification {
		r.Side = reconcile.SideReceiver
	}
	r.Side = cmp.Or(r.Side, reconcile.SideCaller)
	r.Receiver, r.State, r.Decision = fold(r.Receiver), fold(r.State), fold(r.Decision)
	r.Time, r.LastTime, r.stored.Time = r.Time.UTC(), r.LastTime.UTC(), r.stored.Time.UTC()
}

func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// A bodyWriter appends a body as a JSON object or array, or reports that it has to be a string.
type bodyWriter func(dst []byte, body reconcile.Body) ([]byte, bool)

// appendJSON takes the late fields from Extra alone.
func (r *flat) appendJSON(dst []byte, appendBody bodyWriter) []byte {
	start := len(dst)
	for i := range firstLate {
		place := fields[i].place(r)
		if text, isText := place.(*string); isText && *text == "" {
			continue
		}
		before := len(dst)
		dst = append(append(append(dst, ',', '"'), fields[i].name...), '"', ':')
		named := len(dst)
		if dst = r.appendValue(dst, place, appendBody); len(dst) == named {
			dst = dst[:before]
		}
	}
	if before := len(dst); len(r.Extra) > len("{}") {
		if extended, ok := appendBody(dst, r.Extra); ok {
			dst = extended[:len(extended)-len("}")]
			dst[before] = ','
		}
	}
	if len(dst) == start {
		return append(dst, "{}"...)
	}
	dst[start] = '{'
	return append(dst, '}')
}

// appendValue appends nothing for a field that is absent.
func (r *flat) appendValue(dst []byte, place any, appendBody bodyWriter) []byte {
	switch place := place.(type) {
	case *string:
		return appendText(dst, *place)
	case *reconcile.RecordType:
		return appendText(dst, string(*place))
	case *reconcile.Side:
		return appendText(dst, string(*place))
	case *reconcile.Outcome:
		return appendText(dst, string(*place))
	case *reconcile.Body:
		if isBracketed(string(*place)) && material.IsJSON(r.ContentType) {
			if extended, ok := appendBody(dst, *place); ok {
				return extended
			}
		}
		return appendText(dst, string(*place))
	case *time.Time:
		if !place.IsZero() {
			return append(place.UTC().AppendFormat(append(dst, '"'), time.RFC3339Nano), '"')
		}
	case *int:
		if *place != 0 {
			return strconv.AppendInt(dst, int64(*place), 10)
		}
	case **bool:
		if *place != nil {
			return strconv.AppendBool(dst, **place)
		}
	}
	return dst
}

func appendText(dst []byte, text string) []byte {
	if text == "" {
		return dst
	}
	dst, _ = jsontext.AppendQuote(dst, text) // bytes that are not UTF-8 become U+FFFD
	return dst
}

func appendExactBody(dst []byte, body reconcile.Body) ([]byte, bool) {
	extended := append(dst, body...) //nolint:gocritic // dst stays as it was in case the body does not fit
	text := jsontext.Value(extended[len(dst):])
	return extended, !strings.ContainsAny(string(body), "\r\n") && !formats.DeeperThan(text, MaxDepth-1) && text.IsValid()
}

func isBracketed(text string) bool {
	return len(text) > 1 && (text[0] == '{' && text[len(text)-1] == '}' || text[0] == '[' && text[len(text)-1] == ']')
}
