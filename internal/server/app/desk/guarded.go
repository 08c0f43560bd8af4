package desk

import (
	"context"
	"errors"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/judge"
	"github.com/samekey/samekey/internal/server/store"
)

// A HeldCase is a case that nobody else can write.
type HeldCase struct {
	*cases.Case

	Tx      *store.Tx
	current core.Configuration
	In      cases.Circumstances
	freshness
}

// freshness says how far a case is from being up to date with every committed record.
type freshness struct {
	// unjudged is why the case is only as it was last stored.
	unjudged error
	// Behind is set when records that may bear on it still wait to be linked.
	Behind bool
}

// allows lets a case that cannot be judged take what sends and reverses nothing.
func (f freshness) allows(action cases.Action) error {
	if action == cases.Cancel || !action.TellsCaller() {
		return nil
	}
	return f.unjudged
}

// WithCase judges a case afresh, then runs change under its lock.
func (s *Service) WithCase(ctx context.Context, id string, change func(HeldCase) error) error {
	return s.withCaseEvenUnjudged(ctx, id, func(c HeldCase) error {
		if c.unjudged != nil {
			return c.unjudged
		}
		return change(c)
	})
}

// withCaseEvenUnjudged leaves it to change to ask what the case's freshness allows.
func (s *Service) withCaseEvenUnjudged(ctx context.Context, id string, change func(HeldCase) error) error {
	// Another server may just have saved a configuration that forbids the change.
	current, err := s.core.ReadConfiguration(ctx, s.store.Queries)
	if err != nil {
		return err
	}
	var fresh freshness
	if fresh.Behind, err = s.refresh(ctx, current, id); errors.Is(err, judge.ErrUnjudged) {
		fresh.unjudged = err
	} else if err != nil {
		return err
	}
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		ids, err := tx.LockCases(ctx, id)
		if err != nil {
			return err
		}
		if err := tx.HoldInstructions(ctx, ids[0]); err != nil {
			return err
		}
		c, err := tx.Case(ctx, ids[0])
		if err != nil {
			return err
		}
		in, err := s.Circumstances(ctx, tx.Queries, &c, current)
		if err != nil {
			return err
		}
		return change(HeldCase{&c, tx, current, in, fresh})
	})
}

// refresh judges cases by all committed records, and with them the keys of any reissue of their
// requests, since whether that failed decides whether another may follow. It reports whether a
// backlog may hide records from them.
func (s *Service) refresh(ctx context.Context, current core.Configuration, ids ...string) (behind bool, err error) {
	if current.Redacting() {
		return false, errors.Join(judge.ErrUnjudged, store.ErrRedacting)
	}
	list, err := s.store.Cases(ctx, ids)
	if err != nil {
		return false, err
	}
	near, err := s.store.ReissuesNear(ctx, core.Each(list))
	if err != nil {
		return false, err
	}
	var units []cases.Unit
	// Another case that holds a reissue, and an instruction that is overdue, are not among what a judge remembers.
	revisions, mustJudge := map[string]int{}, false
	for i := range list {
		c := &list[i]
		units, revisions[c.ID] = append(units, s.store.UnitsOf(c)...), c.Revision
		for _, issue := range near[i] {
			units = append(units, s.store.UnitOfKey(c.Receiver, c.Account, issue.Key))
			mustJudge = mustJudge || issue.CaseID != c.ID
		}
		mustJudge = mustJudge || !cases.OverdueAt(c).IsZero() && !s.core.Now().Before(cases.OverdueAt(c))
		if !c.State.Closed() {
			linked, err := s.core.Judge(current).LinkAhead(ctx, c, current.Version)
			if behind = behind || !linked; err != nil {
				return false, err
			}
		}
	}
	if len(units) == 0 {
		return behind, nil
	}
	if !mustJudge {
		if upToDate, err := s.core.Judge(current).UpToDate(ctx, units, revisions); upToDate || err != nil {
			return behind, err
		}
	}
	return behind, s.core.Judge(current).Refresh(ctx, units)
}

// Circumstances reads all that the guards need beyond a case.
func (s *Service) Circumstances(
	ctx context.Context, q store.Queries, c *cases.Case, current core.Configuration,
) (in cases.Circumstances, err error) {
	around, err := s.core.Orders(ctx, q, []*cases.Case{c}, current, cases.Topics)
	if err != nil {
		return in, err
	}
	in = around[0]
	if in.Asking, err = s.asker.Asking(ctx, q, c); err != nil {
		return in, err
	}
	if c.Offers(cases.Retry) {
		in.IgnoresKeys, err = q.IgnoresKeys(ctx, c)
	}
	return in, err
}

// Save stores the case as a person's action has left it.
func (c HeldCase) Save(ctx context.Context, events ...cases.Event) error {
	c.Settle(c.In.Now)
	return c.Tx.SaveCases(ctx, cases.Change{Case: c.Case, Events: events})
}
