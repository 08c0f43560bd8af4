package web

import (
	"slices"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

const (
	callersPath = "/settings/callers"
	// backlogShown is as many held instructions as one form deals with.
	backlogShown = 200
)

// A caller's name is whatever its records say, so it travels as a parameter and not in the path.
func (h handlers) callersPage(c call) (form page.Callers, err error) {
	form.Caller.Name = c.FormValue("name")
	if form.Names, err = h.app.Callers.Names(c.ctx(), c.actor); err != nil {
		return form, err
	}
	if form.Callers, err = h.app.Callers.Callers(c.ctx(), c.actor); err != nil {
		return form, err
	}
	if i := slices.IndexFunc(form.Callers, func(caller setup.Caller) bool { return caller.Name == form.Caller.Name }); i >= 0 {
		form.Caller = form.Callers[i]
	}
	form.Backlog, err = h.app.Callers.Backlog(c.ctx(), c.actor, form.Caller.Name, backlogShown)
	return form, err
}

// addCaller leaves an endpoint that exists to the form that shows it.
func (h handlers) addCaller(c call) error {
	form, err := h.callersPage(c)
	if err != nil {
		return err
	}
	name := c.typed("name")
	hasEndpoint := func(other setup.Caller) bool { return other.Name == name && other.WebhookURL != "" }
	if !slices.ContainsFunc(form.Callers, hasEndpoint) {
		return h.setCaller(c)
	}
	form.Caller, form.Backlog = setup.Caller{Name: name, WebhookURL: c.typed("webhook_url")}, nil
	taken := fault.AlreadyExists.New("%s has an endpoint already. To replace it, open that caller from the list.", name)
	return c.refuse(taken.With("field", "name"), views.CallersPage(form))
}

func (h handlers) setCaller(c call) error {
	form, err := h.callersPage(c)
	if err != nil {
		return err
	}
	form.Caller.Name, form.Caller.WebhookURL = c.typed("name"), c.typed("webhook_url")
	saved, err := h.app.Callers.SetCaller(c.ctx(), c.actor, form.Caller.Name, form.Caller.WebhookURL)
	switch {
	case err != nil:
		return c.refuse(err, views.CallersPage(form))
	case form.Caller.WebhookURL == "":
		return c.redirect(callersPath, "The endpoint is removed.")
	}
	return c.render(views.CallerSecretPage(page.CallerSecret{Name: form.Caller.Name, SigningSecret: saved.SigningSecret, Held: saved.Held}))
}

func (h handlers) testCaller(c call) error {
	name := c.FormValue("name")
	failure, err := h.app.Callers.TestEndpoint(c.ctx(), c.actor, name)
	if err != nil {
		return err
	} else if failure == "" {
		return c.redirect(page.CallerURL(name), "The test message reached "+name+".")
	}
	form, err := h.callersPage(c)
	if err != nil {
		return err
	}
	return c.refuse(fault.Invalid.New("%s did not take the test message. %s", name, failure), views.CallersPage(form))
}

func (h handlers) removeCaller(c call) error {
	if err := h.app.Callers.RemoveCaller(c.ctx(), c.actor, c.FormValue("name")); err != nil {
		return err
	}
	return c.redirect(callersPath, "The caller is removed.")
}

func (h handlers) releaseBacklog(c call) error {
	name, ticked := c.FormValue("name"), append([]string{}, c.Request().PostForm["decision"]...)
	released, err := h.app.Callers.ReleaseBacklog(c.ctx(), c.actor, name, ticked)
	if err != nil {
		return err
	} else if released == 0 {
		return h.refuseOnBacklog(c, "Nothing was released. Tick the instructions that are still held first.")
	}
	return c.redirect(page.CallerURL(name), "Released "+page.Count(released, "instruction")+".")
}

func (h handlers) refuseOnBacklog(c call, why string) error {
	form, err := h.callersPage(c)
	if err != nil {
		return err
	}
	return c.refuse(fault.Invalid.New("%s", why), views.CallersPage(form))
}

func (h handlers) handOverBacklog(c call) error {
	ticked := c.Request().PostForm["decision"]
	if len(ticked) == 0 {
		return h.refuseOnBacklog(c, "Nothing was marked. Tick the instructions first.")
	}
	for _, id := range ticked {
		if _, err := h.app.Desk.HandOver(c.ctx(), c.actor, id); err != nil {
			return err
		}
	}
	return c.redirect(page.CallerURL(c.FormValue("name")), "Marked "+page.Count(len(ticked), "instruction")+" as handed over.")
}

func (h handlers) handOver(c call, v page.Visit) error {
	overtaken, err := h.app.Desk.HandOver(c.ctx(), c.actor, c.Param("decision"))
	if overtaken && err == nil {
		err = cases.StaleCase.New("It is on record as handed over, but this instruction no longer stands. Tell the team not to carry it out.")
	}
	if err != nil {
		return h.refuseOnCase(c, err, "")
	}
	return c.redirect(v.URL(""), "Marked as handed over. Samekey will not send it.")
}

func (h handlers) rotateCaller(c call) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	name := c.FormValue("name")
	secret, err := h.app.Callers.RotateCaller(c.ctx(), c.actor, name, overlap)
	if err != nil {
		return err
	}
	return c.render(views.CallerSecretPage(page.CallerSecret{Name: name, SigningSecret: secret}))
}
