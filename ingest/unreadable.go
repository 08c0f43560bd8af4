package ingest

import (
	"bytes"
	"encoding/json"
	"strings"
)

// withSendersReason rewords the rejection of a record whose type is "unreadable". By such a record a
// program that passes rows on, as follow does, hands over one that it could not read, and says why.
// The words are taken from the record as it is kept, and so are redacted.
func (r Rejection) withSendersReason() Rejection {
	var sent struct{ Type, Field, Reason string }
	if !bytes.Contains(r.Record, []byte(`"unreadable"`)) {
		return r
	}
	if json.Unmarshal(r.Record, &sent) != nil || sent.Type != "unreadable" || sent.Reason == "" {
		return r
	}
	r.Field, r.Message = storable(sent.Field), storable(sent.Reason)
	return r
}

func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), MaxNameBytes)], "\x00", "\uFFFD"), "\uFFFD")
}
