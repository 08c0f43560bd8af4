package web

import (
	"strconv"

	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/page"
)

func init() {
	get("/bulk", handlers.bulks)
	post("/bulk", handlers.draftBulk)
	get("/bulk/:id", handlers.bulk)
	post("/bulk/:id/start", handlers.startBulk)
	post("/bulk/:id/stop", handlers.stopBulk)
}

func (h handlers) bulks(c call) error {
	list, err := h.app.Bulks(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(page.Bulks{Runs: list})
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
	id, err := h.app.DraftBulk(c.ctx(), c.actor, selected, filter)
	if fault.Invalid.Is(err) {
		return c.redirect(localPath(form.Get("back"), "/queue"), err.Error())
	} else if err != nil {
		return err
	}
	return c.redirect("/bulk/"+id, "")
}

func (h handlers) bulk(c call) error {
	run, err := h.app.Bulk(c.ctx(), c.actor, c.Param("id"), cases.Action(c.QueryParam("action")))
	if err != nil {
		return err
	}
	return c.render(page.Bulk{Bulk: run})
}

func (h handlers) startBulk(c call) error {
	choice := cases.BulkChoice{Action: cases.Action(c.FormValue("action")), Reason: c.typed("reason")}
	choice.PerMinute, _ = strconv.Atoi(c.FormValue("per_minute")) // zero is the default pace
	for _, risk := range c.Request().PostForm["acknowledge"] {
		choice.Acknowledge = append(choice.Acknowledge, cases.Risk(risk))
	}
	refusal := h.app.StartBulk(c.ctx(), c.actor, c.Param("id"), choice)
	if refusal == nil {
		return c.redirect("/bulk/"+c.Param("id"), "")
	}
	run, err := h.app.Bulk(c.ctx(), c.actor, c.Param("id"), choice.Action)
	if err != nil {
		return refusal
	}
	if run.State == cases.BulkDraft {
		run.BulkChoice = choice
	}
	return c.refuse(refusal, page.Bulk{Bulk: run})
}

func (h handlers) stopBulk(c call) error {
	if err := h.app.StopBulk(c.ctx(), c.actor, c.Param("id")); err != nil {
		return err
	}
	return c.redirect("/bulk/"+c.Param("id"), "")
}
