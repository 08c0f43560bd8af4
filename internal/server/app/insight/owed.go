package insight

import (
	"context"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/server/app/connections"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// casesAtOnce bounds the memory that counting many cases takes.
const casesAtOnce = 500

// Connections says how each of them stands, to anyone who may read.
func (s *Service) Connections(ctx context.Context, actor auth.Actor) (states []connection.State, err error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	list, err := s.store.Connections(ctx)
	for _, stored := range list {
		states = append(states, s.stateOf(stored))
	}
	return states, err
}

// stateOf leaves out the address, which only admins see.
func (s *Service) stateOf(stored store.Connection) connection.State {
	stored.URL = ""
	return stored.State(stored.RefundsPaused, s.core.Now())
}

// Owed says who is owed what at the receiver of a connection. All of it is as of one moment, so figures
// that it calls finished take in everything that was read.
func (s *Service) Owed(ctx context.Context, actor auth.Actor, name string) (o analysis.Owed, err error) {
	if err := actor.Require(auth.Read); err != nil {
		return o, err
	}
	name = strings.ToLower(name)
	current, err := s.core.Configured(ctx)
	if err != nil {
		return o, err
	}
	err = s.store.AtOneMoment(ctx, func(q store.Queries) error {
		stored, err := q.Connection(ctx, name)
		if err != nil {
			return err
		}
		status, err := q.Status(ctx, s.core.Now())
		if err != nil {
			return err
		}
		o = analysis.Owed{Connection: s.stateOf(stored), Judging: status.Pending > 0}
		o.NeedsApproval = current.File.NeedsApproval(name, string(cases.Compensate))
		if o.Returned, err = q.ReturnedAt(ctx, name); err != nil {
			return err
		}
		if err := addDebts(ctx, q, &o); err != nil {
			return err
		}
		return s.addAllowance(ctx, q, &o)
	})
	return o, err
}

func addDebts(ctx context.Context, q store.Queries, o *analysis.Owed) error {
	ids, err := q.CasesThatMayOwe(ctx, o.Connection.Name)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, casesAtOnce) {
		list, err := q.Cases(ctx, some)
		if err != nil {
			return err
		}
		for i := range list {
			o.Add(&list[i], connections.CanRefund(&o.Connection.Connection, &list[i]))
		}
		listed := o.Listed()
		emails, err := q.EmailsOf(ctx, slices.DeleteFunc(list, func(c cases.Case) bool { return listed[c.ID] == nil }))
		if err != nil {
			return err
		}
		for id, email := range emails {
			listed[id].Email = email
		}
	}
	return nil
}

func (s *Service) addAllowance(ctx context.Context, q store.Queries, o *analysis.Owed) error {
	o.Allowance = map[string]reconcile.Money{}
	for _, sum := range o.Ready.Sums {
		ordered, err := q.RefundsOrdered(ctx, o.Connection.Name, sum.Currency, s.core.Now().Add(-connection.LimitPeriod))
		if err != nil {
			return err
		}
		o.Allowance[sum.Currency] = o.Connection.LimitIn(sum.Currency).Minus(ordered)
	}
	return nil
}
