package app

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
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/store"
)

const maxURLBytes = 2048

// Callers lists the callers that an admin has set up, and those with a waiting instruction.
func (a *App) Callers(ctx context.Context, actor auth.Actor) ([]setup.Caller, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return a.store.Callers(ctx)
}

// A SavedCaller is the answer to saving an endpoint.
type SavedCaller struct {
	// SigningSecret stays the same from one save to the next.
	SigningSecret string
	// Held counts the instructions that wait for an admin.
	Held int
}

// SetCaller says where a caller's instructions are posted, or with an empty URL that they are not.
// The endpoint is not given the instructions that waited while the caller had no channel, which its
// team may have carried out by hand: they are held until [App.ReleaseBacklog].
func (a *App) SetCaller(ctx context.Context, actor auth.Actor, name, webhookURL string) (saved SavedCaller, err error) {
	name, webhookURL = strings.TrimSpace(name), strings.TrimSpace(webhookURL)
	event := audit.Event{Action: "caller_set", Target: name, Facts: map[string]string{"host": delivery.Host(webhookURL)}}
	err = a.manage(ctx, actor, event, func(tx *store.Tx) error {
		if err := cmp.Or(fault.RequireText("name", name, ingest.MaxNameBytes), checkWebhookURL("webhook_url", webhookURL)); err != nil {
			return err
		}
		if webhookURL != "" {
			if err := tx.HoldBacklog(ctx, name); err != nil {
				return err
			}
		}
		sealed, err := tx.SaveCaller(ctx, name, webhookURL, a.sealingKey().Seal(auth.NewSigningSecret()), a.Now())
		if err != nil {
			return err
		}
		if saved.Held, err = tx.CountBacklog(ctx, name); err != nil {
			return err
		}
		saved.SigningSecret, err = a.sealingKey().Open(sealed)
		return err
	})
	return saved, err
}

// RemoveCaller forgets a caller's endpoint and signing secret.
func (a *App) RemoveCaller(ctx context.Context, actor auth.Actor, name string) error {
	return a.manage(ctx, actor, audit.Event{Action: "caller_removed", Target: name}, func(tx *store.Tx) error { return tx.RemoveCaller(ctx, name) })
}

func checkWebhookURL(field, address string) error {
	if address == "" {
		return nil
	}
	if err := delivery.CheckURL(address); err != nil {
		return fault.Invalid.New("The webhook URL %s.", err).With("field", field)
	}
	return fault.CheckText(field, address, maxURLBytes)
}

// RotateCaller gives a caller a new signing secret. Both sign during the overlap.
func (a *App) RotateCaller(ctx context.Context, actor auth.Actor, name string, overlap time.Duration) (string, error) {
	secret := auth.NewSigningSecret()
	event := audit.Event{Action: "caller_rotated", Target: name, Facts: map[string]string{}}
	return secret, a.rotate(ctx, actor, event, overlap, func(tx *store.Tx, oldUntil time.Time) error {
		return tx.RotateCaller(ctx, name, a.sealingKey().Seal(secret), oldUntil)
	})
}
