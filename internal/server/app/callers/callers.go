// Package callers gets instructions to the callers that must obey them.
package callers

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/desk"
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core  *core.Core
	store *store.Store
	desk  *desk.Service
}

func New(c *core.Core, desk *desk.Service) *Service { return &Service{c, c.Store, desk} }

// Callers lists the callers that an admin has set up, and those with a waiting instruction.
func (s *Service) Callers(ctx context.Context, actor auth.Actor) ([]setup.Caller, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	callers, err := s.store.Callers(ctx)
	if err != nil {
		return nil, err
	}
	ends, err := s.store.OldSecretsEnd(ctx, s.core.Now())
	for i := range callers {
		callers[i].OldSecretsEnd = ends[store.Owner{Caller: callers[i].Name}]
	}
	return callers, err
}

// Names lists the callers that cases and sources name, whether or not they are set up.
func (s *Service) Names(ctx context.Context, actor auth.Actor) ([]string, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.CallerNames(ctx)
}

type SavedCaller struct {
	// SigningSecret stays the same from one save to the next.
	SigningSecret string
	// Held counts the instructions that wait for an admin.
	Held int
}

// SetCaller says where a caller's instructions are posted, or with an empty URL that they are not.
// The endpoint is not given the instructions that waited while the caller had no channel, which its
// team may have carried out by hand: they are held until [Service.ReleaseBacklog].
func (s *Service) SetCaller(ctx context.Context, actor auth.Actor, name, webhookURL string) (saved SavedCaller, err error) {
	name, webhookURL = strings.TrimSpace(name), strings.TrimSpace(webhookURL)
	event := audit.Event{Action: "caller_set", Target: name, Facts: map[string]string{"host": delivery.Host(webhookURL)}}
	err = s.core.Manage(ctx, actor, event, func(tx *store.Tx) error {
		if err := cmp.Or(fault.RequireText("name", name, ingest.MaxNameBytes), core.CheckWebhookURL("webhook_url", webhookURL)); err != nil {
			return err
		}
		if webhookURL != "" {
			if err := tx.HoldBacklog(ctx, name); err != nil {
				return err
			}
		}
		sealed, err := tx.SaveCaller(ctx, name, webhookURL, s.core.SealingKey().Seal(auth.NewSigningSecret()), s.core.Now())
		if err != nil {
			return err
		}
		if saved.Held, err = tx.CountBacklog(ctx, name); err != nil {
			return err
		}
		saved.SigningSecret, err = s.core.SealingKey().Open(sealed)
		return err
	})
	return saved, err
}

// RemoveCaller forgets a caller's endpoint and signing secret.
func (s *Service) RemoveCaller(ctx context.Context, actor auth.Actor, name string) error {
	return s.core.Manage(ctx, actor, audit.Event{Action: "caller_removed", Target: name}, func(tx *store.Tx) error { return tx.RemoveCaller(ctx, name) })
}

// RotateCaller gives a caller a new signing secret. Both sign during the overlap.
func (s *Service) RotateCaller(ctx context.Context, actor auth.Actor, name string, overlap time.Duration) (string, error) {
	secret := auth.NewSigningSecret()
	event := audit.Event{Action: "caller_rotated", Target: name, Facts: map[string]string{}}
	return secret, s.core.Rotate(ctx, actor, event, overlap, func(tx *store.Tx) (store.ReplacedSecret, error) {
		old, err := tx.RotateCaller(ctx, name, s.core.SealingKey().Seal(secret))
		return store.ReplacedSecret{Owner: store.Owner{Caller: name}, SigningSecret: old}, err
	})
}
