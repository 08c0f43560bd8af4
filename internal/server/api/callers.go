package api

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/samekey/samekey/internal/domain/setup"
)

func (h handlers) listCallers(c call) error {
	callers, err := h.app.Callers.Callers(c.ctx(), c.actor)
	return replyShortList(c, "callers", callers, err, func(caller setup.Caller) (string, any) { return caller.Name, caller })
}

type signingSecret struct {
	Secret string `json:"signing_secret"`
}

func (h handlers) setCaller(c call) error {
	var body struct {
		WebhookURL string `json:"webhook_url"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	saved, err := h.app.Callers.SetCaller(c.ctx(), c.actor, c.name(), body.WebhookURL)
	answer := map[string]any{"signing_secret": saved.SigningSecret, "held": saved.Held}
	if saved.Held > 0 {
		path := Prefix + "/callers/" + url.PathEscape(c.name())
		answer["notice"] = fmt.Sprintf("Instructions that could not reach this caller are held (%d), "+
			"since they may have been carried out by hand. "+
			"GET %[2]s/backlog lists them, and POST %[2]s/release sends them.", saved.Held, path)
	}
	return c.answer(http.StatusOK, answer, err)
}

func (h handlers) removeCaller(c call) error {
	return c.done(h.app.Callers.RemoveCaller(c.ctx(), c.actor, c.name()))
}

func (h handlers) testCaller(c call) error {
	return c.tested(h.app.Callers.TestEndpoint(c.ctx(), c.actor, c.name()))
}

func (h handlers) rotateCaller(c call) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	secret, err := h.app.Callers.RotateCaller(c.ctx(), c.actor, c.name(), overlap)
	return c.answer(http.StatusOK, signingSecret{secret}, err)
}

func (h handlers) listBacklog(c call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	rows, err := h.app.Callers.Backlog(c.ctx(), c.actor, c.name(), limit)
	return c.replyPage("decisions", decisionsOf(rows), "", err)
}

func (h handlers) releaseBacklog(c call) error {
	var body struct {
		Decisions []string `json:"decisions"`
	}
	if err := c.readIfAny(&body); err != nil {
		return err
	}
	released, err := h.app.Callers.ReleaseBacklog(c.ctx(), c.actor, c.name(), body.Decisions)
	return c.answer(http.StatusOK, map[string]int{"released": released}, err)
}

func (h handlers) handOver(c call) error {
	overtaken, err := h.app.Desk.HandOver(c.ctx(), c.actor, c.Param("id"))
	return c.answer(http.StatusOK, map[string]bool{"overtaken": overtaken}, err)
}
