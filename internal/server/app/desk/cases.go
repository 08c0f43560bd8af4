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
	"github.com/samekey/samekey/internal/server/app/insight"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core     *core.Core
	store    *store.Store
	identity *identity.Service
	asker    *connections.Asker
	insight  *insight.Service
}

func New(c *core.Core, identity *identity.Service, asker *connections.Asker, insight *insight.Service) *Service {
	return &Service{c, c.Store, identity, asker, insight}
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
		err = s.core.Surround(ctx, []*cases.Case{&detail.Case})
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
