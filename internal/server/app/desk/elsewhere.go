package desk

import (
	"context"
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/reconcile"
)

// elsewhere finds the sends of a case's order to other receivers, if the case is about money.
func (s *Service) elsewhere(ctx context.Context, c *cases.Case, current core.Configuration) ([]reconcile.Send, error) {
	const mostUnits = 200
	if c.EventID == "" || c.Direction == "" {
		return nil, nil
	}
	units, err := s.store.UnitsNaming(ctx, c.EventID, []string{c.EventID}, mostUnits)
	if err != nil {
		return nil, err
	}
	own := cases.UnitsOf(c)
	units = slices.DeleteFunc(units, func(unit cases.Unit) bool { return slices.Contains(own, unit) })
	groups, _, err := s.core.Judge(current).ReadGroups(ctx, units)
	var sends []reconcile.Send
	for _, group := range groups {
		// Another service may number its orders in the same way.
		foreign := map[reconcile.Digest]bool{}
		for _, r := range group.Records {
			foreign[r.Digest] = r.Caller != "" && c.Caller != "" && r.Caller != c.Caller
		}
		for _, send := range group.Sends() {
			if send.Request.EventID == c.EventID && send.Receiver != c.Receiver && !foreign[send.Record] {
				sends = append(sends, send)
			}
		}
	}
	return sends, err
}
