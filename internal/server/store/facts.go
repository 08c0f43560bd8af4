package store

import (
	"bytes"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/reconcile"
)

// shortFacts begins the column records.facts where it holds [facts]. Rows from before have a
// [reconcile.Record]'s own JSON. The mark is no JSON, so that an older server cannot misread the rest.
const shortFacts = "2"

// facts is a record as it is stored: without what has a column of its own, and with short names,
// which were a fifth of a row. It converts to and from [reconcile.Record], so the compiler keeps the
// two in step. Stored data depends on the names, so they never change.
type facts struct {
	Digest reconcile.Digest `json:"-"`

	Type     reconcile.RecordType `json:"y,omitzero"`
	Time     time.Time            `json:"t,omitzero"`
	Receiver string               `json:"-"`
	Side     reconcile.Side       `json:"d,omitzero"`
	Caller   string               `json:"c,omitzero"`
	Account  string               `json:"a,omitzero"`

	Operation    string `json:"o,omitzero"`
	Key          string `json:"k,omitzero"`
	EventID      string `json:"e,omitzero"`
	EventVersion string `json:"v,omitzero"`
	Subject      string `json:"-"`

	Material     reconcile.Body `json:"-"`
	ContentType  string         `json:"m,omitzero"`
	MaterialHash string         `json:"h,omitzero"`

	Status    int               `json:"s,omitzero"`
	ErrorCode string            `json:"x,omitzero"`
	Replayed  *bool             `json:"p,omitzero"`
	Outcome   reconcile.Outcome `json:"u,omitzero"`
	RequestID string            `json:"q,omitzero"`
	ResultID  string            `json:"r,omitzero"`
	State     string            `json:"state,omitzero"`

	Response reconcile.Body `json:"-"`
	Reverses string         `json:"reverses,omitzero"`
	Amount   string         `json:"amount,omitzero"`
	Currency string         `json:"currency,omitzero"`
	Returned string         `json:"returned,omitzero"`
	Alias    string         `json:"alias,omitzero"`
	Livemode *bool          `json:"livemode,omitzero"`

	Email       string `json:"-"`
	Description string `json:"-"`

	LastTime time.Time `json:"last_time,omitzero"`
	Attempts int       `json:"attempts,omitzero"`
	Decision string    `json:"decision,omitzero"`

	Stored *reconcile.Stored `json:"stored,omitzero"`

	Stage    string `json:"stage,omitzero"`
	EffectID string `json:"effect,omitzero"`

	ID       string `json:"id,omitzero"`
	Build    string `json:"b,omitzero"`
	Instance string `json:"i,omitzero"`

	Extra reconcile.Body `json:"-"`
}

// swapUsual writes the usual type and side as nothing, and nothing as the usual. It is its own inverse.
func (f *facts) swapUsual() {
	f.Type, f.Side = swapped(f.Type, reconcile.TypeAttempt), swapped(f.Side, reconcile.SideCaller)
}

func swapped[T ~string](value, usual T) T {
	switch value {
	case usual:
		return ""
	case "":
		return usual
	}
	return value
}

// factsOf is the column records.facts, which has none of the customer's content.
func factsOf(r *reconcile.Record) []byte {
	f := facts(*r)
	f.swapUsual()
	// The column at has it, to the microsecond.
	if r.Time.Location() == time.UTC && r.Time.Equal(r.At().Truncate(time.Microsecond)) {
		f.Time = time.Time{}
	}
	if r.Stored != nil {
		f.Stored = new(*r.Stored)
		f.Stored.Material = ""
	}
	text, _ := json.Marshal(&f, jsontext.AllowInvalidUTF8(true)) // ingest lets in no time that JSON cannot write
	return append([]byte(shortFacts), text...)
}

// readFacts fills an empty record from the columns facts and at.
func readFacts(r *reconcile.Record, text []byte, at time.Time) error {
	text, short := bytes.CutPrefix(text, []byte(shortFacts))
	if !short {
		return json.Unmarshal(text, r)
	}
	f := (*facts)(r)
	f.Time = at.UTC()
	err := json.Unmarshal(text, f)
	f.swapUsual()
	return err
}
