package web

import (
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func (h handlers) owed(c call) error {
	owed, err := h.app.Insight.Owed(c.ctx(), c.actor, c.Param("name"))
	if err != nil {
		return err
	}
	return c.render(views.OwedPage(page.Owed{Owed: &owed}))
}

// draftRefunds leads to the preview of a bulk compensation, on just the cases that advise one now.
func (h handlers) draftRefunds(c call) error {
	owed, err := h.app.Insight.Owed(c.ctx(), c.actor, c.Param("name"))
	if err != nil {
		return err
	}
	ready := owed.Ready.IDs
	if len(ready) == 0 {
		return c.warn(page.OwedURL(owed.Connection.Name), "No case is waiting to be refunded any more.")
	}
	id, err := h.app.Bulk.DraftBulk(c.ctx(), c.actor, ready[:min(len(ready), cases.MaxBulkCases)], cases.Filter{})
	if err != nil {
		return err
	}
	return c.redirect(page.BulkURL(id, cases.Compensate), "")
}
