package desk

import (
	"context"
	"slices"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// Cases lists a page of cases in the queue's order, and the cursor of the next page.
func (s *Service) Cases(
	ctx context.Context, actor auth.Actor, filter cases.Filter, cursor string, limit int,
) ([]cases.Case, string, error) {
	selection, err := s.selection(ctx, actor, filter)
	if err != nil {
		return nil, "", err
	}
	list, next, err := s.store.FindCases(ctx, selection, cursor, limit)
	if err != nil {
		return nil, "", err
	}
	return list, next, s.core.Advise(ctx, core.Each(list))
}

// A Queue is a page of cases, with all that their rows tell.
type Queue struct {
	Cases []cases.Case
	Next  string
	// Emails are those of their customers, by the case's id.
	Emails map[string]string
	// Counts has what the filter would select in each state. It leaves out the closed ones, which only ever grow.
	Counts map[cases.State]int
}

// Queue is [Service.Cases] for a person to read.
func (s *Service) Queue(
	ctx context.Context, actor auth.Actor, filter cases.Filter, cursor string, limit int,
) (queue Queue, err error) {
	selection, err := s.selection(ctx, actor, filter)
	if err != nil {
		return queue, err
	}
	if queue.Cases, queue.Next, err = s.store.FindCases(ctx, selection, cursor, limit); err != nil {
		return queue, err
	}
	if err := s.core.Surround(ctx, core.Each(queue.Cases)); err != nil {
		return queue, err
	}
	if queue.Emails, err = s.store.EmailsOf(ctx, queue.Cases); err != nil {
		return queue, err
	}
	queue.Counts = map[cases.State]int{}
	for _, state := range slices.DeleteFunc(slices.Clone(cases.States), cases.State.Closed) {
		selection.State = string(state)
		if queue.Counts[state], err = s.count(ctx, selection); err != nil {
			return queue, err
		}
	}
	return queue, nil
}

func (s *Service) count(ctx context.Context, of store.Selection) (int, error) {
	if of.Filter == (cases.Filter{State: of.State, Kind: of.Kind}) {
		return s.store.TalliedCases(ctx, of.State, of.Kind)
	}
	return s.store.CountCases(ctx, of)
}

// Emails finds those of some cases' customers, by the case's id.
func (s *Service) Emails(ctx context.Context, actor auth.Actor, list []cases.Case) (map[string]string, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	return s.store.EmailsOf(ctx, list)
}

// CaseIDs lists the first ids that a filter selects, in the queue's order.
func (s *Service) CaseIDs(ctx context.Context, actor auth.Actor, filter cases.Filter, limit int) ([]string, error) {
	selection, err := s.selection(ctx, actor, filter)
	if err != nil {
		return nil, err
	}
	return s.store.CaseIDs(ctx, selection, limit)
}

// selection has a filter go by what pages say: the advice as it stands, and a customer as search knows them.
// It holds for the same filter in any state.
func (s *Service) selection(ctx context.Context, actor auth.Actor, filter cases.Filter) (store.Selection, error) {
	if err := actor.Require(auth.Read); err != nil {
		return store.Selection{}, err
	}
	ofCustomer, err := s.insight.CasesOfContact(ctx, actor, filter.Text)
	selection := store.Selection{Filter: filter, OfCustomer: ofCustomer}
	step := filter.Recommended
	if err == nil && (cases.Action(step).Sends() || step == string(reconcile.RecommendReview)) {
		selection.Overruled, err = s.overruled(ctx, selection)
	}
	return selection, err
}

func (s *Service) overruled(ctx context.Context, among store.Selection) (overruled []string, err error) {
	const casesAtOnce = 500
	among.State, among.Recommended = "", ""
	ids, err := s.store.MayBeOverruled(ctx, among)
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(ids, casesAtOnce) {
		list, err := s.store.Cases(ctx, some)
		if err != nil {
			return nil, err
		}
		list = slices.DeleteFunc(list, func(c cases.Case) bool { return !cases.AdvisesSending(&c) })
		if err := s.core.Advise(ctx, core.Each(list)); err != nil {
			return nil, err
		}
		for i := range list {
			if !cases.AdvisesSending(&list[i]) {
				overruled = append(overruled, list[i].ID)
			}
		}
	}
	return overruled, nil
}
