package reconcile

import (
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// mostSharers is how many customers may share one bill. An event with more is a run that charges each.
const mostSharers = 4

// joinPayments makes twins of the sends of one event and one sum, whatever else they differ in.
func (t *twinGroups) joinPayments(onePayment func(a, b *send) bool) {
	ofEvent := map[string][]int32{}
	for i, s := range t.sends {
		if s.told == nil && !t.ns.profile.findsAmounts() || s.idle || s.harmless || s.habitual {
			continue
		}
		events := s.noticed().events
		for _, event := range events {
			ofEvent[event] = append(ofEvent[event], int32(i))
		}
		if s.EventID != "" && !slices.Contains(events, s.EventID) {
			ofEvent[s.EventID] = append(ofEvent[s.EventID], int32(i))
		}
	}
	for _, positions := range ofEvent {
		if len(positions) < 2 {
			continue
		}
		ofSum, calls := map[Money][]int32{}, map[string]int{}
		for _, i := range positions {
			calls[t.sends[i].result]++
		}
		for _, i := range positions {
			s := t.sends[i]
			// A PayPal order that was made in the browser shows only by its capture, which names no sum.
			onlyCaptured := calls[s.result] == 1 && s.act() != s.Operation && t.ns.kindOf(s).Direction == DirectionIn
			if sum := t.ns.money(&s.request); sum.known() || onlyCaptured {
				ofSum[sum] = append(ofSum[sum], i)
			}
		}
		for _, positions := range ofSum {
			t.joinEqualPayments(positions, onePayment)
		}
	}
}

// joinEqualPayments compares each send with the last few of its own customer, and of those who may share the bill.
func (t *twinGroups) joinEqualPayments(positions []int32, onePayment func(a, b *send) bool) {
	customer := func(i int32) string { return material.FoldSubject(t.sends[i].Subject) }
	var customers []string
	for _, i := range positions {
		if len(customers) <= mostSharers && !slices.Contains(customers, customer(i)) {
			customers = append(customers, customer(i))
		}
	}
	earlier := map[string][]int32{}
	for _, i := range positions {
		own, others := customer(i), customers
		if len(customers) > mostSharers {
			others = []string{own}
		}
		for _, other := range others {
			for _, j := range earlier[other][max(0, len(earlier[other])-scanLimit):] {
				a, b := t.sends[i], t.sends[j]
				sameAct := !contradict(a.act(), b.act()) && !contradict(a.EventVersion, b.EventVersion)
				if sameAct && t.mayJoin(i, j) && t.ns.sameSort(&a.request, &b.request) && onePayment(a, b) {
					t.unite(i, j)
				}
			}
		}
		earlier[own] = append(earlier[own], i)
	}
}

// repricedWithin is how soon a customer who thinks that a payment failed has tried again.
const repricedWithin = 10 * time.Minute

// joinRepriced makes twins of two payments that the receiver took from one customer for one order, one soon
// after the other, in two currencies or for nearly the same sum. A deposit and its balance differ by more.
func (t *twinGroups) joinRepriced() {
	type purchase struct{ event, customer string }
	latest := map[purchase]int32{}
	for i, s := range t.sends {
		told := s.noticed()
		if !told.takesIn || !s.live || s.harmless || s.habitual {
			continue
		}
		for _, event := range told.events {
			of := purchase{event, material.FoldSubject(told.subject)}
			j, known := latest[of]
			if latest[of] = int32(i); !known {
				continue
			}
			first := t.sends[j]
			soon := s.resultAt().Sub(first.resultAt()).Abs() <= repricedWithin
			if soon && repriced(t.ns.money(&first.request), t.ns.money(&s.request)) &&
				t.mayJoin(int32(i), j) && t.ns.sameSort(&first.request, &s.request) {
				t.unite(int32(i), j)
			}
		}
	}
}

// repriced is true of different sums that are in two currencies, or at most a tenth apart.
func repriced(a, b Money) bool {
	if a.Currency != b.Currency {
		return a.known() && b.known()
	}
	apart, tenfold := larger(a, b).Minus(smaller(a, b)), Money{}
	for range 10 {
		tenfold = tenfold.Plus(apart)
	}
	return apart.Positive() && tenfold.compare(larger(a, b)) <= 0
}

// act is a send's operation without its own result's id, so that the captures of two orders are alike.
func (s *send) act() string {
	if s.result == "" {
		return s.Operation
	}
	return strings.Replace(s.Operation, "/"+s.result+"/", "/{id}/", 1)
}

// surelyOnePayment is true of one customer's two requests that differ at most in how they were paid.
func (ns *namespace) surelyOnePayment(a, b *send) bool {
	switch {
	case !a.sameCustomer(b), a.noticed().mayBeOfOtherOrder(b.noticed()):
		return false
	case a.Material == "" || b.Material == "":
		return a.ReceiverHash != "" && a.ReceiverHash == b.ReceiverHash
	}
	scope := ns.profile.scope()
	scope.Ignore = slices.Concat(scope.Ignore, ns.profile.PaidWith)
	return scope.Alike(ns.parsed(&a.request), ns.parsed(&b.request), clockOf(&a.request, &b.request))
}

// perhapsOnePayment is true of two customers too, if the receiver says that both paid for one order.
// They may be one person, or splitting the bill.
func perhapsOnePayment(a, b *send) bool {
	one, other := a.noticed(), b.noticed()
	return a.sameCustomer(b) || one.takesIn && other.takesIn && one.sharesEvent(other)
}

func (s *send) noticed() notice {
	if s.notice == nil {
		return notice{}
	}
	return *s.notice
}

// sameCustomer takes two ids with one email for one customer.
func (s *send) sameCustomer(other *send) bool {
	names := func(s *send) []string { return []string{s.Subject, s.noticed().subject, s.noticed().email} }
	return !otherSubject(s.Subject, other.Subject) || slices.ContainsFunc(names(s), func(name string) bool {
		return name != "" && slices.ContainsFunc(names(other), func(theirs string) bool { return theirs != "" && !otherSubject(name, theirs) })
	})
}

// sameSort is false of two requests that make different kinds of object, refund different payments,
// or were made in different modes. They are never one request, whatever else they share.
func (ns *namespace) sameSort(a, b *request) bool {
	return !contradict(a.mode, b.mode) && !contradict(a.reverses, b.reverses) && !contradict(ns.kindName(a), ns.kindName(b))
}

// kindName goes by the prefix of an id that no kind has, at a receiver whose ids say what they are.
func (ns *namespace) kindName(r *request) string {
	p := &ns.profile
	name := p.kindOf(r.result, r.Operation).Name
	if name == "" && slices.ContainsFunc(p.Kinds, func(kind ObjectKind) bool { return kind.Prefix != "" }) {
		return strings.TrimSuffix(sortOfObject(r.result), "_")
	}
	return name
}

func (ns *namespace) isRefund(s *send) bool { return s.reverses != "" || ns.kindOf(s).Name == "refund" }

// paidSince finds the first few sends by which a request's customer has paid the same sum since it
// began. They may have entered a card again, and so be in no other way alike.
func (ns *namespace) paidSince(f *finding) []int32 {
	r := &f.incoming
	sum := ns.money(r)
	if !sum.known() || r.Subject == "" {
		return nil
	}
	if ns.ofCustomer == nil {
		ns.ofCustomer = map[string][]int32{}
		for i, s := range ns.standing.sends {
			for _, subject := range slices.Compact([]string{s.Subject, s.noticed().subject}) {
				subject = material.FoldSubject(subject)
				ns.ofCustomer[subject] = append(ns.ofCustomer[subject], int32(i))
			}
		}
	}
	since := &search{from: f.first.Add(-clockAllowance), until: f.first.Add(ever)}
	var found []int32
	for _, i := range ns.standing.narrow(since, ns.ofCustomer[material.FoldSubject(r.Subject)]) {
		other := ns.standing.sends[i]
		// A shop that takes a missing answer for a failure may well start another order.
		sameOrder := f.kind == KindUnconfirmed || !contradict(r.EventID, other.EventID)
		if other == f.original || other.sameResult(f.original) || other.idle || !sameOrder {
			continue
		}
		if ns.sameSort(r, &other.request) && ns.money(&other.request) == sum {
			if found = append(found, i); len(found) == scanLimit {
				break
			}
		}
	}
	return found
}

// SumTerm lets a store find the records that the rule above may tie to one whose blanks are filled.
// It is empty for a record with no customer or no money.
func (p *Profile) SumTerm(r *Record) string {
	if r.Subject == "" || !r.isAttempt() || r.Amount == "" && !p.findsAmounts() {
		return ""
	}
	sum := p.Money(r)
	return strings.TrimSpace(sum.Amount + " " + sum.Currency)
}
