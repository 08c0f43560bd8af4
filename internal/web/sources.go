package web

import (
	"strconv"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/page"
	"github.com/samekey/samekey/internal/store"
	"github.com/samekey/samekey/reconcile"
)

func init() {
	get("/settings", handlers.sources)
	get("/settings/sources", handlers.sources)
	post("/settings/sources", handlers.createSource)
	get("/settings/sources/:id", onSource(handlers.showSource))
	post("/settings/sources/:id/rotate", onSource(handlers.rotateSource))
	post("/settings/sources/:id/disabled", onSource(handlers.disableSource))
}

func (h handlers) managedSources(c call) ([]store.Source, error) {
	if err := c.actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return h.app.Sources(c.ctx(), c.actor)
}

func onSource(handle func(handlers, call, store.Source) error) func(handlers, call) error {
	return func(h handlers, c call) error {
		sources, err := h.managedSources(c)
		if err != nil {
			return err
		}
		for _, source := range sources {
			if page.SourceURL(source) == "/settings/sources/"+c.Param("id") {
				return handle(h, c, source)
			}
		}
		return fault.NotFound.New("There is no such source.")
	}
}

func (h handlers) sources(c call) error {
	sources, err := h.managedSources(c)
	if err != nil {
		return err
	}
	return c.render(page.Sources{Sources: sources})
}

func (h handlers) createSource(c call) error {
	sources, err := h.managedSources(c)
	if err != nil {
		return err
	}
	binding := ingest.Binding{Side: reconcile.Side(c.FormValue("side")), Caller: c.typed("caller"), Receiver: c.typed("receiver")}
	form := page.Sources{Sources: sources, Name: c.typed("name"), Binding: binding}
	credentials, err := h.app.CreateSource(c.ctx(), c.actor, form.Name, binding)
	if err != nil {
		return c.refuse(err, form)
	}
	return h.showCredentials(c, credentials, binding)
}

func (h handlers) showCredentials(c call, credentials app.Credentials, binding ingest.Binding) error {
	return c.render(page.SourceCredentials{
		Endpoint: page.Endpoint{PublicURL: h.app.PublicURL(), Name: credentials.Name, Binding: binding},
		Token:    credentials.Token, SigningSecret: credentials.SigningSecret,
	})
}

func bindingOf(source store.Source) ingest.Binding {
	return ingest.Binding{Side: source.Side, Caller: source.Caller, Receiver: source.Receiver}
}

func (h handlers) showSource(c call, source store.Source) error {
	endpoint := page.Endpoint{PublicURL: h.app.PublicURL(), Name: source.Name, Binding: bindingOf(source)}
	return c.render(page.Source{Source: source, Endpoint: endpoint})
}

func (h handlers) rotateSource(c call, source store.Source) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	credentials, err := h.app.RotateSource(c.ctx(), c.actor, source.Name, overlap)
	if err != nil {
		return err
	}
	return h.showCredentials(c, credentials, bindingOf(source))
}

// overlap is how long a secret that is being replaced goes on working.
func (c call) overlap() (time.Duration, error) {
	hours, err := strconv.ParseUint(c.FormValue("overlap_hours"), 10, 16)
	if err != nil {
		return 0, fault.Invalid.New("Choose from the list how long the old secret keeps working.")
	}
	return time.Duration(hours) * time.Hour, nil
}

func (h handlers) disableSource(c call, source store.Source) error {
	disabled := c.FormValue("disabled") == "true"
	if err := h.app.DisableSource(c.ctx(), c.actor, source.Name, disabled); err != nil {
		return err
	}
	if disabled {
		return c.redirect(page.SourceURL(source), "The source is disabled, and whatever it sends is refused.")
	}
	return c.redirect(page.SourceURL(source), "The source may send records again.")
}
