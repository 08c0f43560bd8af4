package web

import (
	"slices"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

const alertsPath = "/settings/alerts"

func (h handlers) alertsPage(c call) (page.Alerts, error) {
	targets, err := h.app.Alerts.AlertTargets(c.ctx(), c.actor)
	return page.Alerts{Targets: targets, Form: page.AlertForm{Format: "slack"}}, err
}

// alertTargetForm is filled in with the settings of the target in the address.
func (h handlers) alertTargetForm(c call) (page.AlertForm, error) {
	targets, err := h.app.Alerts.AlertTargets(c.ctx(), c.actor)
	if err != nil {
		return page.AlertForm{}, err
	}
	for _, t := range targets {
		if t.Name == c.Param("name") {
			least := t.Cases.LeastText()
			return page.AlertForm{Saved: &t, Name: t.Name, Format: t.Format, Cases: t.Cases, Least: least}, nil
		}
	}
	return page.AlertForm{}, fault.NotFound.New("No alerts go to a target of that name.")
}

func (c call) typedAlertForm(name string) page.AlertForm {
	form := page.AlertForm{Name: name, Format: c.FormValue("format"), URL: c.typed("url"), Least: c.typed("least")}
	form.Cases = analysis.Subscription{
		Events: c.Request().PostForm["event"], Least: analysis.ParseLeast(form.Least),
		NameCustomers: c.FormValue("name_customers") != "",
	}
	for _, kind := range c.Request().PostForm["kind"] {
		form.Cases.Kinds = append(form.Cases.Kinds, reconcile.Kind(kind))
	}
	return form
}

func (h handlers) addAlertTarget(c call) error {
	p, err := h.alertsPage(c)
	if err != nil {
		return err
	}
	p.Form = c.typedAlertForm(c.typed("name"))
	if slices.ContainsFunc(p.Targets, func(t setup.AlertTarget) bool { return t.Name == p.Form.Name }) {
		taken := fault.AlreadyExists.New("Alerts go to %s already. Edit it, or choose another name.", p.Form.Name)
		return c.refuse(taken.With("field", "name"), views.AlertsPage(p))
	}
	secret, err := h.app.Alerts.SetAlertTarget(c.ctx(), c.actor, p.Form.Name, p.Form.Format, p.Form.URL, &p.Form.Cases)
	if err != nil {
		return c.refuse(err, views.AlertsPage(p))
	}
	return h.alertTargetSaved(c, p.Form, secret)
}

func (h handlers) editAlertTarget(c call) error {
	stored, err := h.alertTargetForm(c)
	if err != nil {
		return err
	}
	form := c.typedAlertForm(stored.Name)
	form.Saved = stored.Saved
	secret, err := h.app.Alerts.SetAlertTarget(c.ctx(), c.actor, form.Name, form.Format, form.URL, &form.Cases)
	if err != nil {
		return c.refuse(err, views.AlertTargetPage(form))
	}
	return h.alertTargetSaved(c, form, secret)
}

func (h handlers) alertTargetSaved(c call, form page.AlertForm, secret string) error {
	if form.Format == "slack" {
		return c.redirect(alertsPath, "Alerts will go to "+form.Name+".")
	}
	p, err := h.alertsPage(c)
	if err != nil {
		return err
	}
	p.SigningSecret = secret
	return c.render(views.AlertsPage(p))
}

func (h handlers) testAlertTarget(c call) error {
	failure, err := h.app.Alerts.TestAlertTarget(c.ctx(), c.actor, c.Param("name"))
	if err != nil {
		return err
	} else if failure == "" {
		return c.redirect(alertsPath, c.Param("name")+" took the test message.")
	}
	p, err := h.alertsPage(c)
	if err != nil {
		return err
	}
	return c.refuse(fault.Invalid.New("%s did not take the test message. %s", c.Param("name"), failure), views.AlertsPage(p))
}

func (h handlers) removeAlertTarget(c call) error {
	if err := h.app.Alerts.RemoveAlertTarget(c.ctx(), c.actor, c.Param("name")); err != nil {
		return err
	}
	return c.redirect(alertsPath, "No more alerts will go to "+c.Param("name")+".")
}
