package app

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/audit"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/erasure"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/store"
	"github.com/samekey/samekey/reconcile"
)

var legalHold = fault.Code{Name: "legal_hold", Status: http.StatusConflict}

func (a *App) erasureKeys() erasure.Keys { return erasure.NewKeys(a.master) }

// withoutErased takes erased subjects' content out of arriving records, in place.
func (a *App) withoutErased(ctx context.Context, current Configuration, records []reconcile.Record) error {
	if !current.anyErased {
		return nil
	}
	keys := a.erasureKeys()
	var marks []erasure.Mark
	for i := range records {
		marks = append(marks, keys.Marks(&records[i], current.File.Engine.Profile(records[i].Receiver))...)
	}
	tombstones, err := a.store.Tombstones(ctx, marks)
	for _, stored := range tombstones {
		tombstone := stored.With(keys)
		for i := range records {
			tombstone.Erase(&records[i], current.File.Engine.Profile(records[i].Receiver))
		}
	}
	return err
}

// An erasing is one subject's erasure, worked out and not yet stored.
type erasing struct {
	*erasure.Tombstone

	subject string
	config  reconcile.Config
	units   []cases.Unit
	// records and cases are as they will be.
	records []reconcile.Record
	cases   []cases.Case
	receipt erasure.Receipt
}

// Erase removes a subject's content everywhere or, unless confirmed, only says what would go.
func (a *App) Erase(ctx context.Context, actor auth.Actor, subject string, confirmed bool) (erasure.Receipt, error) {
	subject = strings.TrimSpace(subject)
	if err := cmp.Or(actor.Require(auth.Manage), fault.RequireText("subject", subject, ingest.MaxNameBytes)); err != nil {
		return erasure.Receipt{}, err
	}
	current, err := a.configured(ctx)
	if err != nil {
		return erasure.Receipt{}, err
	}
	start := erasing{Tombstone: a.erasureKeys().NewTombstone(subject, a.Now()), subject: subject, config: current.File.Engine}
	if !confirmed {
		err := a.store.AtOneMoment(ctx, func(q store.Queries) error { return start.workOut(ctx, q, nil) })
		return start.receipt, err
	}

	id, first, second := cases.NewID(), start, start
	if err := a.store.Atomically(ctx, func(tx *store.Tx) error { return a.eraseOnce(ctx, tx, actor, id, &first, true) }); err != nil {
		return first.receipt, err
	}
	// Records that were on their way in, and judgements under way, did not know of the tombstone.
	ctx = context.WithoutCancel(ctx)
	time.Sleep(settingsLag + settingsLag/2)
	err = a.store.Atomically(ctx, func(tx *store.Tx) error { return a.eraseOnce(ctx, tx, actor, id, &second, false) })
	first.receipt.ID, first.receipt.At = id, start.At
	first.receipt.Records += second.receipt.Records
	return first.receipt, err
}

// workOut calls lock, if given, before it reads the cases.
func (e *erasing) workOut(ctx context.Context, q store.Queries, lock func(receivers ...string) error) error {
	receivers, err := e.findRecords(ctx, q)
	if err != nil {
		return err
	}
	mentioning, err := e.casesMentioning(ctx, q)
	if err != nil {
		return err
	}
	if lock != nil {
		named, err := q.Cases(ctx, mentioning)
		for _, c := range named {
			receivers = append(receivers, c.Receiver)
		}
		if err := cmp.Or(err, lock(receivers...)); err != nil {
			return err
		}
	}
	tied, errTied := casesTiedTo(ctx, q, e.units)
	named, errNamed := q.Cases(ctx, mentioning)
	e.receipt = erasure.Receipt{Pseudonym: e.Pseudonym, Records: len(e.records)}
	for _, c := range slices.Concat(tied, named) {
		if slices.Contains(e.receipt.Cases, c.ID) {
			continue
		}
		if e.EraseFinding(&c.Finding, e.config.Profile(c.Receiver)) || slices.Contains(mentioning, c.ID) {
			if e.cases, e.receipt.Cases = append(e.cases, c), append(e.receipt.Cases, c.ID); !c.State.Closed() {
				e.receipt.Unfinished = append(e.receipt.Unfinished, c.ID)
			}
		}
	}
	e.receipt.Held, err = q.Held(ctx, e.receipt.Cases)
	return cmp.Or(errTied, errNamed, err)
}

