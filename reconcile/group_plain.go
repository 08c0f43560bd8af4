package reconcile

import "cmp"

// Plain reports whether the records of one key are one accepted attempt, as told by either side or
// both. Nothing that merely has the same content bears on such a key, unless the [Leads] of either say so.
func (p *Profile) Plain(records []Record) bool {
	var seen tries
	for i := range records {
		r := &records[i]
		if !r.aboutResult() && (!r.isAttempt() || p.outcome(p.read(r), noAnswer) != OutcomeAccepted) {
			return false
		}
		seen.add(r)
	}
	return seen.most() <= 1
}

// RaisesNothing reports whether some records need no judging for as long as no other bears on them:
// by themselves they give no case, now or later. It is true of one accepted attempt, told by one side
// or alike by both, of which no further step is expected. False says only that they must be judged.
func (p *Profile) RaisesNothing(records []Record) bool {
	if len(records) == 0 || len(records) > 2 || !p.Plain(records) {
		return false
	}
	for i := range records {
		r := &records[i]
		if !r.isAttempt() || r.Stored != nil || r.markedReplayed() || len(p.expectedOf(r.Operation)) > 0 {
			return false
		}
		if p.nearEraStart(r) {
			return false
		}
	}
	if len(records) == 1 {
		return true
	}
	a, b := records[0], records[1]
	p.Fill(&a)
	p.Fill(&b)
	return a.Key != "" && a.Key == b.Key && byNamespace(&a, &b) == 0 && a.tellsTheSameAs(&b) && !p.splitsSum(&a, &b)
}

// OnlyConfirms reports whether a state says no more than that an attempt's result stands. Where the attempt
// [Profile.RaisesNothing] alone, the two then raise nothing together, and have no [Leads]. Both are filled.
func (p *Profile) OnlyConfirms(state, attempt *Record) bool {
	ofItsResult := state.Type == TypeState && byNamespace(state, attempt) == 0 && state.ResultID == attempt.ResultID &&
		state.Alias == attempt.Alias && !IsAcknowledgement(attempt.ResultID)
	if !ofItsResult || state.Returned != "" || state.Reverses != "" || state.tellsOfReturn() {
		return false
	}
	return p.stage(p.kindOf(attempt.ResultID, attempt.Operation), state.State) == StageSettled
}

// splitsSum reports whether it takes both records to know which customer paid what.
func (p *Profile) splitsSum(a, b *Record) bool {
	type said struct {
		subject, operation, amount, currency string
		material                             Body
	}
	saidBy := func(r *Record) said { return said{r.Subject, r.Operation, r.Amount, r.Currency, r.Material} }
	if saidBy(a) == saidBy(b) {
		return false
	}
	both := *a
	both.Subject, both.Operation = cmp.Or(a.Subject, b.Subject), cmp.Or(a.Operation, b.Operation)
	if a.Amount == "" && a.Currency == "" {
		both.Amount, both.Currency = b.Amount, b.Currency
	}
	if a.Material == "" {
		both.Material, both.ContentType = b.Material, b.ContentType
	}
	if saidBy(&both) == saidBy(a) || saidBy(&both) == saidBy(b) {
		return false
	}
	sum := p.SumTerm(&both)
	return sum != p.SumTerm(a) && sum != p.SumTerm(b)
}

// tellsTheSameAs is stricter than the rules are: material must be equal byte for byte.
func (r *Record) tellsTheSameAs(other *Record) bool {
	sameMaterial := r.Material == "" || other.Material == "" || r.Material == other.Material && r.ContentType == other.ContentType
	return sameMaterial && !contradict(r.ResultID, other.ResultID) && !contradict(r.Operation, other.Operation) &&
		!contradict(r.EventID, other.EventID) && !contradict(r.EventVersion, other.EventVersion) &&
		!contradict(r.Subject, other.Subject) && !contradict(r.Amount, other.Amount) &&
		!contradict(r.Currency, other.Currency)
}

// PlainButForRetries reports whether the records of one key are one request, which each side that
// tells of it last saw succeed, with one result. Like a plain key, it left nobody with a reason to
// send the same content again.
func (p *Profile) PlainButForRetries(records []Record) bool {
	first, result := Record{}, ""
	latest := map[Side]Record{}
	for i := range records {
		r := p.Filled(records[i])
		if r.Outcome = p.Outcome(&r); i == 0 {
			first = r
		}
		if !r.isAttempt() || r.Key == "" || r.Stored != nil || r.Decision != "" || r.Outcome == OutcomeConflict || !r.repeats(&first) {
			return false
		}
		if r.Outcome.Success() {
			if r.ResultID == "" && r.Outcome == OutcomeReplayed || result != "" && r.ResultID != result {
				return false
			}
			result = r.ResultID
		}
		// Of two records of one instant, a failure counts as the later.
		if before, seen := latest[r.side()]; !seen || r.At().After(before.At()) || r.At().Equal(before.At()) && !r.Outcome.Success() {
			latest[r.side()] = r
		}
	}
	for _, last := range latest {
		if !last.Outcome.Success() {
			return false
		}
	}
	return len(latest) > 0
}

func (r *Record) repeats(other *Record) bool {
	return r.Material == other.Material && r.MaterialHash == other.MaterialHash && r.Operation == other.Operation &&
		r.EventID == other.EventID && r.EventVersion == other.EventVersion && r.Subject == other.Subject
}
