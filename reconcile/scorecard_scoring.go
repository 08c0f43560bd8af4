package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// Scoring adds up the scorecards and questions of groups of records that do not bear on each other, so that a
// ledger of any size can be scored in pieces. The zero value is ready to use.
type Scoring struct {
	counts map[pairing]*counts
	asking asking
}

type pairing struct{ caller, receiver string }

// counts is a score before it is graded.
type counts struct {
	Score

	terms      terms
	operations map[string]OperationCoverage
	// longestRetry is the one that came nearest to the retention of its operation.
	longestRetry, retention time.Duration
	expiredKeys             int
}

// terms are what grading needs of a profile.
type terms struct {
	noKey, retentionAssumed bool
	retryHorizon            time.Duration
}

func (c *counts) noteRetry(span, retention time.Duration) {
	used, most := span.Seconds()/retention.Seconds(), c.longestRetry.Seconds()/c.retention.Seconds()
	if cmp.Or(cmp.Compare(used, most), cmp.Compare(c.retention, retention), cmp.Compare(span, c.longestRetry)) > 0 {
		c.longestRetry, c.retention = span, retention
	}
}

func (s *Scoring) of(caller string, ns *namespace) *counts {
	pair := pairing{caller, ns.receiver}
	c := s.counts[pair]
	if c == nil {
		p := &ns.profile
		c = entryOf(&s.counts, pair)
		c.terms, c.retention = terms{p.Key.None, p.RetentionAssumed, p.RetryHorizon}, p.Retention
		c.operations = map[string]OperationCoverage{}
	}
	return c
}

// Add counts one group's report.
func (s *Scoring) Add(report *Report) { s.AddFrom(report, nil) }

// AddFrom also notes where each record is kept, so that [Quoted] can say where to find it.
func (s *Scoring) AddFrom(report *Report, placeOf func(Digest) int64) {
	s.score(report)
	s.asking.add(report, placeOf)
}

func (s *Scoring) score(report *Report) {
	for _, ns := range report.namespaces {
		routeOf := ns.router()
		for _, l := range ns.histories {
			s.countAttempts(ns, l.records, routeOf)
		}
		s.countSends(ns)
		s.countRetriedEvents(ns)
		for _, twins := range ns.twinned {
			s.countTwins(ns, twins)
		}
	}
	for i := range report.Cases {
		c := &report.Cases[i]
		ns := report.namespace(c.Receiver, c.Account)
		s.of(c.Caller, ns).countCase(c, &ns.profile)
	}
}

// countAttempts believes, as a tally does, the side that saw more.
func (s *Scoring) countAttempts(ns *namespace, records []*Record, routeOf func(string) route) {
	var caller, operation string
	for _, r := range records {
		caller, operation = cmp.Or(caller, r.Caller), cmp.Or(operation, r.Operation)
	}
	if operation == "" {
		operation = ns.profile.kindOf(records[0].ResultID, "").usualRoute()
	}
	type use struct{ caller, operation string }
	seen := make(map[use]tries, 1)
	for _, r := range records {
		keyUntold := r.Key == "" && r.RequestID == "" && r.IsNotice()
		if !r.isAttempt() || r.Key == "" && r.Overwrites() || keyUntold || ns.retold[r.Digest] {
			continue
		}
		u := use{cmp.Or(r.Caller, caller), cmp.Or(r.Operation, operation)}
		sides := seen[u]
		sides.add(r)
		seen[u] = sides
	}
	for u, sides := range seen {
		operations := s.of(u.caller, ns).operations
		route := routeOf(u.operation).name
		coverage := operations[route]
		coverage.Operation, coverage.Attempts = route, coverage.Attempts+sides.most()
		if records[0].Key != "" {
			coverage.Keyed += sides.most()
		}
		operations[route] = coverage
	}
}

// scoredCaller is, where the original names none or was not reported, the one whose attempts its key counts among.
func (s *send) scoredCaller() string {
	if s.Caller != "" {
		return s.Caller
	}
	for _, r := range ends(s.history.records) {
		if r.Caller != "" {
			return r.Caller
		}
	}
	return ""
}

