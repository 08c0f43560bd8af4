package intake

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// Credentials are shown once, when they are made.
type Credentials struct {
	Name          string `json:"name"`
	Token         string `json:"token"`
	SigningSecret string `json:"signing_secret"`
	// ProviderSecretRemoved says that the provider's requests are refused until it is given a new secret.
	ProviderSecretRemoved bool `json:"provider_secret_removed,omitzero"`
}

func (s *Service) newCredentials(name string) (Credentials, store.SourceKeys) {
	made := Credentials{Name: name, Token: auth.NewToken("samekey_src"), SigningSecret: auth.NewSigningSecret()}
	return made, store.SourceKeys{TokenHash: auth.HashToken(made.Token), SigningSecret: s.core.SealingKey().Seal(made.SigningSecret)}
}

func (s *Service) Sources(ctx context.Context, actor auth.Actor) ([]setup.Source, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	sources, err := s.store.Sources(ctx)
	if err != nil {
		return nil, err
	}
	ends, err := s.store.OldSecretsEnd(ctx, s.core.Now())
	if err != nil {
		return nil, err
	}
	counts, err := s.store.CountRejections(ctx)
	for i := range sources {
		source := &sources[i]
		source.OldSecretsEnd = ends[store.Owner{Source: source.ID}]
		if at := slices.IndexFunc(counts, func(r setup.Rejected) bool { return r.SourceID == source.ID }); at >= 0 {
			source.Rejected = counts[at]
		}
	}
	return sources, err
}

// A NewSource needs only a name.
type NewSource struct {
	Name           string
	Binding        ingest.Binding
	Reading        ingest.Mapping
	ProviderSecret string
}

// CreateSource makes a source that may speak for what it is bound to.
func (s *Service) CreateSource(ctx context.Context, actor auth.Actor, source NewSource) (Credentials, error) {
	made, keys := s.newCredentials(strings.TrimSpace(source.Name))
	to, change := source.Binding, SourceChange{Reading: func(s *ingest.Mapping) { *s = source.Reading }}
	if source.ProviderSecret != "" {
		change.ProviderSecret = &source.ProviderSecret
	}
	keys.Side, keys.Caller, keys.Receiver = to.Side, strings.TrimSpace(to.Caller), strings.ToLower(strings.TrimSpace(to.Receiver))
	facts := map[string]string{"side": string(keys.Side), "caller": keys.Caller, "receiver": keys.Receiver}
	err := s.core.Manage(ctx, actor, audit.Event{Action: "source_created", Target: made.Name, Facts: facts}, func(tx *store.Tx) error {
		if err := cmp.Or(checkSource(made.Name, keys), s.applyChange(&keys, change, facts)); err != nil {
			return err
		}
		return tx.AddSource(ctx, made.Name, keys, s.core.Now())
	})
	if store.IsDuplicate(err) {
		err = fault.AlreadyExists.New("There is already a source named %s.", made.Name).With("field", "name")
	}
	return made, err
}

func checkSource(name string, keys store.SourceKeys) error {
	if keys.Side != "" && keys.Side != reconcile.SideCaller && keys.Side != reconcile.SideReceiver {
		return fault.Invalid.New("The side must be caller or receiver, or left out.").With("field", "side")
	}
	return cmp.Or(core.CheckName(name), fault.CheckText("caller", keys.Caller, ingest.MaxNameBytes), fault.CheckText("receiver", keys.Receiver, ingest.MaxNameBytes))
}

// RotateSource gives a source new credentials. The old ones work too during the overlap. No overlap
// means a leak, so nothing that let a request in works any more: the provider's secret goes as well.
func (s *Service) RotateSource(ctx context.Context, actor auth.Actor, name string, overlap time.Duration) (Credentials, error) {
	made, fresh := s.newCredentials(name)
	event := audit.Event{Action: "source_rotated", Target: name, Facts: map[string]string{}}
	err := s.core.Rotate(ctx, actor, event, overlap, func(tx *store.Tx) (old store.ReplacedSecret, err error) {
		keys, err := tx.LockSource(ctx, name)
		if err != nil {
			return old, err
		}
		old.Source, old.TokenHash, old.SigningSecret = keys.ID, keys.TokenHash, keys.SigningSecret
		keys.TokenHash, keys.SigningSecret = fresh.TokenHash, fresh.SigningSecret
		if overlap == 0 && keys.ProviderSecret != nil {
			keys.ProviderSecret, event.Facts["provider_secret"] = nil, "removed"
			made.ProviderSecretRemoved = keys.ProviderFormat == keys.Reading.Format
		}
		return old, tx.ChangeSource(ctx, keys)
	})
	return made, err
}

// RemoveSource ends a source's credentials and frees its name. Its records go on counting. Its rejected
// records stay for their time, and pass to a new source of that name.
func (s *Service) RemoveSource(ctx context.Context, actor auth.Actor, name string) error {
	return s.core.Manage(ctx, actor, audit.Event{Action: "source_removed", Target: name}, func(tx *store.Tx) error {
		keys, err := tx.LockSource(ctx, name)
		if err != nil {
			return err
		}
		past := store.PastReading{Mapping: keys.Reading.Mapping, Until: s.core.Now()}
		if err := tx.NoteReading(ctx, keys.ID, past); err != nil {
			return err
		}
		return tx.RemoveSource(ctx, keys.ID)
	})
}
