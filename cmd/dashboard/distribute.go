package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/store"
)

type distributeCommand struct{ installationFlags }

func (*distributeCommand) Help() string {
	return `It spreads the tables records and links over the workers, and prints what each holds. Servers may keep running, but
senders wait or get 503 while a table is copied. Their database user must be allowed to run
recover_prepared_transactions. Upgrades go on as before.

On a cluster, batches of arriving records take turns, and wait for a void or an erasure that is under way.`
}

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
