// Package intake takes records in from their sources.
package intake

import (
	"context"
	"crypto/subtle"
	"errors"
	"slices"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/privacy"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

type Service struct {
	core     *core.Core
	store    *store.Store
	redactor *privacy.Redactor
	eraser   *privacy.Eraser
	recent   *recent
}

func New(c *core.Core, redactor *privacy.Redactor, eraser *privacy.Eraser) *Service {
	return &Service{c, c.Store, redactor, eraser, &recent{bySource: map[int32]*remembered{}}}
}

// A Sender is a source, with what proves that a request comes from it.
type Sender struct {
	ID      int32
	Binding ingest.Binding
	Mapping ingest.Mapping
	// Disabled is for the admin's page alone. Such a source has no credentials.
	Disabled bool
	// Provider is set where the format has a signature of its own, made with ProviderSecret.
	Provider       *feeds.Signature
	ProviderSecret string
	// Secrets are the signing secrets in force.
	Secrets     []string
	tokenHashes [][]byte
	name        string
	// past are the mappings that it had before.
	past []store.PastReading
}

// Owns reports whether a token is one of the source's.
func (s Sender) Owns(token string) bool {
	hash, owned := auth.HashToken(token), 0
	for _, known := range s.tokenHashes {
		owned |= subtle.ConstantTimeCompare(hash, known)
	}
	return owned == 1
}

// CannotSkip reports whether the sender is another's program, as that of every format is. Such a one
// reads no answer, and takes any refusal for an outage: it sends the item again for ever, or halts.
func (s Sender) CannotSkip() bool { return s.Mapping.Format != "" }

// SpeaksForCaller is false of a receiver's own reporter, even one that only ever hears from one caller.
func (s Sender) SpeaksForCaller() bool {
	return s.Binding.Caller != "" && s.Binding.Side != reconcile.SideReceiver
}

// Sender finds a source by name. An unknown or disabled one has no credentials, so that it cannot
// be told from a wrong token.
func (s *Service) Sender(ctx context.Context, name string) (Sender, error) {
	if !core.PlainName.MatchString(name) {
		return Sender{}, nil
	}
	keys, err := s.store.SourceKeys(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return Sender{}, nil
	} else if err != nil {
		return Sender{}, err
	}
	sender := Sender{ID: keys.ID, Binding: keys.Binding(), Disabled: keys.Disabled, name: name}
	if sender.Disabled {
		return sender, nil
	}
	sender.Mapping = keys.Reading.Mapping
	if err := sender.Mapping.Check(providers.Feeds); err != nil {
		return Sender{}, err
	}
	if sender.past, err = s.store.OtherReadings(ctx, keys.ID, sender.Mapping); err != nil {
		return Sender{}, err
	}
	format, _ := providers.Feeds.Named(sender.Mapping.Format)
	if sender.Provider = format.Signature; keys.ProviderSecret != nil && keys.ProviderFormat == format.Format {
		if sender.ProviderSecret, err = s.core.SealingKey().Open(keys.ProviderSecret); err != nil {
			return Sender{}, err
		}
	}
	sender.tokenHashes = [][]byte{keys.TokenHash}
	sealed := [][]byte{keys.SigningSecret}
	replaced, err := s.store.ReplacedSecrets(ctx, store.Owner{Source: keys.ID}, s.core.Now())
	if err != nil {
		return Sender{}, err
	}
	for _, old := range replaced {
		sender.tokenHashes, sealed = append(sender.tokenHashes, old.TokenHash), append(sealed, old.SigningSecret)
	}
	sender.Secrets, err = s.core.Unseal(sealed...)
	return sender, err
}

// ReadingOptions says how to read records that are to be stored here.
func (s *Service) ReadingOptions(ctx context.Context, binding ingest.Binding) (ingest.Options, error) {
	current, err := s.core.Configured(ctx)
	return ingest.Options{
		Config: current.File.Engine, Feeds: providers.Feeds, Now: s.core.Now(), Binding: binding,
		RedactionKey: s.core.RedactionKey, RedactAdded: current.RedactAdded(),
	}, err
}

// Receive commits records, each from its source, and says of each whether it was there already.
func (s *Service) Receive(ctx context.Context, records []reconcile.Record, sources []int32) (duplicate []bool, err error) {
	return s.Add(ctx, store.Arrivals{Records: records, Sources: sources})
}

// Add commits records, less what is erased or redacted, and says of each whether it was there already.
func (s *Service) Add(ctx context.Context, arrivals store.Arrivals) (duplicate []bool, err error) {
	current, err := s.core.Configured(ctx)
	if err != nil {
		return nil, err
	}
	var stragglers []store.Straggler
	for given := arrivals.Records; ; {
		s.recent.forgetIfErased(current.Erasures)
		// Erasing seals a record with its digest, which a further try may have to change.
		if current.Erasures > 0 {
			arrivals.Records = slices.Clone(given)
		}
		unsure, err := s.redactor.AsStored(ctx, current, arrivals.Records)
		if err != nil {
			return nil, err
		}
		_, more, err := s.eraser.WithoutErased(ctx, current, arrivals.Records)
		if err != nil {
			return nil, err
		}
		stragglers = append(stragglers, more...)
		arrivals.Config, arrivals.ConfigVersion, arrivals.Erasures = current.File.Engine, current.Version, new(current.Erasures)
		duplicate, err = s.redactor.AddUnlessAliased(ctx, current, arrivals, unsure, stragglers)
		if !store.IsBehindErasure(err) && !errors.Is(err, privacy.ErrNewAlias) {
			copy(given, arrivals.Records)
			if err != nil {
				return nil, err
			}
			return duplicate, nil
		}
		if current, err = s.core.ReadConfiguration(ctx, s.store.Queries); err != nil {
			return nil, err
		}
	}
}
