package privacy

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

const beforeAllUnits cases.Unit = math.MinInt64

// Retention goes round all units, removing old records. A round begins each hour, or as often as
// keep_records if that is shorter.
type Retention struct {
	core  *core.Core
	store *store.Store

	reached    cases.Unit
	roundEnded time.Time
}

func NewRetention(c *core.Core) *Retention {
	return &Retention{core: c, store: c.Store, reached: beforeAllUnits}
}

var retention = auth.Actor{PersonID: "retention", Name: "retention"}

// Advance does a piece of the round, and reports whether there is further to go. One goroutine calls it.
func (rt *Retention) Advance(ctx context.Context) (bool, error) {
	current, err := rt.core.Configured(ctx)
	if keep := current.File.KeepRecords; err != nil || keep == 0 || time.Since(rt.roundEnded) < min(time.Hour, keep) {
		return false, err
	}
	last, err := rt.Retain(ctx, rt.reached)
	if err == nil && last == rt.reached {
		rt.reached, rt.roundEnded = beforeAllUnits, time.Now()
		return false, nil
	}
	rt.reached = last
	return true, err
}

// Retain removes what is older than keep_records among the next units after one, a whole group at
// a time. It returns the last unit that it looked at, which is the one given if none is left.
func (rt *Retention) Retain(ctx context.Context, after cases.Unit) (last cases.Unit, err error) {
	const recordsAtOnce = 2000
	current, err := rt.core.Configured(ctx)
	if err != nil || current.File.KeepRecords == 0 {
		return after, err
	}
	cutoff := rt.core.Now().Add(-current.File.KeepRecords)
	units, last, err := rt.store.UnitsAfter(ctx, after, nil, recordsAtOnce)
	if err != nil {
		return after, err
	}
	if last == after {
		// The stored questions quote records, and so are kept no longer than those.
		return last, rt.store.DropCountBefore(ctx, cutoff)
	}
	if units, err = rt.store.UnitsIdleSince(ctx, units, cutoff); err != nil || len(units) == 0 {
		return last, err
	}
	return last, rt.core.Judge(current).Settled(ctx, units, func(groups []judge.Settled) error { return rt.removeGroups(ctx, groups, cutoff) })
}

func (rt *Retention) removeGroups(ctx context.Context, groups []judge.Settled, cutoff time.Time) error {
	if len(groups) == 0 {
		return nil
	}
	return rt.store.Atomically(ctx, func(tx *store.Tx) error {
		if err := tx.LockRemoval(ctx); err != nil {
			return err
		}
		groups, err := stillRemovable(ctx, tx, groups, cutoff)
		if err != nil {
			return err
		}
		var all judge.Settled
		for _, g := range groups {
			all.Units, all.Links, all.Cases = append(all.Units, g.Units...), append(all.Links, g.Links...), append(all.Cases, g.Cases...)
		}
		events, err := expire(ctx, tx, all.Cases)
		if err != nil {
			return err
		}
		if err := tx.NoteForgotten(ctx, all.Units); err != nil {
			return err
		}
		if err := tx.RemoveRecords(ctx, all.Units, all.Links, cutoff); err != nil || len(events) == 0 {
			return err
		}
		return rt.core.Audit(ctx, tx, retention, events...)
	})
}

// stillRemovable leaves out the groups with a recent record, a held case, or a case that was
// written lately or since it was read.
func stillRemovable(ctx context.Context, tx *store.Tx, groups []judge.Settled, cutoff time.Time) ([]judge.Settled, error) {
	var units []cases.Unit
	var receivers, caseIDs []string
	for _, g := range groups {
		units = append(units, g.Units...)
		for _, c := range g.Cases {
			receivers, caseIDs = append(receivers, c.Receiver), append(caseIDs, c.ID)
		}
	}
	if err := tx.LockReceivers(ctx, receivers...); err != nil {
		return nil, err
	}
	// A record on its way in counts on the links of the old ones, which are about to go.
	if err := tx.StopArrivals(ctx); err != nil {
		return nil, err
	}
	idle, errIdle := tx.UnitsIdleSince(ctx, units, cutoff)
	held, errHeld := tx.Held(ctx, caseIDs)
	casesOf, errCases := tx.CasesByUnit(ctx, units)
	slices.Sort(idle)
	return slices.DeleteFunc(groups, func(g judge.Settled) bool {
		unknown := func(member store.CaseUnit) bool {
			return !slices.ContainsFunc(g.Cases, func(c cases.Case) bool { return c.ID == member.CaseID && c.Revision == member.Revision })
		}
		return slices.ContainsFunc(g.Cases, func(c cases.Case) bool { return slices.Contains(held, c.ID) || !c.ClosedAt.Before(cutoff) }) ||
			slices.ContainsFunc(g.Units, func(unit cases.Unit) bool {
				_, isIdle := slices.BinarySearch(idle, unit)
				return !isIdle || slices.ContainsFunc(casesOf[unit], unknown)
			})
	}), cmp.Or(errIdle, errHeld, errCases)
}

