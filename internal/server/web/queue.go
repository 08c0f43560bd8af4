package web

import (
	"slices"

	"github.com/samekey/samekey/views/page"
)

// mostSkipped is how deep into the queue "next" keeps one's place. Past it, next is the first.
const mostSkipped = 1000

func (h handlers) queuePage(c call) (queue page.Queue, err error) {
	if queue.Place, err = page.ParsePlace(c.QueryParams()); err != nil {
		return queue, err
	}
	listed, err := h.app.Desk.Queue(c.ctx(), c.actor, queue.Place.Filter, c.QueryParam("cursor"), pageSize)
	if err != nil {
		return queue, err
	}
	queue.Cases, queue.Emails, queue.Counts = listed.Cases, listed.Emails, listed.Counts
	queue.Here, queue.Pager = c.Request().URL.RequestURI(), c.pager(listed.Next)
	if queue.Colleagues, err = h.app.Identity.Colleagues(c.ctx(), c.actor); err != nil {
		return queue, err
	}
	if queue.Deadlines, err = h.app.Insight.Deadlines(c.ctx(), c.actor); err != nil {
		return queue, err
	}
	if queue.Connections, err = h.app.Insight.Connections(c.ctx(), c.actor); err != nil {
		return queue, err
	}
	status, err := h.app.Insight.Status(c.ctx(), c.actor)
	queue.NoRecords = status.Records == 0 && len(queue.Cases) == 0
	return queue, err
}

func (h handlers) assignSelected(c call) error {
	selected, assignee := c.Request().PostForm["case"], c.FormValue("assignee")
	back := localPath(c.FormValue("back"), "/queue")
	if len(selected) == 0 {
		return c.warn(back, "Nothing was selected. Tick the cases first.")
	}
	if err := h.app.Desk.Assign(c.ctx(), c.actor, selected, assignee); err != nil {
		return err
	}
	if assignee == "" {
		return c.redirect(back, "Unassigned "+page.Count(len(selected), "case")+".")
	}
	return c.redirect(back, "Assigned "+page.Count(len(selected), "case")+".")
}

// caseAfter is the id of the case that follows this one in the reader's queue, going round from the
// last to the first. It is empty if there is no other.
func (h handlers) caseAfter(c call, v page.Visit) (string, error) {
	ids, err := h.app.Desk.CaseIDs(c.ctx(), c.actor, v.Place.Filter, mostSkipped)
	if err != nil || len(ids) == 0 {
		return "", err
	}
	if next := ids[(slices.Index(ids, v.Detail.ID)+1)%len(ids)]; next != v.Detail.ID {
		return next, nil
	}
	return "", nil
}
