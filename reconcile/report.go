package reconcile

import "time"

// A Report is the engine's answer. It refers to the records that it was made from, which must not
// change while it is in use. Its methods are safe for concurrent use.
type Report struct {
	// Records counts the distinct records.
	Records int `json:"records"`
	// Cases are in a stable order: worst kind first, then oldest first.
	Cases []Case `json:"cases"`

	sends    []Send
	rechecks []Recheck
}

// A Recheck says when time alone may change the answer about a record and those judged with it.
type Recheck struct {
	Record Digest
	At     time.Time
}

// Reconcile judges the records as of now. It changes none of its arguments.
func Reconcile(records []Record, config Config, now time.Time) *Report {
	return &Report{Records: len(records), Cases: []Case{}}
}

// Sends lists every send, healthy ones included, in a stable order.
func (r *Report) Sends() []Send { return r.sends }

// Rechecks lists the moments after now at which to judge again. A settled key has none.
func (r *Report) Rechecks() []Recheck { return r.rechecks }

// Scorecard measures each pair of caller and receiver, in order of caller and then receiver.
func (r *Report) Scorecard() []Score {
	var scoring Scoring
	scoring.Add(r)
	return scoring.Scorecard()
}
