package api

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/reconcile"
)

// name is the path's parameter. The router leaves it escaped exactly when the path has an unusual escape.
func (c call) name() string {
	if c.Request().URL.RawPath == "" {
		return c.Param("name")
	}
	name, _ := url.PathUnescape(c.Param("name")) // the server has already parsed this path
	return name
}

func (h handlers) listSources(c call) error {
	sources, err := h.app.Intake.Sources(c.ctx(), c.actor)
	return replyShortList(c, "sources", sources, err, func(s setup.Source) (string, any) { return s.Name, s })
}

func (h handlers) createSource(c call) error {
	var body struct {
		Name     string         `json:"name"`
		Side     reconcile.Side `json:"side"`
		Caller   string         `json:"caller"`
		Receiver string         `json:"receiver"`
		ingest.Mapping
		ProviderSecret string `json:"provider_secret"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	made, err := h.app.Intake.CreateSource(c.ctx(), c.actor, intake.NewSource{
		Name: body.Name, Binding: ingest.Binding{Side: body.Side, Caller: body.Caller, Receiver: body.Receiver},
		Reading: body.Mapping, ProviderSecret: body.ProviderSecret,
	})
	return c.answer(http.StatusCreated, made, err)
}

// A readingChange has the settings that a request gave.
type readingChange struct {
	Format    *string         `json:"format"`
	JQ        *string         `json:"jq"`
	Map       *ingest.Columns `json:"map"`
	MapValue  *ingest.Words   `json:"map_value"`
	Timezone  *string         `json:"timezone"`
	DateOrder *string         `json:"date_order"`
	Encoding  *string         `json:"encoding"`
	Escapes   *string         `json:"escapes"`
}

func (r readingChange) apply(s *ingest.Mapping) {
	replace(&s.Format, r.Format)
	replace(&s.JQ, r.JQ)
	replace(&s.Columns, r.Map)
	replace(&s.Words, r.MapValue)
	replace(&s.Timezone, r.Timezone)
	replace(&s.DateOrder, r.DateOrder)
	replace(&s.Encoding, r.Encoding)
	replace(&s.Escapes, r.Escapes)
}

func replace[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func (h handlers) changeSource(c call) error {
	var body struct {
		Disabled       *bool   `json:"disabled"`
		ProviderSecret *string `json:"provider_secret"`
		readingChange
	}
	if err := c.read(&body); err != nil {
		return err
	}
	change := intake.SourceChange{Disabled: body.Disabled, ProviderSecret: body.ProviderSecret}
	if body.readingChange != (readingChange{}) {
		change.Reading = body.apply
	}
	return c.done(h.app.Intake.ChangeSource(c.ctx(), c.actor, c.name(), change))
}

func (h handlers) readAgain(c call) error {
	sum, err := h.app.Intake.ReadAgain(c.ctx(), c.actor, c.name())
	return c.answer(http.StatusOK, sum, err)
}

func (h handlers) removeSource(c call) error {
	return c.done(h.app.Intake.RemoveSource(c.ctx(), c.actor, c.name()))
}

func (h handlers) sourceNotes(c call) error {
	notes, err := h.app.Intake.SourceNotes(c.ctx(), c.actor)
	notes = slices.DeleteFunc(notes, func(note setup.SourceNote) bool { return note.Source != c.name() })
	return c.answer(http.StatusOK, map[string]any{"notes": notes}, err)
}

func (c call) overlap() (time.Duration, error) {
	var body struct {
		Seconds int32 `json:"overlap_seconds"`
	}
	err := c.read(&body)
	return time.Duration(body.Seconds) * time.Second, err
}

func (h handlers) rotateSource(c call) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	made, err := h.app.Intake.RotateSource(c.ctx(), c.actor, c.name(), overlap)
	return c.answer(http.StatusOK, made, err)
}
