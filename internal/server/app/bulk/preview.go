package bulk

import (
	"cmp"
	"context"
	"slices"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/desk"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// casesAtOnce bounds the memory that reading a run's cases takes.
const casesAtOnce = 500

// Bulk returns a bulk decision. For a draft, it previews what a choice would do if it has an action.
func (s *Service) Bulk(ctx context.Context, actor auth.Actor, id string, preview cases.BulkChoice) (cases.Bulk, error) {
	if err := actor.Require(auth.Read); err != nil {
		return cases.Bulk{}, err
	}
	run, err := s.store.Bulk(ctx, id)
	switch {
	case err != nil:
	case run.State != cases.BulkDraft:
		err = cmp.Or(s.nameSkipped(ctx, run.Skipped), s.addRefunds(ctx, &run))
		if err == nil {
			run.HandOvers, err = s.store.BulkHandOvers(ctx, run.ID)
		}
	case preview.Action != "":
		run.BulkChoice = preview
		err = s.previewBulk(ctx, actor, &run)
	}
	return run, err
}

// addRefunds says how far a run's refunds have got, and whether it waits for a receiver.
func (s *Service) addRefunds(ctx context.Context, run *cases.Bulk) (err error) {
	if run.Refunds, err = s.store.BulkRefunds(ctx, run.ID); err != nil || run.State != cases.BulkRunning || !run.MayWait() {
		return err
	}
	next, err := s.store.ConnectionNextInBulk(ctx, run.ID)
	if next.Failure != "" {
		run.WaitsFor, run.WaitsBecause = next.Name, next.Failure
	}
	return core.UnlessNotFound(err)
}

func (s *Service) nameSkipped(ctx context.Context, skipped []cases.Exception) error {
	for some := range slices.Chunk(skipped, casesAtOnce) {
		ids := make([]string, len(some))
		for i, skip := range some {
			ids[i] = skip.CaseID
		}
		byID, err := s.store.CasesNowOf(ctx, ids)
		if err != nil {
			return err
		}
		for i, skip := range some {
			if c := byID[skip.CaseID]; c != nil {
				some[i] = skip.About(c)
			}
		}
	}
	return nil
}

// A previewing works out a draft's preview, a few cases at a time.
type previewing struct {
	*cases.Bulk

	by      cases.Person
	current core.Configuration
	// before has the decisions that the run would have made so far.
	before *cases.Rehearsal
	// told counts, by caller, the instructions that would be made.
	told map[string]int
	// refunded sums, by receiver and currency, what Samekey would refund without a second person.
	refunded map[string]reconcile.Money
}

func (s *Service) previewBulk(ctx context.Context, actor auth.Actor, run *cases.Bulk) error {
	if err := run.CheckAction(); err != nil {
		return err
	}
	current, err := s.core.ReadConfiguration(ctx, s.store.Queries)
	if err != nil {
		return err
	}
	selected, err := s.store.BulkCasesLeft(ctx, run.ID, run.By, cases.MaxBulkCases)
	if err != nil {
		return err
	}
	run.WillDecide, run.Risks, run.PastLimit = new(0), map[cases.Risk]int{}, map[string]int{}
	p := previewing{
		run, core.PersonOf(actor), current, cases.NewRehearsal(),
		map[string]int{},
		map[string]reconcile.Money{},
	}
	for some := range slices.Chunk(selected, casesAtOnce) {
		if err := s.previewCases(ctx, p, some); err != nil {
			return err
		}
	}
	for caller, instructions := range p.told {
		reach, err := s.store.ReachOf(ctx, caller)
		if err != nil {
			return err
		} else if !reach.Reachable {
			run.Untold += instructions
		}
	}
	return nil
}

func (s *Service) previewCases(ctx context.Context, p previewing, selected []store.BulkCase) error {
	ids := make([]string, len(selected))
	for i, one := range selected {
		ids[i] = one.CaseID
	}
	byID, err := s.store.CasesNowOf(ctx, ids)
	if err != nil {
		return err
	}
	for _, one := range selected {
		switch c := byID[one.CaseID]; {
		case c == nil:
			p.Skipped = append(p.Skipped, cases.Skip(one.CaseID, cases.StaleCase.New("It is no longer there.")))
		case c.ID != one.CaseID:
			merged := cases.StaleCase.New("It was merged into another case.")
			p.Skipped = append(p.Skipped, cases.Skip(one.CaseID, merged).About(c))
		default:
			in, err := s.desk.Circumstances(ctx, s.store.Queries, c, p.current)
			if err != nil {
				return err
			}
			p.add(c, one, p.before.Circumstances(c, in))
		}
	}
	return nil
}

func (p previewing) add(c *cases.Case, selected store.BulkCase, in cases.Circumstances) {
	if p.Reviews() {
		p.addReview(c, selected, in)
		return
	}
	if !p.PreviewDecision(c, selected.Version, in) {
		return
	}
	if p.Action == cases.Compensate && in.Asking.Refunds {
		// The run's own refunds use up the daily limit as it goes, but for those that wait for approval.
		limit := c.Receiver + " " + c.Money.Currency
		in.Asking.Allowance = in.Asking.Allowance.Minus(p.refunded[limit])
		if p.BySamekey++; !desk.NeedsApproval(c, p.On(selected.Version), in, p.current) {
			p.refunded[limit] = p.refunded[limit].Plus(c.Returns(c.Plan))
		} else if cases.OverLimit(c, p.Action, c.Plan, in.Asking) {
			p.PastLimit[c.Receiver]++
		}
	} else if cases.Instructs(c, p.Action) {
		p.told[c.Caller]++
	}
	if desk.NeedsApproval(c, p.On(selected.Version), in, p.current) {
		p.NeedApproval++
	} else {
		p.before.Decide(c, p.On(selected.Version), in)
	}
}

func (p previewing) addReview(c *cases.Case, selected store.BulkCase, in cases.Circumstances) {
	d := p.PreviewReview(c, selected.ProposalID, p.by, in)
	if d == nil || p.Action != cases.BulkApprove {
		return
	}
	p.before.Approve(c, in)
	if d.Action == cases.Compensate && in.Asking.Refunds {
		p.BySamekey++
	} else if d.Action.TellsCaller() {
		p.told[c.Caller]++
	}
}
