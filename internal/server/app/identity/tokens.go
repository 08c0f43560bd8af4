package identity

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/store"
)

// Tokens lists everyone's API tokens, without their text.
func (s *Service) Tokens(ctx context.Context, actor auth.Actor) ([]auth.Token, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.Tokens(ctx)
}

// CreateToken makes an API token that belongs to the actor, and returns its text this once.
// Without expiresAt it lasts until it is revoked, or lapses.
func (s *Service) CreateToken(ctx context.Context, actor auth.Actor, name string, role auth.Role, expiresAt *time.Time) (token auth.Token, text string, err error) {
	text = auth.NewToken("samekey_api")
	token = auth.Token{ID: uuid.NewString(), Name: strings.TrimSpace(name), Role: role, OwnerID: actor.PersonID, CreatedAt: s.core.Now(), ExpiresAt: expiresAt}
	err = s.managePeople(ctx, actor, func(tx *store.Tx) error {
		if err := checkNewToken(token); err != nil {
			return err
		}
		if err := tx.AddToken(ctx, text, token); err != nil {
			return err
		}
		if token, err = tx.Token(ctx, token.ID); err != nil {
			return err
		}
		return s.core.Audit(ctx, tx, actor, tokenEvent("token_created", token))
	})
	return token, text, err
}

// RevokeToken stops anyone's token for good.
func (s *Service) RevokeToken(ctx context.Context, actor auth.Actor, id string) (token auth.Token, err error) {
	err = s.managePeople(ctx, actor, func(tx *store.Tx) error {
		if token, err = tx.Token(ctx, id); err != nil || token.RevokedAt != nil {
			return err
		}
		token.RevokedAt = new(s.core.Now())
		if err := tx.RevokeToken(ctx, token.ID, *token.RevokedAt); err != nil {
			return err
		}
		return s.core.Audit(ctx, tx, actor, tokenEvent("token_revoked", token))
	})
	return token, err
}

func checkNewToken(token auth.Token) error {
	if err := fault.RequireWords("name", token.Name, auth.MaxNameLength); err != nil {
		return err
	}
	if token.Status(token.CreatedAt) == auth.Expired {
		return fault.Invalid.New("The token would already have expired. Give a time in the future.").With("field", "expires_at")
	}
	return token.Role.Check()
}

func tokenEvent(action string, token auth.Token) audit.Event {
	facts := map[string]string{"id": token.ID, "role": string(token.Role)}
	if token.ExpiresAt != nil {
		facts["expires_at"] = token.ExpiresAt.UTC().Format(time.RFC3339)
	}
	return audit.Event{Action: action, Target: token.Name, Facts: facts}
}
