package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/store"
)

type distributeCommand struct{ installationFlags }

func (c *distributeCommand) Run(ctx context.Context) error {
	if c.DatabaseURL == "" {
		return errors.New("give --database-url, the address of a Citus coordinator; the private PostgreSQL has no workers")
	}
	// Opening the installation checks its secret, and finishes any upgrade.
	return c.withExisting(ctx, func(*app.App) error {
		if err := store.Distribute(ctx, c.DatabaseURL); err != nil {
			return err
		}
		shares, err := store.Shares(ctx, c.DatabaseURL)
		for _, share := range shares {
			fmt.Printf("%s has %d %s in %d shards.\n", share.Worker, share.Rows, share.Table, share.Shards)
		}
		return err
	})
}
