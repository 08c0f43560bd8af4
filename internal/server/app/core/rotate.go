package core

import (
	"context"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/store"
)

const (
	// maxOverlap is the longest that old credentials may keep working after a rotation.
	maxOverlap = 30 * 24 * time.Hour
	// maxReplaced keeps a header with a signature for each secret well within what servers take.
	maxReplaced = 50
)

// Rotate has replace store new credentials, and lets those that it returns work for the overlap. The ones
// that earlier rotations replaced keep the time that they were promised. No overlap means a leak, and ends them all.
func (c *Core) Rotate(
	ctx context.Context, actor auth.Actor, event audit.Event, overlap time.Duration,
	replace func(*store.Tx) (store.ReplacedSecret, error),
) error {
	event.Facts["overlap"] = overlap.String()
	return c.Manage(ctx, actor, event, func(tx *store.Tx) error {
		if overlap < 0 || overlap > maxOverlap {
			return fault.Invalid.New("The overlap must be between nothing and 30 days.").With("field", "overlap")
		}
		old, err := replace(tx)
		if err != nil {
			return err
		}
		now, leaked := c.Now(), overlap == 0
		earlier, err := tx.ReplacedSecrets(ctx, old.Owner, now)
		if err != nil {
			return err
		} else if len(earlier) >= maxReplaced && !leaked {
			return fault.Invalid.New("%d old secrets still work. Wait for one to end, or end them all with no overlap.",
				len(earlier)).With("field", "overlap")
		}
		old.ValidUntil = now.Add(overlap)
		return tx.KeepReplacedSecret(ctx, old, now, leaked)
	})
}