func (s *Scoring) countSends(ns *namespace) {
	firstLive := map[*history]*send{}
	for _, sent := range ns.sends {
		c := s.of(sent.scoredCaller(), ns)
		if sent.live && sent.EventID != "" && sent.facets().comparable() {
			c.DuplicateEffects.Checked++
		} else if sent.live && !sent.harmless && !sent.seenBefore {
			c.DuplicateEffects.Unchecked++
		}
		if sent.Key == "" {
			continue
		}
		if t := ns.tally(sent.records); t.attempts > 1 {
			c.noteRetry(t.last.Sub(t.first), ns.profile.retentionOf(sent.Operation))
		}
		if sent.EventID != "" && sent.history.first == sent {
			c.BusinessIdentity.Keys++
			if strings.Contains(sent.Key, sent.EventID) {
				c.BusinessIdentity.KeysNamingEvent++
			}
		}
		if !sent.live || !sent.history.several {
			continue
		}
		if first := firstLive[sent.history]; first == nil {
			firstLive[sent.history] = sent
		} else if !ns.profile.Agree(first.Request, sent.Request) {
			c.ChangedPayloads.ExecutedAgain++
		}
	}
}

func (s *Scoring) countRetriedEvents(ns *namespace) {
	type event struct{ caller, operation, id, version, subject string }
	type retries struct {
		attempts int
		key      string
	}
	events := make(map[event]retries, len(ns.sends))
	for _, sent := range ns.sends {
		if sent.EventID == "" || sent.keyUntold() || ns.isRefund(sent) {
			continue
		}
		e := event{sent.scoredCaller(), ns.operationOf(sent), sent.EventID, sent.EventVersion, material.FoldSubject(sent.Subject)}
		t, seen := events[e]
		if !seen {
			t.key = sent.Key
		} else if t.key != sent.Key {
			t.key = ""
		}
		t.attempts += max(1, ns.tally(sent.records).attempts)
		events[e] = t
	}
	for e, t := range events {
		if t.attempts < 2 {
			continue
		}
		identity := &s.of(e.caller, ns).BusinessIdentity
		if identity.RetriedEvents++; t.key != "" {
			identity.KeptOneKey++
		}
	}
}

func (s *Scoring) countTwins(ns *namespace, twins twinning) {
	var caller string
	for _, sent := range slices.Backward(twins.sends) {
		caller = cmp.Or(caller, sent.Caller)
	}
	if effects := &s.of(caller, ns).DuplicateEffects; twins.kind == KindDuplicate {
		live, undone := countResults(twins.sends)
		effects.Extra += max(0, live-1)
		effects.Undone += live + undone - max(1, live)
	} else {
		effects.Possible++
	}
}

func (c *counts) countCase(found *Case, p *Profile) {
	switch {
	case found.Cause == CauseRepeatedEffect:
		undone := func(e Effect) bool { return slices.Contains(p.Undone, e.State) }
		standing := slices.DeleteFunc(slices.Clone(found.Effects), undone)
		c.DuplicateEffects.Extra += max(0, len(standing)-1)
	case found.Cause == CauseKeyExpired:
		c.expiredKeys++
		c.noteRetry(found.Last.Sub(found.First), p.retentionOf(found.Operation))
	case found.Kind == KindConflict:
		c.ChangedPayloads.Refused++
	case found.Kind == KindSwallowed && !p.Agree(found.Original.Request, found.Incoming):
		c.ChangedPayloads.Swallowed++
	}
}

// Scorecard grades what was added, in order of caller and then receiver.
func (s *Scoring) Scorecard() []Score { return s.scorecard(s.asking.repeatFindings().open) }

// ScorecardOfATest leaves likely repeats out. A test's requests are alike by design, and nobody is asked about them.
func (s *Scoring) ScorecardOfATest() []Score { return s.scorecard(nil) }

func (s *Scoring) scorecard(likely map[pairing]int) []Score {
	scores := make([]Score, 0, len(s.counts))
	for _, pair := range slices.SortedFunc(maps.Keys(s.counts), func(a, b pairing) int {
		return cmp.Or(strings.Compare(a.caller, b.caller), strings.Compare(a.receiver, b.receiver))
	}) {
		c := *s.counts[pair]
		c.Caller, c.Receiver = pair.caller, pair.receiver
		c.DuplicateEffects.Likely = likely[pair]
		scores = append(scores, c.graded())
	}
	return scores
}