func expire(ctx context.Context, tx *store.Tx, list []cases.Case) (events []audit.Event, err error) {
	for i := range list {
		c := &list[i]
		cases.Expire(c)
		if err := tx.SaveCases(ctx, cases.Change{Case: c}); err != nil {
			return nil, err
		}
		if err := tx.ForgetEvidence(ctx, []string{c.ID}); err != nil {
			return nil, err
		}
		err := tx.RewriteReissues(ctx, c.ID, func(request *reconcile.Request) { request.Material = "" })
		if err != nil {
			return nil, err
		}
		for _, id := range cases.FamilyOf(c) {
			events = append(events, audit.Event{Action: audit.CaseExpired, Target: id})
		}
	}
	return events, nil
}

const (
	rejectionsKeptFor = 30 * 24 * time.Hour
	uploadsKeptFor    = time.Hour
	bulkDraftsKeptFor = 24 * time.Hour
	// A form's answer may show a secret, so it is kept only for as long as a reload is likely. That the
	// form was sent is remembered for as long as a browser's tab may lie open.
	formAnswersKeptFor = time.Hour
	formsKeptFor       = 90 * 24 * time.Hour
)

// Tidy forgets old rejected records, and the uploads and bulk decisions that were never taken further.
func (rt *Retention) Tidy(ctx context.Context) error {
	now := rt.core.Now()
	return errors.Join(
		rt.store.DropRejections(ctx, now.Add(-rejectionsKeptFor)),
		rt.store.DropSourceNotes(ctx, now.Add(-rejectionsKeptFor)),
		rt.store.DropUploads(ctx, "", now.Add(-uploadsKeptFor)),
		rt.store.ForgetForms(ctx, now.Add(-formAnswersKeptFor), now.Add(-formsKeptFor)),
		rt.store.DropBulkDrafts(ctx, now.Add(-bulkDraftsKeptFor)),
	)
}

// Hold keeps a case's records from retention and erasure until it is released.
func (rt *Retention) Hold(ctx context.Context, actor auth.Actor, caseID, reason string) error {
	reason = rt.core.Typed(reason)
	if err := cmp.Or(actor.Require(auth.Manage), cases.RequireText("reason", reason)); err != nil {
		return err
	}
	return rt.changeHold(ctx, actor, caseID, audit.Event{Action: "held", Private: map[string]string{"reason": reason}}, func(tx *store.Tx, id string) error {
		return tx.AddHold(ctx, id, cases.Hold{By: actor.Name, At: rt.core.Now(), Reason: reason})
	})
}

func (rt *Retention) Release(ctx context.Context, actor auth.Actor, caseID string) error {
	if err := actor.Require(auth.Manage); err != nil {
		return err
	}
	return rt.changeHold(ctx, actor, caseID, audit.Event{Action: "released"}, func(tx *store.Tx, id string) error { return tx.RemoveHold(ctx, id) })
}

func (rt *Retention) changeHold(ctx context.Context, actor auth.Actor, caseID string, event audit.Event, change func(*store.Tx, string) error) error {
	return rt.store.Atomically(ctx, func(tx *store.Tx) error {
		ids, err := tx.LockCases(ctx, caseID)
		if err != nil {
			return err
		}
		if err := change(tx, ids[0]); err != nil {
			return err
		}
		event.Target = ids[0]
		return rt.core.Audit(ctx, tx, actor, event)
	})
}
