package web

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func (h handlers) confirmDecision(c call, v page.Visit) error {
	// The action was chosen on the case's page, so that is the version that was reviewed.
	if seen := c.QueryParam(page.SeenParameter); seen != "" && seen != strconv.Itoa(v.Detail.Version) {
		return h.refuseOnCase(c, cases.StaleCase.New("This case has changed since you opened it. Here it is as it stands now."), "")
	}
	choice := cases.Choice{Action: cases.Action(c.Param("action")), CaseVersion: v.Detail.Version}
	return c.render(views.ConfirmationPage(page.Confirmation{Visit: v, Choice: choice, IdempotencyKey: rand.Text()}))
}

func (h handlers) decide(c call, v page.Visit) error {
	form := page.Confirmation{Visit: v, Choice: c.choice(), IdempotencyKey: c.FormValue("idempotency_key")}
	// Once decided, the case has no place in the queue from which to find the next.
	next, err := h.caseAfter(c, v)
	if err != nil {
		return c.refuse(err, views.ConfirmationPage(form))
	}
	decision, err := h.app.Desk.Decide(c.ctx(), c.actor, c.Param("id"), form.IdempotencyKey, form.Choice)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code.Status == http.StatusConflict {
		return h.refuseOnCase(c, err, form.Choice.Reason)
	} else if err != nil {
		cases.AddRisks(v.Detail, form.Choice.Action, cases.Unacknowledged(err))
		return c.refuse(err, views.ConfirmationPage(form))
	}
	// Who carries a refund out is settled only by the decision, which asks the receiver afresh.
	if v.WouldRefund(decision.Action) {
		if now, err := h.visit(c); err == nil && now.Detail.Decision(decision.ID) != nil {
			decision = *now.Detail.Decision(decision.ID)
		}
	}
	outcome := v.Outcome(&decision)
	tell := c.redirect
	if decision.Status == cases.Proposed || decision.BySamekey() && v.Detail.Asking.Paused {
		tell = c.warn
	}
	switch {
	case decision.Status == cases.InForce && v.Untold(&decision):
		return c.warn(v.URL(""), outcome)
	case next == "":
		return tell(v.Place.URL("/queue"), outcome)
	}
	return tell(v.Onward(next), outcome+" Here is the next case.")
}

func (c call) choice() cases.Choice {
	choice := cases.Choice{Action: cases.Action(c.Param("action")), Reason: c.typed("reason"), Keep: c.FormValue("keep")}
	choice.CaseVersion, _ = strconv.Atoi(c.FormValue("case_version")) // The use case refuses zero.
	for _, risk := range c.Request().PostForm["acknowledge"] {
		choice.Acknowledge = append(choice.Acknowledge, cases.Risk(risk))
	}
	return choice
}

func (h handlers) approve(c call, v page.Visit) error {
	if _, err := h.app.Desk.Approve(c.ctx(), c.actor, c.Param("decision")); err != nil {
		return h.refuseOnCase(c, err, "")
	}
	return c.redirect(v.URL(""), "Approved. The decision is now in effect.")
}

func (h handlers) reject(c call, v page.Visit) error {
	if _, err := h.app.Desk.Reject(c.ctx(), c.actor, c.Param("decision"), c.typed("reason")); err != nil {
		return h.refuseOnCase(c, err, c.typed("reason"))
	}
	return c.redirect(v.URL(""), "The proposal is off the table, and nothing was sent.")
}

func (h handlers) sendAgain(c call, v page.Visit) error {
	if _, err := h.app.Desk.SendAgain(c.ctx(), c.actor, c.Param("decision")); err != nil {
		return h.refuseOnCase(c, err, "")
	}
	return c.redirect(v.URL(""), "The same instruction is on its way again. Each try shows on the timeline.")
}

func (h handlers) verificationForm(c call, v page.Visit) error {
	form := page.Verification{Visit: v, Typed: cases.Verification{Key: c.QueryParam(page.SendParameter)}}
	return c.render(views.VerificationPage(form))
}

func (h handlers) withdrawFinding(c call, v page.Visit) error {
	submission, _ := strconv.ParseInt(c.Param("submission"), 10, 64) // what is no number names no finding
	if err := h.app.Desk.WithdrawFinding(c.ctx(), c.actor, v.Detail.ID, submission, c.typed("reason")); err != nil {
		return h.refuseOnCase(c, err, c.typed("reason"))
	}
	return c.redirect(v.URL(""), "The finding no longer counts, and the case was judged again.")
}

func (h handlers) verify(c call, v page.Visit) error {
	form, err := c.verification(v)
	if err == nil {
		err = h.app.Desk.Verify(c.ctx(), c.actor, v.Detail.ID, form.Typed)
	}
	if err != nil {
		form.Contradicts = cases.NeedsAcknowledgement.Is(err)
		return c.refuse(err, views.VerificationPage(form))
	}
	return c.redirect(v.URL(""), "What you found is on record, and the case was judged again.")
}

func (c call) verification(v page.Visit) (page.Verification, error) {
	found := c.FormValue("found")
	form := page.Verification{
		Visit: v, Answered: found == "yes" || found == "no",
		Typed: cases.Verification{Key: c.Request().PostFormValue("key"), Found: found == "yes", Note: c.typed("note")},
	}
	form.Typed.Corrects = c.FormValue("corrects") == "yes"
	// An unanswered form must not count as "not there", which makes sending again look safe.
	if !form.Answered {
		return form, fault.Invalid.New("Say whether the request is there.")
	}
	if !form.Typed.Found {
		return form, nil
	}
	form.Typed.ResultID = c.typed("result_id")
	holds := c.FormValue("holds")
	if (holds != "" && form.AboutOwnKey() || form.NeedsVersion()) && form.Typed.Holds.UnmarshalText([]byte(holds)) != nil {
		return form, fault.Invalid.New("Choose from the list which version the receiver has.")
	}
	return form, nil
}
