package drill

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/tools/offline"
	"github.com/samekey/samekey/reconcile"
)

// caller names the program under test in records.
const caller = "your tests"

// A Report is what a drill found.
type Report struct {
	Receiver string
	Seed     uint64
	// Operations counts what the caller meant, Writes its tries at those, and Withheld the answers kept from it.
	Operations, Writes, Withheld int
	// Routes are those that were written to, in alphabetical order.
	Routes []string
	// Cases are the operations that were doubled, swallowed or abandoned.
	Cases    []reconcile.Case
	Measures []reconcile.Measure
	// Gaps are the faults that were not tried.
	Gaps []Gap
	// Doubts are the writes that could not be judged.
	Doubts []Doubt
	// Untested says why the caller has not passed, whether or not there are cases.
	Untested error
}

func (d *Drill) judge() Report {
	report := Report{Receiver: d.Receiver, Seed: d.Seed}
	var ledger offline.Ledger
	defer ledger.Close()
	for _, s := range d.sends.all {
		if s.operation() == s {
			report.Operations++
		}
		for _, t := range s.tries {
			report.Writes++
			if t.fault != noFault {
				report.Withheld++
			}
			_ = ledger.Add(d.bothSides(s, t, report.Writes)) // Judge gives the error again
		}
	}
	report.Routes = slices.Sorted(maps.Keys(d.routes))
	switch {
	case report.Writes == 0:
		report.Untested = errors.New("no write came: the command must send its requests to $" + URLVariable)
		return report
	case report.Withheld == 0:
		last := d.sends.all[len(d.sends.all)-1].tries[0].record
		report.Untested = fmt.Errorf("no write succeeded, so nothing was tested: %s ended with %d %s",
			d.profile.Route(last.Operation), last.Status, cmp.Or(last.ErrorCode, string(d.profile.Outcome(&last))))
		return report
	}

	for _, route := range report.Routes {
		report.Gaps = append(report.Gaps, d.gaps(route)...)
	}

	// The clock is moved on, since a shorter grace would also narrow the search for a request's twins.
	answer, err := ledger.Judge(d.Config, time.Now().Add(max(d.Config.Grace, reconcile.DefaultGrace)))
	if err != nil {
		report.Untested = err
		return report
	}
	report.Cases = slices.DeleteFunc(slices.Concat(answer.Cases, answer.PutRight), d.isRightNotToRetry)
	slices.SortFunc(report.Cases, reconcile.CompareCases)
	if report.Doubts = d.doubts(); len(report.Doubts) > 0 && len(report.Cases) == 0 {
		report.Untested = errors.New("the caller neither passed nor failed: some of its writes could not be judged")
	}
	for _, score := range answer.ScorecardOfATest() {
		// The usual finding also counts the keys that contain their event's id, which is made up here.
		if identity := &score.BusinessIdentity; identity.RetriedEvents > 0 {
			identity.Finding = fmt.Sprintf("Retried operations that kept one key: %d of %d.",
				identity.KeptOneKey, identity.RetriedEvents)
		}
		if len(report.Doubts) > 0 {
			withdrawPasses(&score)
		}
		report.Measures = append(report.Measures, score.Measures()...)
	}
	return report
}

// bothSides gives a try's records. They name its operation as their event, which makes a duplicate certain.
func (d *Drill) bothSides(s *send, t try, number int) []reconcile.Record {
	received := d.profile.Filled(t.record)
	received.Caller, received.RequestID = caller, fmt.Sprint("drill-try-", number) // a mock may repeat its own ids
	received.EventID = cmp.Or(received.EventID, s.eventID())
	sent := received
	sent.Side = reconcile.SideCaller
	if !t.heard {
		sent.Status, sent.ErrorCode, sent.ResultID, sent.Alias, sent.State, sent.Replayed = 0, "", "", "", "", nil
		sent.Outcome = reconcile.OutcomeUnknown
	}
	ingest.Seal(&received)
	ingest.Seal(&sent)
	return []reconcile.Record{received, sent}
}

// isRightNotToRetry is true of a request that took effect once, at a receiver where a retry could double it.
func (d *Drill) isRightNotToRetry(c reconcile.Case) bool {
	return c.Cause == reconcile.CauseLostResponse && !d.profile.Key.Honoured()
}
