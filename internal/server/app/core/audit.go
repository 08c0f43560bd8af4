package core

import (
	"context"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/store"
)

// Manage runs an admin's change, and logs it.
func (c *Core) Manage(ctx context.Context, actor auth.Actor, event audit.Event, change func(*store.Tx) error) error {
	if err := actor.Require(auth.Manage); err != nil {
		return err
	}
	return c.Store.Atomically(ctx, func(tx *store.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return c.Audit(ctx, tx, actor, event)
	})
}

// Audit adds events to the log. Other writers of the log then wait until tx ends, so it comes last.
func (c *Core) Audit(ctx context.Context, tx *store.Tx, actor auth.Actor, events ...audit.Event) error {
	return c.AuditSignedBy(ctx, tx, c.AuditKeys, actor, events...)
}

// AuditSignedBy extends the log that this server's keys signed, and signs the result with the given ones.
func (c *Core) AuditSignedBy(ctx context.Context, tx *store.Tx, keys audit.Keys, actor auth.Actor, events ...audit.Event) error {
	stored, err := tx.LockLog(ctx)
	if err != nil {
		return err
	}
	head, err := c.AuditKeys.Head(stored)
	if err != nil {
		return err
	}
	edge, err := tx.LeavesAt(ctx, head.Edge())
	if err != nil {
		return err
	}
	entries := make([]audit.Entry, len(events))
	for i, event := range events {
		entries[i] = keys.Entry(actor, c.Now(), event)
	}
	leaves, next, err := keys.Append(head, edge, entries)
	if err != nil {
		return err
	}
	return tx.AppendLeaves(ctx, entries, leaves, next)
}

func (c *Core) LogHead(ctx context.Context, q store.Queries) (audit.Checkpoint, error) {
	stored, err := q.LogHead(ctx)
	if err != nil {
		return audit.Checkpoint{}, err
	}
	return c.AuditKeys.Head(stored)
}
