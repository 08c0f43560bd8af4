package web

import (
	"strings"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func (h handlers) overview(c call) error {
	overview, err := h.app.Insight.Overview(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	money, err := h.app.Insight.Money(c.ctx(), c.actor, cases.Period{}, "")
	if err != nil {
		return err
	}
	p := page.Overview{Overview: overview, Money: money, StandIn: h.standIn}
	if p.Connections, err = h.app.Insight.Connections(c.ctx(), c.actor); err != nil {
		return err
	}
	return c.render(views.OverviewPage(p))
}

func (h handlers) problems(c call) error {
	status := analysis.Status(c.QueryParam("status"))
	list, next, err := h.app.Insight.Problems(c.ctx(), c.actor, status, c.QueryParam("cursor"), pageSize)
	if err != nil {
		return err
	}
	asked, err := h.app.Insight.Questions(c.ctx(), c.actor)
	if err != nil {
		// The problems are worth showing without them.
		h.app.Log().Warn("the questions could not be counted", "error", err)
	}
	return c.render(views.ProblemsPage(page.Problems{Status: status, Problems: list, Pager: c.pager(next), Asked: asked}))
}

func (h handlers) problem(c call) error {
	diagnosis, err := h.app.Insight.Problem(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return err
	}
	emails, err := h.app.Desk.Emails(c.ctx(), c.actor, diagnosis.Latest)
	if err != nil {
		return err
	}
	return c.render(views.ProblemPage(page.Problem{Diagnosis: diagnosis, Emails: emails}))
}

func (h handlers) markRepaired(c call) error {
	repaired := c.FormValue("repaired") == "yes"
	if err := h.app.Insight.MarkRepaired(c.ctx(), c.actor, c.Param("id"), repaired); err != nil {
		return err
	}
	if !repaired {
		return c.redirect("/problems/"+c.Param("id"), "The problem is active again.")
	}
	return c.redirect("/problems/"+c.Param("id"), "Marked repaired. It will come back if a later attempt shows it again.")
}

func (h handlers) scorecard(c call) error {
	card, err := h.app.Insight.Scorecard(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.ScorecardPage(page.Scorecard{
		Scores: card.Scores, Unseen: card.Unseen, CountedAt: card.CountedAt, Counting: card.Counting,
	}))
}

func (h handlers) search(c call) (err error) {
	var p page.Search
	if strings.TrimSpace(c.QueryParam("q")) == "" {
		return c.render(views.SearchPage(p))
	}
	sense := analysis.Sense(c.QueryParam("as"))
	p.Search, err = h.app.Insight.Search(c.ctx(), c.actor, c.QueryParam("q"), sense, c.QueryParam("cursor"))
	if err != nil {
		return c.refuse(err, views.SearchPage(page.Search{}))
	}
	if p.Emails, err = h.app.Desk.Emails(c.ctx(), c.actor, p.Cases); err != nil {
		return err
	}
	p.Pager = c.pager(p.Next)
	return c.render(views.SearchPage(p))
}

func (h handlers) openInquiry(c call) error {
	var record reconcile.Digest
	_ = record.UnmarshalText([]byte(c.FormValue("record"))) // what is no digest finds no request
	id, err := h.app.Insight.OpenInquiry(c.ctx(), c.actor, c.FormValue("q"), record)
	if err != nil {
		return err
	}
	return c.redirect("/cases/"+id, "")
}
