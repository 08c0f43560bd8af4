package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
)

func claim(t *testing.T, s *Store) Claim {
	t.Helper()
	return commit(t, s, func(tx *Tx) (Claim, error) { return tx.ClaimPending(t.Context(), false) })
}

func configure(t *testing.T, s *Store, version int, receivers []string) {
	t.Helper()
	ok(t, s.Atomically(t.Context(), func(tx *Tx) error {
		return tx.AddConfiguration(t.Context(), setup.ConfigurationVersion{Version: version}, receivers)
	}))
}

func sameUnits(t *testing.T, what string, got, want []cases.Unit) {
	t.Helper()
	prints(t, what, slices.Sorted(slices.Values(got)), fmt.Sprint(slices.Sorted(slices.Values(want))))
}

func TestClaimedWorkIsNobodyElsesAndWaitsAgainUnlessItCommits(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	ok(t, s.AddPending(ctx, LaneFollowUp, 1, 2))
	undo(t, s, func(tx *Tx) {
		prints(t, "the first claim", must(tx.ClaimPending(ctx, false)).Units, "[1 2]")
		ok(t, s.AddPending(ctx, LaneFollowUp, 3))
		prints(t, "a claim beside it", claim(t, s).Units, "[3]")
	})
	prints(t, "after it failed", claim(t, s).Units, "[1 2]")
	prints(t, "any work is left", must(s.HasPending(ctx, false)), "false")
}

func TestABacklogInOneLaneDelaysNoOtherAndTheHeavyLaneIsApart(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	const late, heavy cases.Unit = -1, -2
	var backlog []cases.Unit
	for unit := range cases.Unit(2 * unitsPerLane) {
		backlog = append(backlog, unit)
	}
	ok(t, s.AddPending(ctx, LaneFollowUp, backlog...))
	ok(t, s.AddPending(ctx, LaneRejudge, late))
	ok(t, s.AddPending(ctx, LaneHeavy, heavy))

	first := claim(t, s)
	prints(t, "it tells of a backlog", first.Backlog, "true")
	prints(t, "it has the other lane's unit", slices.Contains(first.Units, late), "true")
	second := claim(t, s)
	prints(t, "sizes", []int{first.Size(), second.Size()}, fmt.Sprint([]int{unitsPerLane + 1, unitsPerLane}))
	sameUnits(t, "both claims", slices.Concat(first.Units, second.Units), append(backlog, late))

	prints(t, "light work is left", must(s.HasPending(ctx, false)), "false")
	prints(t, "heavy work is left", must(s.HasPending(ctx, true)), "true")
	apart := commit(t, s, func(tx *Tx) (Claim, error) { return tx.ClaimPending(ctx, true) })
	sameUnits(t, "the heavy claim", apart.Units, []cases.Unit{heavy})
}

func TestAPlainUnitIsAloneUnlessItHasMoreRecordsOrATwin(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	add(t, s, attempt("alone"), attempt("retried"), attempt("first"))
	plain := claim(t, s).Plain
	prints(t, "plain units", len(plain), "3")
	sameUnits(t, "at first", must(s.NotAlone(t.Context(), plain)), nil)

	add(t, s, attempt("retried", later), attempt("second", func(r *reconcile.Record) { r.EventID = "of-first" }))
	sameUnits(t, "once more has come", must(s.NotAlone(t.Context(), plain)), unitsOf(s, "retried", "first"))
}

func TestWhatArrivedUnderAnOlderConfigurationIsNeitherPlainNorLinked(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	add(t, s, attempt("a"))
	configure(t, s, 2, []string{})
	claimed := claim(t, s)
	prints(t, "plain units and the version", []int{len(claimed.Plain), claimed.ConfigVersion}, "[0 2]")
	sameUnits(t, "to judge", claimed.Units, unitsOf(s, "a"))
	sameUnits(t, "to link again", claimed.Unlinked, unitsOf(s, "a"))
}

func TestANewConfigurationQueuesTheReceiversThatItBearsOn(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	letter := attempt("b", func(r *reconcile.Record) { r.Receiver = "post" })
	add(t, s, attempt("a"), letter)
	claim(t, s)
	for i, step := range []struct {
		receivers []string
		want      []cases.Unit
	}{
		{[]string{}, nil},
		{[]string{"sms"}, unitsOf(s, "a")},
		{nil, append(unitsOf(s, "a"), s.UnitOf(&letter))},
	} {
		configure(t, s, i+2, step.receivers)
		prints(t, "post awaits queueing", must(s.AwaitsQueueing(ctx, "post")), fmt.Sprint(step.receivers == nil))
		for more := true; more; {
			more = commit(t, s, func(tx *Tx) (bool, error) { return tx.QueueRejudging(ctx) })
		}
		sameUnits(t, fmt.Sprintf("for %#v", step.receivers), claim(t, s).Unlinked, step.want)
		prints(t, "it is still rejudging", must(s.IsRejudging(ctx)), "false")
	}
}

