package core

import (
	"context"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/reconcile"
)

// Advise gives cases that are about to be shown, in place, the advice that their own pages give.
// It reads by itself, so it is not for use within a transaction.
func (c *Core) Advise(ctx context.Context, list []*cases.Case) error {
	sendsNothing := func(of *cases.Case) bool { return !cases.AdvisesSending(of) }
	return c.weigh(ctx, slices.DeleteFunc(slices.Clone(list), sendsNothing))
}

// AdviseRows is [Core.Advise] for the cases of some decisions.
func (c *Core) AdviseRows(ctx context.Context, rows []export.Row) error {
	var list []*cases.Case
	for _, row := range rows {
		if !slices.Contains(list, row.Case) {
			list = append(list, row.Case)
		}
	}
	return c.Advise(ctx, list)
}

// Surround is [Core.Advise] for cases of which an account is to be given. That takes all their surroundings.
func (c *Core) Surround(ctx context.Context, list []*cases.Case) error {
	if err := c.weigh(ctx, list); err != nil {
		return err
	}
	return c.addElsewhere(ctx, list)
}

// Each points to the cases of a list.
func Each(list []cases.Case) []*cases.Case {
	pointers := make([]*cases.Case, len(list))
	for i := range list {
		pointers[i] = &list[i]
	}
	return pointers
}

func (c *Core) weigh(ctx context.Context, list []*cases.Case) error {
	current, err := c.Configured(ctx)
	if err != nil {
		return err
	}
	around, err := c.Orders(ctx, c.Store.Queries, list, current, cases.RequestTopics)
	if err != nil {
		return err
	}
	for i, of := range list {
		cases.WeighOtherOrders(of, around[i])
	}
	return nil
}

// addElsewhere finds the sends to other receivers of each order that a case about money names.
func (c *Core) addElsewhere(ctx context.Context, list []*cases.Case) error {
	const unitsOfAnOrder = 200
	ofOrder := map[string][]*cases.Case{}
	for _, of := range list {
		if of.EventID != "" && of.Direction != "" {
			ofOrder[of.EventID] = append(ofOrder[of.EventID], of)
		}
	}
	current, err := c.Configured(ctx)
	if err != nil || len(ofOrder) == 0 {
		return err
	}
	units, err := c.Store.UnitsAtOtherReceivers(ctx, ofOrder, unitsOfAnOrder)
	if err != nil {
		return err
	}
	groups, _, err := c.Judge(current).ReadGroups(ctx, units)
	for _, group := range groups {
		callers := map[reconcile.Digest]string{}
		for _, r := range group.Records {
			callers[r.Digest] = r.Caller
		}
		for _, send := range group.Sends() {
			for _, of := range ofOrder[send.Request.EventID] {
				// Another service may number its orders in the same way.
				foreign := callers[send.Record] != "" && of.Caller != "" && callers[send.Record] != of.Caller
				if send.Receiver != of.Receiver && !foreign {
					of.Around.Elsewhere = append(of.Around.Elsewhere, send)
				}
			}
		}
	}
	return err
}
