package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// collectAftermath files under each result what became of it: its states and effects, the calls
// that reversed it, and the answers to later calls on it.
func (ns *namespace) collectAftermath() {
	ns.aftermath, ns.reversals = map[string][]*Record{}, map[string][]*Record{}
	ns.overwritten, ns.lookedUp = map[string]time.Time{}, map[string]*Record{}
	for _, r := range ns.timeline.records {
		tellsState := r.State != "" && r.addressesItsResult()
		switch {
		case r.aboutResult() && r.ResultID != "":
			ns.aftermath[r.ResultID] = append(ns.aftermath[r.ResultID], r)
		case r.Type == TypeVerification:
			ns.lookedUp[cmp.Or(r.Key, r.RequestID)] = r
		case !r.isAttempt():
		case r.Reverses != "":
			ns.reversals[r.Reverses] = append(ns.reversals[r.Reverses], r)
			if ns.outcome(r).Success() {
				ns.aftermath[r.Reverses] = append(ns.aftermath[r.Reverses], r)
			}
		case tellsState && ns.outcome(r).Success(), r.Status == statusDeclined && r.ResultID != "" && r.State != "":
			ns.aftermath[r.ResultID] = append(ns.aftermath[r.ResultID], r)
		}
		if ns.profile.settlesOverwrite(r) && r.At().After(ns.overwritten[r.Operation]) {
			ns.overwritten[r.Operation] = r.At()
		}
	}
	for _, byResult := range []map[string][]*Record{ns.aftermath, ns.reversals} {
		for _, records := range byResult {
			slices.SortFunc(records, byTime)
		}
	}
}

// refundsOf lists the calls to reverse a result, whatever their answer, and what became of each.
func (ns *namespace) refundsOf(result string) (records []*Record) {
	for _, call := range ends(ns.reversals[result]) {
		records = append(append(records, call), ends(ns.aftermath[call.ResultID])...)
	}
	slices.SortFunc(records, byTime)
	return slices.Compact(records)
}

// takenBack are the undone states of a result that had taken effect. In any other it never did.
var takenBack = []string{stateCancelled, "canceled", "voided", "void", "returned", "deleted", "terminated", "shutting-down"}

// decideCondition says what has become of a send's result, and so whether it is live.
func (ns *namespace) decideCondition(s *send, entries []*entry) {
	var echoes []*Record
	test := slices.ContainsFunc(ns.aftermath[s.result], (*Record).inTestMode)
	for _, e := range entries {
		test = test || e.record.inTestMode()
		if (e.record.State != "" || e.record.Returned != "") && (e.outcome.Success() || e.result != "") {
			echoes = append(echoes, e.record)
		}
	}
	if s.mode = modeLive; test {
		s.mode = modeTest
	}

	kind, stage := ns.kindOf(s), StageSettled
	latest := ns.latestState(kind, s.result, echoes)
	if latest != nil {
		s.state, stage = latest.State, ns.profile.stage(kind, latest.State)
	}
	s.taken = ns.takenBy(s, latest, stage)
	s.returns = ns.returnsOf(s, echoes)
	switch {
	case stage == StageUndone:
		s.undoing = &undoing{at: latest.At(), from: ns.stageBefore(s, kind, echoes)}
		if slices.Contains(takenBack, strings.ToLower(s.state)) {
			// A refund of what was cancelled before it took anything only releases a hold.
			s.undoing.tookBack = s.undoing.from == StageSettled
		} else {
			s.undoing.tookBack = s.returns != nil && s.returns.state != "" && s.returns.state != stateCancelled
		}
	case s.returns != nil && s.returns.state != "":
		s.state = s.returns.state
		s.undoing = &undoing{at: s.returns.at, from: stage, tookBack: stage == StageSettled || s.state != stateCancelled}
	case s.returns != nil && s.returns.money.sign() > 0 && stage != StageUnrecognised:
		stage = StageSettled // Only what was taken can go back.
	}
	if s.undoing != nil {
		s.fate, stage = FateUndone, StageUndone
	}
	s.stage, s.idle, s.live = stage, stage == StageIdle, stage == StageSettled || stage == StageUnderway
}

// An undoing is how a result came to have no effect.
type undoing struct {
	at time.Time
	// from is the stage that it had reached, which is undone if it was so from the start.
	from Stage
	// tookBack is set if it had taken effect, and any money, and that was given back.
	tookBack bool
}

// stood reports whether a result was live at some time.
func (s *send) stood() bool {
	return s.live || s.undoing != nil && (s.undoing.tookBack || s.undoing.from == StageSettled || s.undoing.from == StageUnderway)
}

