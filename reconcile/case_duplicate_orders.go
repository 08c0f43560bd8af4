package reconcile

import (
	"slices"
	"strings"
	"time"
)

// oneCheckout is how long a customer may go on trying to pay for one order.
const oneCheckout = time.Hour

// paidOnce is the rule that needs no declaring: a payment by a token is made once for its order or event. It is
// [noSettings] for any other request.
func (p *Profile) paidOnce(s *send) *Operation {
	if !p.mayPayByToken(s.Material, s.EventID) {
		return &noSettings
	}
	rule, hasAmount, hasToken := Operation{OncePer: oneCheckout}, false, false
	for path := range p.scope().Texts(p.content(s.Material, s.ContentType), nil) {
		pointer := string(path)
		switch name := nameOfField(pointer); {
		case p.paysWith(pointer, name):
			rule.Fresh, hasToken = append(rule.Fresh, pointer), true
		case strings.Contains(strings.ToLower(pointer), "amount"):
			hasAmount = true
		case rule.Each == "" && namesPurchase.MatchString(name):
			rule.Each = pointer
		}
	}
	if rule.Each == "" && s.EventID != "" {
		rule.Each = EachEvent
	}
	if !hasAmount || !hasToken || rule.Each == "" {
		return &noSettings
	}
	return &rule
}

// mayPayByToken goes by the bytes alone, since it is asked of every record. An event's payments at a receiver
// whose amounts are known are left to joinPayments.
func (p *Profile) mayPayByToken(body Body, eventID string) bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(string(body), part) })
	}
	// The first letters are left off, since they may be capitals.
	return (eventID == "" || p.AmountFrom == "") && has("mount") && has("oken", "once", "ethod", "ource")
}

// How far a schedule may drift.
const (
	dailySlack  = 30 * time.Minute
	weeklySlack = 6 * time.Hour
	week        = 7 * day
)

// onSchedule is true of the gaps that instalments and reminders have: whole weeks or a month or, where no money
// is taken, whole days.
func onSchedule(gap time.Duration, money bool) bool {
	whole := func(unit, slack time.Duration) bool {
		return gap >= unit-slack && (gap-gap.Round(unit)).Abs() <= slack
	}
	month := gap >= 28*day-weeklySlack && gap <= 31*day+weeklySlack
	return month || whole(week, weeklySlack) || !money && whole(day, dailySlack)
}

// rounds divides one event's twins wherever the next comes on a schedule, under another key or none, after a
// success. Those are instalments or reminders until the team says otherwise.
func (ns *namespace) rounds(sends []*send) [][]*send {
	var rounds [][]*send
	ordered, start := inOrderOfResults(sends, func(*send) bool { return true }), 0
	for i := 1; i <= len(ordered); i++ {
		if i == len(ordered) || ns.beginsRound(ordered[i-1], ordered[i]) {
			rounds, start = append(rounds, ordered[start:i:i]), i
		}
	}
	for _, round := range rounds {
		slices.SortFunc(round, bySendTime)
		for _, s := range round {
			s.schedule, s.round = ordered[0], round[0]
		}
	}
	return rounds
}

func (ns *namespace) beginsRound(before, s *send) bool {
	gap := s.resultAt().Sub(before.resultAt())
	return before.stood() && !s.sameResult(before) && (s.Key == "" || s.Key != before.Key) &&
		gap > ns.profile.declaredOf(s).OncePer && onSchedule(gap, ns.money(&s.request).known())
}

// keepToSchedule is true of sends that all went through, each in a round of its own. Instalments often differ in
// their number or their token, and are then no certain twins for rounds to divide.
func (ns *namespace) keepToSchedule(sends []*send) bool {
	ordered := inOrderOfResults(sends, (*send).stood)
	for i := 1; i < len(ordered); i++ {
		if !ns.beginsRound(ordered[i-1], ordered[i]) {
			return false
		}
	}
	return len(ordered) == len(sends)
}

// ofOtherRound is true of two sends of one event that a schedule keeps apart.
func (s *send) ofOtherRound(other *send) bool {
	return s.schedule != nil && s.schedule == other.schedule && s.round != other.round
}
