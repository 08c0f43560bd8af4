package web

import (
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func onSource(handle func(handlers, call, setup.Source) error) func(handlers, call) error {
	return func(h handlers, c call) error {
		sources, err := h.app.Intake.Sources(c.ctx(), c.actor)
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

func (h handlers) sourcesPage(c call) (p page.Sources, err error) {
	if p.Sources, err = h.app.Intake.Sources(c.ctx(), c.actor); err == nil {
		p.Notes, err = h.app.Intake.SourceNotes(c.ctx(), c.actor)
	}
	return p, err
}

func (h handlers) newSource(c call) error {
	feed := page.FeedOf(c.QueryParam("from"))
	return c.render(views.NewSourcePage(page.NewSource{Feed: feed, Choices: page.Choices{Values: url.Values{"name": {feed.Source}, "receiver": {feed.Receiver}}}}))
}

func (h handlers) createSource(c call) error {
	list, err := h.sourcesPage(c)
	if err != nil {
		return err
	}
	choices := c.choices()
	list.Name, list.Binding = c.typed("name"), choices.Binding()
	form := views.SourcesPage(list)
	if choices.Has("tile") {
		form = views.NewSourcePage(page.NewSource{Feed: page.FeedOf(choices.Get("from")), Choices: choices})
	}
	settings, err := choices.Settings()
	if err != nil {
		return c.refuse(fault.Invalid.New("%s", err), form)
	}
	credentials, err := h.app.Intake.CreateSource(c.ctx(), c.actor, intake.NewSource{Name: list.Name, Binding: list.Binding, Reading: settings})
	if err != nil {
		return c.refuse(err, form)
	}
	sources, err := h.app.Intake.Sources(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	source := sources[slices.IndexFunc(sources, func(s setup.Source) bool { return s.Name == credentials.Name })]
	// A provider signs with a secret of its own, and has no use for the source's.
	if page.FeedOf(source.Format).Secret() != "" {
		return c.redirect(page.SourceURL(source), "")
	}
	return h.showCredentials(c, source, credentials)
}

func (h handlers) showCredentials(c call, source setup.Source, credentials intake.Credentials) error {
	return c.render(views.SourceCredentialsPage(page.SourceCredentials{
		Source: source, Endpoint: page.EndpointOf(source, h.app.PublicURL()), Token: credentials.Token, SigningSecret: credentials.SigningSecret,
		ProviderSecretRemoved: credentials.ProviderSecretRemoved,
	}))
}

func (h handlers) showSource(c call, source setup.Source) error {
	p, err := h.sourcePage(c, source)
	if err != nil {
		return err
	}
	return c.render(views.SourcePage(p))
}

func (h handlers) sourcePage(c call, source setup.Source) (p page.Source, err error) {
	const shownRejections = 3
	p = page.Source{Source: source, Endpoint: page.EndpointOf(source, h.app.PublicURL())}
	if p.Notes, err = h.app.Intake.SourceNotes(c.ctx(), c.actor); err == nil {
		p.Rejections, _, err = h.app.Intake.Rejections(c.ctx(), c.actor, source.Name, "", shownRejections)
	}
	return p, err
}

func (h handlers) rotateSource(c call, source setup.Source) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	credentials, err := h.app.Intake.RotateSource(c.ctx(), c.actor, source.Name, overlap)
	if err != nil {
		return err
	}
	return h.showCredentials(c, source, credentials)
}

// overlap is how long a secret that is being replaced goes on working.
func (c call) overlap() (time.Duration, error) {
	hours, err := strconv.ParseUint(c.FormValue("overlap_hours"), 10, 16)
	if err != nil {
		return 0, fault.Invalid.New("Choose from the list how long the old secret keeps working.")
	}
	return time.Duration(hours) * time.Hour, nil
}

func (h handlers) disableSource(c call, source setup.Source) error {
	disabled := c.FormValue("disabled") == "true"
	if err := h.app.Intake.ChangeSource(c.ctx(), c.actor, source.Name, intake.SourceChange{Disabled: &disabled}); err != nil {
		return err
	}
	if disabled {
		return c.redirect(page.SourceURL(source), "The source is disabled, and whatever it sends is refused.")
	}
	return c.redirect(page.SourceURL(source), "The source may send records again.")
}

func (h handlers) removeSource(c call, source setup.Source) error {
	if err := h.app.Intake.RemoveSource(c.ctx(), c.actor, source.Name); err != nil {
		return err
	}
	return c.redirect("/settings", "The source "+source.Name+" is removed.")
}
