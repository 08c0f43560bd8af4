package offline

import (
	"sync"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// An Answer is what [reconcile.Reconcile] says of the whole ledger.
type Answer struct {
	reconcile.Scoring

	Records  int
	Cases    []reconcile.Case
	PutRight []reconcile.Case
	// UndecidedUntil is the last moment at which time alone may change the answer, or zero if there is none.
	UndecidedUntil time.Time
	// Emails are those of the customers who paid in the cases.
	Emails cases.Emails

	questions []reconcile.Question
}

// Questions have their examples.
func (a *Answer) Questions() []reconcile.Question { return a.questions }

func (a *Answer) add(report *reconcile.Report) {
	a.Add(report)
	a.Records += report.Records
	a.Cases, a.PutRight = append(a.Cases, report.Cases...), append(a.PutRight, report.PutRight...)
	for _, recheck := range report.Rechecks() {
		a.waitUntil(recheck.At)
	}
}

// merge leaves the other empty.
func (a *Answer) merge(other *Answer) {
	a.Merge(&other.Scoring)
	a.Records += other.Records
	a.Cases, a.PutRight = append(a.Cases, other.Cases...), append(a.PutRight, other.PutRight...)
	a.waitUntil(other.UndecidedUntil)
	*other = Answer{}
}

func (a *Answer) waitUntil(moment time.Time) {
	if moment.After(a.UndecidedUntil) {
		a.UndecidedUntil = moment
	}
}

// quote reads the ledger once more for the questions' examples and the cases' emails, if any are wanted.
func (l *Ledger) quote(a *Answer) error {
	a.questions, a.Emails = a.Scoring.Questions(), cases.Emails{}
	wanted, found := map[reconcile.Digest]bool{}, map[reconcile.Digest]reconcile.Record{}
	for _, ref := range reconcile.Quoted(a.questions) {
		wanted[ref.Digest] = true
	}
	for i := range a.Cases {
		a.Emails.Want(a.Cases[i].Sends)
	}
	wantsEmails := len(a.Emails) > 0
	if len(wanted) == 0 && !wantsEmails {
		return nil
	}
	var noting sync.Mutex
	note := func(run []reconcile.Record) {
		for i := range run {
			if r := &run[i]; wanted[r.Digest] || r.Email != "" {
				noting.Lock()
				if a.Emails.Note(r); wanted[r.Digest] {
					found[r.Digest] = *r
				}
				noting.Unlock()
			}
		}
	}
	_, err := eachBin(&l.units, func(bin *bundle, number int) error {
		err := bin.open(&l.units, number)
		var run []reconcile.Record
		for _, at := range bin.places {
			if wantsEmails || bin.has(at, wanted) {
				run = bin.appendRun(run[:0], at)
				note(run)
			}
		}
		return err
	})
	reconcile.Quote(a.questions, found)
	return err
}
