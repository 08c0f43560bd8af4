package intake

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// maxRuleBytes bounds a source's columns and words together, which each of its requests goes through.
const maxRuleBytes = 16 << 10

// A SourceChange leaves as it is whatever it does not set.
type SourceChange struct {
	Disabled *bool
	// Reading edits the settings in force.
	Reading func(*ingest.Mapping)
	// ProviderSecret is removed when it is empty. It outlasts a change of format, and works again after a change back.
	ProviderSecret *string
}

// ChangeSource changes how a source's later requests are checked and read. Stored records stay as they are.
func (s *Service) ChangeSource(ctx context.Context, actor auth.Actor, name string, change SourceChange) error {
	event := audit.Event{Action: "source_changed", Target: name, Facts: map[string]string{}}
	return s.core.Manage(ctx, actor, event, func(tx *store.Tx) error {
		keys, err := tx.LockSource(ctx, name)
		if err != nil {
			return err
		}
		if change.Reading != nil {
			past := store.PastReading{Mapping: keys.Reading.Mapping, Until: s.core.Now()}
			if err := tx.NoteReading(ctx, keys.ID, past); err != nil {
				return err
			}
		}
		if err := s.applyChange(&keys, change, event.Facts); err != nil {
			return err
		}
		return tx.ChangeSource(ctx, keys)
	})
}

// applyChange checks a change, and adds to facts what the audit log should say of it.
func (s *Service) applyChange(keys *store.SourceKeys, change SourceChange, facts map[string]string) error {
	if change.Disabled != nil {
		keys.Disabled, facts["disabled"] = *change.Disabled, strconv.FormatBool(*change.Disabled)
	}
	if change.Reading != nil {
		change.Reading(&keys.Reading.Mapping)
		if err := checkReading(keys.Reading.Mapping, keys.Side); err != nil {
			return err
		}
		describeReading(keys.Reading.Mapping, facts)
	}
	if change.ProviderSecret == nil {
		return nil
	}
	secret := strings.TrimSpace(*change.ProviderSecret)
	if keys.ProviderSecret, facts["provider_secret"] = nil, "removed"; secret != "" {
		keys.ProviderSecret, facts["provider_secret"] = s.core.SealingKey().Seal(secret), "set"
		keys.ProviderFormat = keys.Reading.Format
		return checkProviderSecret(keys.Reading.Format, secret)
	}
	return nil
}

func checkReading(settings ingest.Mapping, side reconcile.Side) error {
	err := settings.Check(providers.Feeds)
	if doubt, ok := errors.AsType[*ingest.MappingError](err); ok {
		return fault.Invalid.New("%s", doubt).With("field", cmp.Or(doubt.Field, "map"))
	}
	format, _ := providers.Feeds.Named(settings.Format)
	if format.FileOnly {
		return fault.Invalid.New("No source takes %s. Upload or import the file.", format.Format).With("field", "format")
	}
	if format.Signature != nil && side == reconcile.SideCaller {
		return fault.Invalid.New("A provider's events are the receiver's side, and this source may report only the caller's.").With("field", "side")
	}
	return cmp.Or(err, fault.CheckText("jq", settings.JQ, feeds.MaxProgramBytes),
		fault.CheckText("map", strings.Join(append(settings.Columns.Rules(), settings.Words.Rules()...), "\n"), maxRuleBytes))
}

func checkProviderSecret(formatName, secret string) error {
	switch format, _ := providers.Feeds.Named(formatName); {
	case format.Signature == nil:
		return fault.Invalid.New("Only a provider's format takes a provider's secret. This source shows its token.").With("field", "provider_secret")
	case len(secret) > ingest.MaxNameBytes || !format.Signature.Fits(secret):
		return fault.Invalid.New("That is not the provider's %s, which %s.", format.Signature.Secret, format.Signature.Shape).With("field", "provider_secret")
	}
	return nil
}

func describeReading(s ingest.Mapping, facts map[string]string) {
	facts["format"] = cmp.Or(s.Format, "records")
	if s.JQ != "" {
		facts["jq_sha256"] = fmt.Sprintf("%x", sha256.Sum256([]byte(s.JQ)))
	}
	for name, value := range map[string]string{
		"map": strings.Join(s.Columns.Rules(), ", "), "map_value": strings.Join(s.Words.Rules(), ", "),
		"timezone": s.Timezone, "date_order": s.DateOrder, "encoding": s.Encoding, "escapes": s.Escapes,
	} {
		if value != "" {
			facts[name] = value
		}
	}
}

// PreviewSample shows what a source would make of a sample under other settings. It stores nothing.
func (s *Service) PreviewSample(ctx context.Context, actor auth.Actor, to ingest.Binding, m ingest.Mapping, sample string) (preview.Preview, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return preview.Preview{}, err
	}
	if err := m.Check(providers.Feeds); err != nil {
		return preview.Preview{}, &core.FileError{Cause: err}
	}
	options, err := s.ReadingOptions(ctx, to)
	if err != nil {
		return preview.Preview{}, err
	}
	return tryReading("", sample, inUTF8(m), options)
}

func tryReading(name, content string, m ingest.Mapping, options ingest.Options) (p preview.Preview, err error) {
	file, err := ingest.OpenUpload(strings.NewReader(content), name, m, options)
	if err == nil {
		p, err = preview.Try(file, options)
	}
	if err != nil {
		return p, &core.FileError{Cause: err}
	}
	return p, nil
}
