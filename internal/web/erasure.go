package web

import (
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/page"
)

// The preview is a form too, so that the subject stays out of addresses and their logs.
func init() {
	get("/settings/erasure", handlers.erasure)
	post("/settings/erasure", handlers.erase)
}

func (h handlers) erasure(c call) error {
	if err := c.actor.Require(auth.Manage); err != nil {
		return err
	}
	return c.render(page.Erasure{})
}

func (h handlers) erase(c call) error {
	if err := c.actor.Require(auth.Manage); err != nil {
		return err
	}
	form := page.Erasure{Subject: c.typed("subject")}
	receipt, err := h.app.Erase(c.ctx(), c.actor, form.Subject, c.FormValue("confirmed") == "yes")
	if err != nil {
		return c.refuse(err, form)
	}
	form.Receipt = &receipt
	return c.render(form)
}
