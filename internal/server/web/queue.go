package web

import (
	"slices"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/views/page"
)

// mostSkipped is how deep into the queue "next" keeps one's place. Past it, next is the first.
const mostSkipped = 1000

func (h handlers) queuePage(c call) (queue page.Queue, err error) {
	if queue.Place, err = page.ParsePlace(c.QueryParams()); err != nil {
		return queue, err
	}
	var next string
	if queue.Cases, next, err = h.app.Desk.Cases(c.ctx(), c.actor, queue.Place.Filter, c.QueryParam("cursor"), pageSize); err != nil {
		return queue, err
	}
	if queue.Emails, err = h.app.Desk.ReadyForList(c.ctx(), c.actor, queue.Cases); err != nil {
		return queue, err
	}
	queue.Here, queue.Pager = c.Request().URL.RequestURI(), c.pager(next)
	if queue.Counts, err = h.countByState(c, queue.Place.Filter); err != nil {
		return queue, err
	}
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

// countByState leaves out the closed cases, which only ever grow.
func (h handlers) countByState(c call, filter cases.Filter) (map[cases.State]int, error) {
	counts := map[cases.State]int{}
	for _, state := range cases.States {
		if state.Closed() {
			continue
		}
		filter.State = string(state)
		count, err := h.app.Desk.CountCases(c.ctx(), c.actor, filter)
		if err != nil {
			return nil, err
		}
		counts[state] = count
	}
	return counts, nil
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