func (e *erasing) findRecords(ctx context.Context, q store.Queries) (receivers []string, err error) {
	wanted, err := q.UnitsLinkedTo(ctx, e.subject)
	if err != nil {
		return nil, err
	}
	var all []reconcile.Record
	for len(wanted) > 0 {
		ledgers, err := q.WholeLedgers(ctx, wanted)
		if err != nil {
			return nil, err
		}
		e.units, wanted = append(e.units, wanted...), nil
		for _, records := range ledgers {
			for _, result := range e.Learn(records, e.config.Profile(records[0].Receiver)) {
				if unit := q.UnitOf(&result); !slices.Contains(e.units, unit) {
					wanted = append(wanted, unit)
				}
			}
			all, receivers = append(all, records...), append(receivers, records[0].Receiver)
		}
	}
	for _, r := range all {
		if e.Erase(&r, e.config.Profile(r.Receiver)) {
			e.records = append(e.records, r)
		}
	}
	return receivers, nil
}

// casesMentioning finds those on which a person named the subject, and the subject's own whose records are gone.
func (e *erasing) casesMentioning(ctx context.Context, q store.Queries) (ids []string, err error) {
	written, errWritten := q.Mentions(ctx, e.subject)
	mentions := erasure.Mentions(e.subject)
	for _, text := range written {
		if mentions(text.Text) {
			ids = append(ids, text.CaseID)
		}
	}
	candidates, errCandidates := q.CaseIDs(ctx, cases.Filter{Text: cases.Whole(e.subject)}, math.MaxInt32)
	list, err := q.Cases(ctx, candidates)
	for _, c := range list {
		if slices.Contains(c.Subjects(), e.subject) {
			ids = append(ids, c.ID)
		}
	}
	return ids, errors.Join(errWritten, errCandidates, err)
}

func (a *App) eraseOnce(ctx context.Context, tx *store.Tx, actor auth.Actor, id string, e *erasing, first bool) error {
	if err := e.workOut(ctx, tx.Queries, func(receivers ...string) error { return tx.LockReceivers(ctx, receivers...) }); err != nil {
		return err
	}
	if held := e.receipt.Held; len(held) > 0 {
		return legalHold.New("Nothing was erased: case %s is under legal hold.", held[0]).With("cases", held)
	}
	var events []audit.Event
	for i := range e.cases {
		c := &e.cases[i]
		c.StopSending()
		c.Settle(a.Now())
		c.Version++
		err := cmp.Or(tx.SaveCases(ctx, cases.Change{Case: c}), tx.RewriteReissues(ctx, c.ID, func(request *reconcile.Request) {
			e.EraseRequest(request, c.Receiver, c.Account, e.config.Profile(c.Receiver))
		}))
		if err != nil {
			return err
		}
		for _, caseID := range c.Family() {
			events = append(events, audit.Event{Action: audit.CaseErased, Target: caseID, Facts: map[string]string{"erasure": id}})
		}
	}
	err := cmp.Or(
		tx.RewriteRecords(ctx, e.records), tx.EraseTexts(ctx, e.receipt.Cases), tx.EraseStrays(ctx, e.subject),
		tx.SaveTombstone(ctx, id, e.Tombstone), tx.AddPendingWithLinks(ctx, store.LaneRejudge, e.units...),
	)
	if first {
		facts := map[string]string{"erasure": id, "records": strconv.Itoa(len(e.records)), "cases": strconv.Itoa(len(e.cases))}
		events = append(events, audit.Event{Action: "erased", Target: e.Pseudonym, Facts: facts})
	}
	if err != nil || len(events) == 0 {
		return err
	}
	return a.audit(ctx, tx, actor, events...)
}
