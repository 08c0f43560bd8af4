package web

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func (h handlers) showReading(c call, source setup.Source) error {
	p := page.SourceReading{Source: source, Choices: page.ChoicesOf(source.Mapping)}
	if id, err := strconv.ParseInt(c.QueryParam("rejection"), 10, 64); err == nil {
		rejection, err := h.app.Intake.Rejection(c.ctx(), c.actor, source.Name, id)
		if err != nil {
			return err
		}
		p.Choices.Set("sample", string(rejection.Record))
	}
	return h.drawReading(c, p)
}

func (h handlers) previewReading(c call, source setup.Source) error {
	return h.drawReading(c, page.SourceReading{Source: source, Choices: c.choices()})
}

func (h handlers) drawReading(c call, p page.SourceReading) error {
	if err := h.tryReading(c, &p); err != nil {
		return err
	}
	if p.Preview != nil && p.Preview.Doubt != "" && c.Request().Method == http.MethodPost {
		return c.draw(http.StatusUnprocessableEntity, c.frame(), views.SourceReadingPage(p))
	}
	return c.render(views.SourceReadingPage(p))
}

// tryReading fills in the settings that the form would save, and what they would do.
func (h handlers) tryReading(c call, p *page.SourceReading) (err error) {
	var tried preview.Preview
	sample := p.Choices.Get("sample")
	if p.Settings, p.Mistake = p.Choices.Settings(); p.Mistake == nil {
		p.Mistake = p.Settings.Check(providers.Feeds)
	}
	if err = p.Mistake; err == nil {
		tried, err = h.app.Intake.PreviewSample(c.ctx(), c.actor, p.Source.Binding(), p.Settings, sample)
	}
	// Without any setting the webhook knows no other spellings, so those that the preview shows are saved.
	if err == nil && p.Settings.IsZero() {
		p.Settings.Columns = tried.Spelled()
	}
	shown, err := previewOf(tried, err, page.SourceControls)
	if err != nil {
		return err
	}
	if shown.Doubt != "" || strings.TrimSpace(sample) != "" {
		p.Preview = &shown
	}
	if p.Changes() {
		p.Harm, err = h.app.Intake.HarmOf(c.ctx(), c.actor, p.Source, p.Settings, sample)
	}
	return err
}

func (c call) choices() page.Choices { return page.Choices{Values: c.Request().Form} }

// previewOf makes a fault of the data or of the choices part of the preview. Any other it returns.
func previewOf(tried preview.Preview, err error, controls page.Controls) (page.Preview, error) {
	shown := page.Preview{Preview: tried, Controls: controls}
	_, inFile := errors.AsType[*core.FileError](err)
	if _, inChoices := errors.AsType[*ingest.MappingError](err); inFile || inChoices {
		return shown.Doubting(err), nil
	}
	return shown, err
}

// saveReading takes settings that may harm what is read now only with a tick for those very settings.
func (h handlers) saveReading(c call, source setup.Source) error {
	p := page.SourceReading{Source: source, Choices: c.choices()}
	if err := h.tryReading(c, &p); err != nil {
		return err
	}
	var err error
	switch {
	case p.Mistake != nil:
		err = fault.Invalid.New("Nothing was saved, since the settings have a mistake.")
	case len(p.Warnings()) > 0 && c.FormValue("anyway") != p.Digest():
		err = fault.Invalid.New("Nothing was saved. Read the warning, and tick “Save it all the same” if you mean it.")
	default:
		change := intake.SourceChange{Reading: func(m *ingest.Mapping) { *m = p.Settings }}
		err = h.app.Intake.ChangeSource(c.ctx(), c.actor, source.Name, change)
	}
	if err != nil {
		return c.refuse(err, views.SourceReadingPage(p))
	}
	return c.redirect(page.SourceURL(source), "Saved. What arrives from now on is read this way.")
}

func (h handlers) readAgain(c call, source setup.Source) error {
	sum, err := h.app.Intake.ReadAgain(c.ctx(), c.actor, source.Name)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("Read again: %s stored, %s already here, %s skipped, and %s still rejected.",
		page.Count(sum.Accepted, "record"), page.Number(sum.Duplicates), page.Number(sum.Skipped), page.Number(sum.Rejected))
	if sum.NotKept > 0 {
		message += " " + page.NotKept(sum.NotKept)
	}
	if sum.Rejected > 0 || sum.NotKept > 0 {
		return c.warn(page.SourceURL(source), message)
	}
	return c.redirect(page.SourceURL(source), message)
}

func (h handlers) setProviderSecret(c call, source setup.Source) error {
	secret := c.typed("provider_secret")
	err := fault.RequireText("secret", secret, ingest.MaxNameBytes)
	if err == nil {
		err = h.app.Intake.ChangeSource(c.ctx(), c.actor, source.Name, intake.SourceChange{ProviderSecret: &secret})
	}
	if err == nil {
		return c.redirect(page.SourceURL(source), "Saved. Requests that are signed with it are taken from now on.")
	}
	p, failed := h.sourcePage(c, source)
	if failed != nil {
		return failed
	}
	return c.refuse(err, views.SourcePage(p))
}
