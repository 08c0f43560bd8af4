package web

import (
	"slices"

	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/page"
	"github.com/samekey/samekey/internal/store"
)

const callersPath = "/settings/callers"

// A caller's name is whatever its records say, so it travels as a parameter and not in the path.
func init() {
	get(callersPath, handlers.callers)
	post(callersPath, handlers.setCaller)
	post(callersPath+"/rotate", handlers.rotateCaller)
}

func (h handlers) callersPage(c call) (page.Callers, error) {
	form := page.Callers{Name: c.FormValue("name")}
	if err := c.actor.Require(auth.Manage); err != nil {
		return form, err
	}
	callers, err := h.app.Callers(c.ctx(), c.actor)
	form.Callers = callers
	if i := slices.IndexFunc(callers, func(caller store.Caller) bool { return caller.Name == form.Name }); i >= 0 {
		form.Known, form.WebhookURL = true, callers[i].WebhookURL
	}
	return form, err
}

func (h handlers) callers(c call) error {
	form, err := h.callersPage(c)
	if err != nil {
		return err
	}
	return c.render(form)
}

func (h handlers) setCaller(c call) error {
	form, err := h.callersPage(c)
	if err != nil {
		return err
	}
	if !form.Known {
		form.Name = c.typed("name")
	}
	form.WebhookURL = c.typed("webhook_url")
	secret, err := h.app.SetCaller(c.ctx(), c.actor, form.Name, form.WebhookURL)
	switch {
	case err != nil:
		return c.refuse(err, form)
	case form.WebhookURL == "":
		return c.redirect(callersPath, "The endpoint is removed.")
	}
	return c.render(page.CallerSecret{Name: form.Name, SigningSecret: secret})
}

func (h handlers) rotateCaller(c call) error {
	if err := c.actor.Require(auth.Manage); err != nil {
		return err
	}
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	name := c.FormValue("name")
	secret, err := h.app.RotateCaller(c.ctx(), c.actor, name, overlap)
	if err != nil {
		return err
	}
	return c.render(page.CallerSecret{Name: name, SigningSecret: secret})
}
