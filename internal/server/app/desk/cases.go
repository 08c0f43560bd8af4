// Package desk is where an operator works on a case.
package desk

import (
	"context"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/connections"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/identity"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core     *core.Core
	store    *store.Store
	identity *identity.Service
	asker    *connections.Asker
}

func New(c *core.Core, identity *identity.Service, asker *connections.Asker) *Service {
	return &Service{c, c.Store, identity, asker}
}

// Cases lists a page of cases in the queue's order, and the cursor of the next page.
func (s *Service) Cases(ctx context.Context, actor auth.Actor, filter cases.Filter, cursor string, limit int) ([]cases.Case, string, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, "", err
	}
	return s.store.FindCases(ctx, filter, cursor, limit)
}

// ReadyForList gives each open case, in place, the advice that its own page gives. It returns their customers'
// emails, by the case's id.
func (s *Service) ReadyForList(ctx context.Context, actor auth.Actor, list []cases.Case) (map[string]string, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	current, err := s.core.Configured(ctx)
	if err != nil {
		return nil, err
	}
	for i := range list {
		c := &list[i]
		if advised, _ := c.Advised(); c.State != cases.Open || !cases.Action(advised).Sends() {
			continue
		}
		in, err := s.otherOrders(ctx, s.store.Queries, c, current)
		if err != nil {
			return nil, err
		}
		cases.WeighOtherOrders(c, in)
	}
	return s.store.EmailsOf(ctx, list)
}

// CountCases counts the cases that a filter selects.
func (s *Service) CountCases(ctx context.Context, actor auth.Actor, filter cases.Filter) (int, error) {
	if err := actor.Require(auth.Read); err != nil {
		return 0, err
	}
	if filter == (cases.Filter{State: filter.State, Kind: filter.Kind}) {
		return s.store.TalliedCases(ctx, filter.State, filter.Kind)
	}
	return s.store.CountCases(ctx, filter)
}

// CaseIDs lists the first ids that a filter selects, in the queue's order.
func (s *Service) CaseIDs(ctx context.Context, actor auth.Actor, filter cases.Filter, limit int) ([]string, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	return s.store.CaseIDs(ctx, filter, limit)
}

// Case returns a case with all that a person needs to decide it.
func (s *Service) Case(ctx context.Context, actor auth.Actor, id string) (detail cases.Detail, err error) {
	if err := actor.Require(auth.Read); err != nil {
		return detail, err
	}
	current, err := s.core.Configured(ctx)
	if err != nil {
		return detail, err
	}
	err = s.store.AtOneMoment(ctx, func(q store.Queries) (err error) {
		if detail.Case, err = q.Case(ctx, id); err != nil {
			return err
		}
		c := &detail.Case
		detail.Profile = current.File.Engine.Profile(c.Receiver)
		if detail.Records, err = q.RecordsByRef(ctx, c.Evidence); err != nil {
			return err
		}
		if detail.Events, err = q.Events(ctx, c.ID); err != nil {
			return err
		}
		if detail.Hold, err = q.HoldOn(ctx, c.ID); err != nil {
			return err
		}
		if detail.Reach, err = q.ReachOf(ctx, c.Caller); err != nil || c.State.Closed() {
			return err
		}
		if detail.LookUp, err = q.LookUpOf(ctx, c); err != nil {
			return err
		}
		if err := s.addOptions(ctx, q, &detail, current); err != nil {
			return err
		}
		detail.Silent, err = silentOn(ctx, q, &detail)
		return err
	})
	if err == nil {
		detail.Elsewhere, err = s.elsewhere(ctx, &detail.Case, current)
	}
	return detail, err
}

func (s *Service) addOptions(ctx context.Context, q store.Queries, d *cases.Detail, current core.Configuration) error {
	in, err := s.Circumstances(ctx, q, &d.Case, current)
	if err != nil {
		return err
	}
	d.Asking = in.Asking
	for _, action := range d.Offered() {
		option := d.Option(action, in)
		option.NeedsApproval = NeedsApproval(&d.Case, cases.Choice{Action: action}, in, current)
		d.Options = append(d.Options, option)
	}
	cases.WeighOtherOrders(&d.Case, in)
	return nil
}

// NeedsApproval reports whether a choice is only a proposal, until a second person agrees.
func NeedsApproval(c *cases.Case, choice cases.Choice, in cases.Circumstances, current core.Configuration) bool {
	return current.File.NeedsApproval(c.Receiver, string(choice.Action)) ||
		cases.OverLimit(c, choice.Action, c.PlanOf(choice.Keep), in.Asking)
}

// silentOn lists the sources that are bound to the case's caller or receiver, have told nothing of
// it, and have sent nothing since its latest attempt.
func silentOn(ctx context.Context, q store.Queries, detail *cases.Detail) ([]cases.SilentSource, error) {
	sources, err := q.Sources(ctx)
	var silent []cases.SilentSource
	for _, s := range sources {
		covers := s.Caller+s.Receiver != "" &&
			(s.Caller == "" || s.Caller == detail.Caller) && (s.Receiver == "" || strings.EqualFold(s.Receiver, detail.Receiver))
		reported := slices.ContainsFunc(detail.Records, func(r cases.StoredRecord) bool { return r.Source == s.Name && !r.At().Before(detail.Last) })
		if covers && !reported && !s.Disabled && s.LastSeen.Before(detail.Last) {
			silent = append(silent, cases.SilentSource{Name: s.Name, LastSeen: s.LastSeen})
		}
	}
	return silent, err
}