func TestARecheckBecomesWorkOnceWhenItIsDue(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	for range 2 {
		ok(t, s.AddRechecks(ctx, []Recheck{{1, noon}, {2, noon.Add(time.Hour)}}))
	}
	prints(t, "any is due before noon", must(s.QueueDueRechecks(ctx, noon.Add(-time.Second))), "false")
	prints(t, "pending at noon", must(s.Status(ctx, noon)).Pending, "1")
	prints(t, "any is due at noon", must(s.QueueDueRechecks(ctx, noon)), "true")
	prints(t, "any is due again", must(s.QueueDueRechecks(ctx, noon)), "false")
	prints(t, "the work", claim(t, s).Units, "[1]")
}

func TestAUnitStaysAsideUntilItIsTakenBack(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	add(t, s, attempt("a"), attempt("b"))
	claim(t, s)
	ok(t, s.PutAside(ctx, unitsOf(s, "a", "b"), "too large"))
	ok(t, s.PutAside(ctx, unitsOf(s, "a"), "unreadable"))
	ok(t, s.QueueSetAside(ctx))
	sameUnits(t, "tried again", claim(t, s).Units, unitsOf(s, "a", "b"))

	ok(t, s.TakeBack(ctx, unitsOf(s, "b")))
	left := must(s.SetAside(ctx, 10))
	prints(t, "what is left", []any{len(left), left[0].Receiver, left[0].Key, left[0].Reason}, "[1 sms a unreadable]")
}

func TestTheTwinsAreFoundInALargeClaim(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	var keys, twins []string
	var records []reconcile.Record
	for n := range 2 * worthSplitting {
		key := fmt.Sprint(n)
		keys, records = append(keys, key), append(records, attempt(key))
		if n%10 == 0 {
			twins = append(twins, key, "twin"+key)
			records = append(records, attempt("twin"+key, func(r *reconcile.Record) { r.EventID = "of-" + key }))
		}
	}
	add(t, s, records...)
	sameUnits(t, "not alone", must(s.NotAlone(t.Context(), claim(t, s).Plain)), unitsOf(s, twins...))
	prints(t, "records", counting(t, s, keys...), fmt.Sprint(slices.Repeat([]int{1}, len(keys))))
}

// Which terms come after the crowded one depends on their hashes, so there are many twins.
func TestTheTwinsAreFoundBesideATermThatACrowdHas(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	ofCrowd := func(r *reconcile.Record) { r.Material = `{"template":"welcome"}` }
	var earlier, records []reconcile.Record
	var twins []string
	for n := range 1000 {
		earlier = append(earlier, attempt(fmt.Sprint("crowd", n), ofCrowd))
	}
	for n := range 40 {
		key := fmt.Sprint(n)
		earlier = append(earlier, attempt(key))
		twins = append(twins, "twin"+key)
		records = append(records, attempt("twin"+key, func(r *reconcile.Record) { r.EventID = "of-" + key }))
	}
	add(t, s, earlier...)
	claim(t, s)
	add(t, s, append(records, attempt("alone"), attempt("one more", ofCrowd))...)
	sameUnits(t, "not alone", must(s.NotAlone(t.Context(), claim(t, s).Plain)), unitsOf(s, twins...))
}

func TestOfACrowdThatPaysOneSumOnlyTheCustomerInTroubleIsNotAlone(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	paying := func(key, customer string) reconcile.Record {
		return attempt(key, func(r *reconcile.Record) {
			r.EventID, r.Material, r.MaterialHash, r.Subject = "", "", "12000 usd", customer
		})
	}
	crowd := func(round string) (records []reconcile.Record) {
		for n := range 100 {
			records = append(records, paying(fmt.Sprint(round, n), fmt.Sprint("cus_", n)))
		}
		return records
	}
	add(t, s, crowd("first")...)
	sameUnits(t, "with nobody in trouble", must(s.NotAlone(t.Context(), claim(t, s).Plain)), nil)

	lost := paying("lost", "cus_7")
	lost.Status, lost.ResultID = 0, ""
	offers, _ := links.All([]reconcile.Record{lost}, new(arrivals().Config.Profile(lost.Receiver)))
	for _, offer := range offers {
		ok(t, s.AddLinks(t.Context(), []UnitLink{{s.Link(offer), s.UnitOf(&lost)}}))
	}
	add(t, s, crowd("second")...)
	sameUnits(t, "with one", sortedUnits(must(s.NotAlone(t.Context(), claim(t, s).Plain))), unitsOf(s, "second7"))
}

func TestDuplicatesMakeNoWorkAndKeepOnlyTheirOwnUnitsFromBeingPlain(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	answered := attempt("half new", func(r *reconcile.Record) { r.Side = reconcile.SideReceiver })
	add(t, s, attempt("old"), attempt("half new"))
	claim(t, s)
	add(t, s, attempt("old"))
	prints(t, "pending after a duplicate", must(s.Status(t.Context(), noon)).Pending, "0")

	add(t, s, attempt("old"), attempt("half new"), answered, attempt("new"))
	claimed := claim(t, s)
	sameUnits(t, "plain", unitsOfPlain(claimed.Plain), unitsOf(s, "new"))
	sameUnits(t, "to judge", claimed.Units, unitsOf(s, "half new"))
}
