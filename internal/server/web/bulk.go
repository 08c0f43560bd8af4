package web

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func (h handlers) bulks(c call) error {
	list, err := h.app.Bulk.Bulks(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.BulksPage(page.Bulks{Runs: list}))
}

func (h handlers) draftBulk(c call) error {
	form := c.Request().PostForm
	filter, err := cases.ParseFilter(form)
	if err != nil {
		return err
	}
	var selected []string
	if !form.Has("all") {
		selected = append([]string{}, form["case"]...)
	}
	id, err := h.app.Bulk.DraftBulk(c.ctx(), c.actor, selected, filter)
	if fault.Invalid.Is(err) {
		return c.warn(localPath(form.Get("back"), "/queue"), err.Error())
	} else if err != nil {
		return err
	}
	if form.Has("review") {
		return c.redirect(page.BulkURL(id, c.review()), "")
	}
	return c.redirect("/bulk/"+id, "")
}

func (h handlers) draftReview(c call) error {
	id, err := h.app.Bulk.DraftReview(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return err
	}
	return c.redirect(page.BulkURL(id, c.review()), "")
}

// review is the answer to some proposals that the button asks to preview.
func (c call) review() cases.Action {
	if c.FormValue("review") == string(cases.BulkReject) {
		return cases.BulkReject
	}
	return cases.BulkApprove
}

func (h handlers) bulkPage(c call, preview cases.BulkChoice) (p page.Bulk, err error) {
	if p.Bulk, err = h.app.Bulk.Bulk(c.ctx(), c.actor, c.Param("id"), preview); err == nil {
		p.Paused, err = h.app.Connections.RefundsPaused(c.ctx(), c.actor)
	}
	p.Unabridged = c.QueryParams().Has(page.UnabridgedParameter)
	return p, err
}

func (h handlers) bulk(c call) error {
	p, err := h.bulkPage(c, cases.ParseBulkChoice(c.QueryParams()))
	if err != nil {
		return err
	}
	return c.render(views.BulkPage(p))
}

func (h handlers) startBulk(c call) error {
	form := c.Request().PostForm
	choice := cases.ParseBulkChoice(form)
	choice.Reason = c.typed("reason")
	choice.PerMinute, _ = strconv.Atoi(form.Get("per_minute")) // zero is the default pace
	// Without the script, a box can be ticked after the count on the button was made.
	var refusal error = fault.Invalid.New("Nothing is decided yet. Here is the count with the boxes as you ticked them.")
	asCounted := !form.Has("counted") || slices.Equal(strings.Fields(form.Get("counted")), form["acknowledge"])
	if asCounted && !form.Has("recount") {
		refusal = h.app.Bulk.StartBulk(c.ctx(), c.actor, c.Param("id"), choice)
	}
	if refusal == nil {
		return c.redirect("/bulk/"+c.Param("id"), "")
	}
	p, err := h.bulkPage(c, choice)
	if err != nil {
		return refusal
	}
	return c.refuse(refusal, views.BulkPage(p))
}

func (h handlers) resumeBulk(c call) error {
	if err := h.app.Bulk.ResumeBulk(c.ctx(), c.actor, c.Param("id")); err != nil {
		return err
	}
	return c.redirect("/bulk/"+c.Param("id"), "")
}

func (h handlers) stopBulk(c call) error {
	if err := h.app.Bulk.StopBulk(c.ctx(), c.actor, c.Param("id")); err != nil {
		return err
	}
	return c.redirect("/bulk/"+c.Param("id"), "")
}

func (h handlers) handOverBulk(c call) error {
	at, err := h.app.Bulk.HandOver(c.ctx(), c.actor, c.Param("id"))
	if err == nil {
		return c.redirect(page.HandOverURL(c.Param("id"), at), "")
	}
	p, unread := h.bulkPage(c, cases.BulkChoice{})
	if unread != nil {
		return err
	}
	return c.refuse(err, views.BulkPage(p))
}

func (h handlers) handedOverInBulk(c call) error {
	at, _ := strconv.ParseInt(c.Param("at"), 10, 56) // what is no moment finds nothing
	rows, err := h.app.Bulk.HandedOver(c.ctx(), c.actor, c.Param("id"), time.UnixMicro(at))
	if err != nil {
		return err
	}
	return c.render(views.HandOverPage(page.HandOver{RunID: c.Param("id"), Rows: rows, Now: h.app.Now()}))
}
