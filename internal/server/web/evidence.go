package web

import (
	"strconv"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

const importsPath = "/settings/imports"

func (h handlers) submissions(c call) error {
	submissions, err := h.app.Intake.Submissions(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	verified, err := h.app.Insight.VerifiedCases(c.ctx(), c.actor, submissions)
	if err != nil {
		return err
	}
	return c.render(views.SubmissionsPage(page.Submissions{Submissions: submissions, Verified: verified}))
}

func (h handlers) voidSubmission(c call) error {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil {
		return fault.NotFound.New("There is no such import or verification.")
	}
	if err := h.app.Intake.Void(c.ctx(), c.actor, id, c.typed("reason")); err != nil {
		return err
	}
	return c.redirect(importsPath, "Voided. Its records no longer count, and their cases are being judged again.")
}

func (h handlers) rejections(c call) error {
	rejections, next, err := h.app.Intake.Rejections(c.ctx(), c.actor, c.QueryParam("source"), c.QueryParam("cursor"), pageSize)
	if err != nil {
		return err
	}
	setAside, err := h.app.Insight.SetAside(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	notes, err := h.app.Intake.SourceNotes(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.RejectionsPage(page.Rejections{Rejections: rejections, Refusals: page.LatestRefusals(notes, c.QueryParam("source")), Pager: c.pager(next), SetAside: setAside}))
}

func (h handlers) profiles(c call) error {
	configuration, err := h.app.Settings.Configuration(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.ProfilesPage(page.Profiles{File: configuration.File}))
}

// The preview is a form too, so that the subject stays out of addresses and their logs.
func (h handlers) erasure(c call) error {
	return c.render(views.ErasurePage(page.Erasure{}))
}

func (h handlers) erase(c call) error {
	form := page.Erasure{Subject: c.typed("subject")}
	receipt, err := h.app.Eraser.Erase(c.ctx(), c.actor, form.Subject, c.FormValue("confirmed") == "yes")
	if err != nil {
		return c.refuse(err, views.ErasurePage(form))
	}
	form.Receipt = &receipt
	return c.render(views.ErasurePage(form))
}
