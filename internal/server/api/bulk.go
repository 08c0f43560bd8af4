package api

import (
	"net/http"
	"net/url"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
)

func (h handlers) listBulks(c call) error {
	list, err := h.app.Bulk.Bulks(c.ctx(), c.actor)
	return replyShortList(c, "bulk", list, err, func(run cases.Bulk) (string, any) { return run.ID, run })
}

func (h handlers) draftBulk(c call) error {
	var body struct {
		Cases  []string          `json:"cases"`
		Filter map[string]string `json:"filter"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	query := url.Values{}
	for name, value := range body.Filter {
		query.Set(name, value)
	}
	filter, err := cases.ParseFilter(query)
	if err != nil {
		return err
	}
	// A misspelt or empty part of a filter would select more cases than were meant.
	if (body.Cases == nil) == (len(query) == 0) || len(filter.Query()) != len(query) {
		return fault.Invalid.New("Give either cases, or a filter whose members are parameters of the list of cases and are not empty.")
	}
	id, err := h.app.Bulk.DraftBulk(c.ctx(), c.actor, body.Cases, filter)
	return h.answerDraft(c, id, err)
}

func (h handlers) draftReview(c call) error {
	id, err := h.app.Bulk.DraftReview(c.ctx(), c.actor, c.Param("id"))
	return h.answerDraft(c, id, err)
}

func (h handlers) answerDraft(c call, id string, err error) error {
	if err != nil {
		return err
	}
	run, err := h.app.Bulk.Bulk(c.ctx(), c.actor, id, cases.BulkChoice{})
	return c.answer(http.StatusCreated, run, err)
}

func (h handlers) showBulk(c call) error {
	run, err := h.app.Bulk.Bulk(c.ctx(), c.actor, c.Param("id"), cases.ParseBulkChoice(c.QueryParams()))
	return c.answer(http.StatusOK, run, err)
}

func (h handlers) startBulk(c call) error {
	var choice cases.BulkChoice
	if err := c.read(&choice); err != nil {
		return err
	}
	if err := h.app.Bulk.StartBulk(c.ctx(), c.actor, c.Param("id"), choice); err != nil {
		return err
	}
	return h.showBulk(c)
}

func (h handlers) stopBulk(c call) error {
	if err := h.app.Bulk.StopBulk(c.ctx(), c.actor, c.Param("id")); err != nil {
		return err
	}
	return h.showBulk(c)
}

func (h handlers) resumeBulk(c call) error {
	if err := h.app.Bulk.ResumeBulk(c.ctx(), c.actor, c.Param("id")); err != nil {
		return err
	}
	return h.showBulk(c)
}

func (h handlers) handOverBulk(c call) error {
	at, err := h.app.Bulk.HandOver(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return err
	}
	rows, err := h.app.Bulk.HandedOver(c.ctx(), c.actor, c.Param("id"), at)
	decisions := make([]cases.Decision, len(rows))
	for i, row := range rows {
		decisions[i] = row.Decision
	}
	return c.replyPage("decisions", decisions, "", err)
}
