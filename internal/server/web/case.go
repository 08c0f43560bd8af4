package web

import (
	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

// onCase hands a handler the case in the address.
func onCase(handle func(handlers, call, page.Visit) error) func(handlers, call) error {
	return func(h handlers, c call) error {
		visit, err := h.visit(c)
		if err != nil {
			return err
		}
		return handle(h, c, visit)
	}
}

func (h handlers) visit(c call) (page.Visit, error) {
	place, err := page.ParsePlace(c.QueryParams())
	if err != nil {
		return page.Visit{}, err
	}
	detail, err := h.app.Desk.Case(c.ctx(), c.actor, c.Param("id"))
	return page.Visit{Detail: &detail, Place: place}, err
}

func (h handlers) showCase(c call, v page.Visit) error {
	if v.Detail.ID != c.Param("id") {
		return c.warn(v.URL(""), "That case turned out to be part of this one.")
	}
	colleagues, err := h.app.Identity.Colleagues(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.CasePage(page.Case{Visit: v, Colleagues: colleagues, JustDecided: c.QueryParam(page.JustDecidedParameter)}))
}

// refuseOnCase shows the case as it stands now, under a refusal and whatever was typed in vain.
func (h handlers) refuseOnCase(c call, refusal error, typed string) error {
	visit, err := h.visit(c)
	if err != nil {
		return err
	}
	colleagues, err := h.app.Identity.Colleagues(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.refuse(refusal, views.CasePage(page.Case{Visit: visit, Colleagues: colleagues, Unsaved: typed}))
}

func (h handlers) nextCase(c call, v page.Visit) error {
	next, err := h.caseAfter(c, v)
	if err != nil {
		return err
	}
	if next == "" {
		return c.warn(v.Place.URL("/queue"), "There is no other case in this queue.")
	}
	return c.redirect(v.Place.URL("/cases/"+next), "")
}

func (h handlers) showRecord(c call, v page.Visit) error {
	for _, r := range v.Detail.Records {
		if r.Digest.String() == c.Param("digest") {
			return c.render(views.CaseRecordPage(page.Record{Visit: v, Record: r, JSON: page.Indented(ingest.AppendJSON(nil, &r.Record))}))
		}
	}
	return fault.NotFound.New("This case has no such record, or it is no longer kept.")
}

func (h handlers) assignCase(c call, v page.Visit) error {
	assignee := c.Request().PostFormValue("assignee")
	if err := h.app.Desk.Assign(c.ctx(), c.actor, []string{v.Detail.ID}, assignee); err != nil {
		return h.refuseOnCase(c, err, "")
	}
	if assignee == "" {
		return c.redirect(v.URL(""), "The case is unassigned.")
	}
	return c.redirect(v.URL(""), "The case is assigned.")
}

func (h handlers) addNote(c call, v page.Visit) error {
	text := c.typed("text")
	if err := h.app.Desk.AddNote(c.ctx(), c.actor, v.Detail.ID, text); err != nil {
		return h.refuseOnCase(c, err, text)
	}
	return c.redirect(v.URL("")+"#notes", "Your note is on the timeline.")
}

func (h handlers) reopenCase(c call, v page.Visit) error {
	reason := c.typed("reason")
	if err := h.app.Desk.Reopen(c.ctx(), c.actor, v.Detail.ID, reason); err != nil {
		return h.refuseOnCase(c, err, reason)
	}
	return c.redirect(v.URL(""), "The case is open again.")
}

func (h handlers) holdCase(c call, v page.Visit) error {
	if err := h.app.Retention.Hold(c.ctx(), c.actor, v.Detail.ID, c.typed("reason")); err != nil {
		return h.refuseOnCase(c, err, c.typed("reason"))
	}
	return c.redirect(v.URL(""), "The case is under legal hold.")
}

func (h handlers) releaseCase(c call, v page.Visit) error {
	if err := h.app.Retention.Release(c.ctx(), c.actor, v.Detail.ID); err != nil {
		return err
	}
	return c.redirect(v.URL(""), "The legal hold is released.")
}