// stageBefore is how far an undone result had come.
func (ns *namespace) stageBefore(s *send, kind *ObjectKind, echoes []*Record) Stage {
	undone := func(r *Record) bool { return ns.profile.stage(kind, r.State) == StageUndone }
	before := ns.latestOf(kind, s.result, without(echoes, undone), without(ns.aftermath[s.result], undone))
	switch {
	case before != nil:
		return ns.profile.stage(kind, before.State)
	case s.source.IsNotice(), slices.ContainsFunc(echoes, undone):
		return StageUndone
	case len(kind.Underway) > 0 && kind.Direction != "":
		// Nothing says that it took its money, and a payment is cancelled before it does.
		return StageUnderway
	}
	return StageSettled
}

// awaitCaptures takes the capture of one payment to show that the others need one too. Otherwise an
// authorisation counts as taken: Adyen reports no capture that it makes by itself.
func awaitCaptures(sends []Send) {
	if !slices.ContainsFunc(sends, func(s Send) bool { return strings.EqualFold(s.State, "captured") }) {
		return
	}
	for i, s := range sends {
		switch strings.ToLower(s.State) {
		case "authorised":
			sends[i].Underway = !s.Returned.Positive()
		case stateCancelled:
			sends[i].TakenBack = false
		}
	}
}

const modeLive, modeTest = "live", "test"

func (r *Record) inTestMode() bool { return r.Livemode != nil && !*r.Livemode }

func (ns *namespace) kindOf(s *send) *ObjectKind { return ns.profile.kindOf(s.result, s.Operation) }

func (ns *namespace) undone(state string) bool {
	return ns.profile.stage(&unknownKind, state) == StageUndone
}

// latestState is the record that gives a result's state, or nil. What went back is no state of it.
func (ns *namespace) latestState(kind *ObjectKind, result string, echoes []*Record) *Record {
	return ns.latestOf(kind, result, echoes, ns.aftermath[result])
}

var stagesInOrder = []Stage{StageIdle, StageUnderway, StageSettled, StageUndone, StageUnrecognised}

// latestOf ranks reports. News outranks an echo in the request's own answer, which may be a stored
// copy; then the later wins, and then the later stage. But a settled or undone state outranks an
// earlier stage whatever their times, since events come out of order. An unrecognised state counts
// only as the last word.
func (ns *namespace) latestOf(kind *ObjectKind, result string, echoes, aftermath []*Record) *Record {
	type report struct {
		*Record
		news, stage int
	}
	var last, final report
	outranks := func(a, b report) bool {
		return b.Record == nil || cmp.Or(a.news-b.news, a.At().Compare(b.At()), a.stage-b.stage) >= 0
	}
	consider := func(r *Record, news int) {
		if r.State == "" || r.tellsOfReturn() {
			return
		}
		stage := ns.profile.stage(kind, r.State)
		next := report{r, news, slices.Index(stagesInOrder, stage)}
		if outranks(next, last) {
			last = next
		}
		if (stage == StageSettled || stage == StageUndone) && outranks(next, final) {
			final = next
		}
	}
	for _, r := range echoes {
		consider(r, 0)
	}
	for _, r := range aftermath {
		switch {
		case r.ResultID != result || r.Type == TypeEffect:
		case r.markedReplayed(), r.isAttempt() && r.Status == statusDeclined:
			consider(r, 0)
		default:
			consider(r, 1)
		}
	}
	if stagesInOrder[last.stage] == StageUnrecognised {
		return last.Record
	}
	return cmp.Or(final.Record, last.Record)
}

// reversalOf says which of the profile's reversals an attempt is, if any.
func (p *Profile) reversalOf(r *Record) *Reversal {
	for i := 0; i < len(p.Reversals) && r.Operation != "" && r.isAttempt(); i++ {
		if _, matches := matchRoute(p.Reversals[i].Match, r.Operation); matches {
			return &p.Reversals[i]
		}
	}
	if p.looksLikeCancellation(r) {
		return &usualCancellation
	}
	return nil
}

// result names what the call reverses. The answer comes first, since it may name the payment where
// the request named only a part of it.
func (v *Reversal) result(p *Profile, r *Record, answer material.Document) string {
	if v == &usualCancellation {
		return p.cancelledBy(r)
	}
	if len(v.ResultFrom) == 0 {
		id, _ := matchRoute(v.Match, r.Operation)
		return id
	}
	for _, path := range v.ResultFrom {
		if id := answer.First(path); id != "" {
			return asName(id)
		}
		if id := nameAt(p.content(r.Material, r.ContentType), path); id != "" {
			return id
		}
	}
	return ""
}
