package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/store"
)

type rotateSecretCommand struct {
	installationFlags

	NewSecretKey string `placeholder:"TEXT" help:"The new master secret, where the old one is given as --secret-key. Give it by its variable."`
}

func (*rotateSecretCommand) Help() string {
	return `It replaces secret.key in the data folder. Where the secret is a variable, give the new one as SAMEKEY_NEW_SECRET_KEY.
If it is interrupted, run it again. Waiting uploads are dropped, and earlier backups need the earlier secret.

The log gets a new public key, and an entry secret_rotated with both. Earlier bundles verify with the earlier key. To
check a new bundle against an earlier checkpoint, give verify that key as --checkpoint-key.

The keys for redaction, indexes, erasure and new idempotency keys stay, since stored digests cannot be made again. The
database keeps them encrypted under the new secret.`
}

func (c *rotateSecretCommand) Run(ctx context.Context) error {
	switch {
	case c.SecretKey == "" && c.NewSecretKey == "":
		return c.rotateFile(ctx)
	case c.SecretKey == "" || c.NewSecretKey == "":
		return errors.New("set both SAMEKEY_SECRET_KEY and SAMEKEY_NEW_SECRET_KEY, or neither to replace the data folder's secret")
	}
	err := c.rotate(ctx, func() (secret.Master, error) { return secret.New(c.NewSecretKey) })
	if err == nil {
		fmt.Println("Start every server with the new secret as SAMEKEY_SECRET_KEY.")
	}
	return err
}

// rotateFile has the new secret on disk before the database hears of it. If it is stopped between
// the two, running it again puts that file in place.
func (c *rotateSecretCommand) rotateFile(ctx context.Context) error {
	next := func() (secret.Master, error) { return secret.NextInFolder(c.DataDir) }
	err := c.rotate(ctx, next)
	if wrong, ok := errors.AsType[*store.WrongSecretError](err); ok && secret.IsNextInFolder(c.DataDir, wrong.Wanted) {
		fmt.Println("The database has the new secret already, from a rotation that was interrupted.")
	} else if err != nil {
		return err
	}
	if err := secret.PromoteNext(c.DataDir); err != nil {
		return err
	}
	fmt.Printf("The new secret is in %s. Back it up, and start the server.\n", filepath.Join(c.DataDir, secret.FileName))
	return nil
}

func (c *rotateSecretCommand) rotate(ctx context.Context, replacement func() (secret.Master, error)) error {
	return c.withExisting(ctx, func(application *app.App) error {
		next, err := replacement()
		if err != nil {
			return err
		}
		before, after, err := application.Settings.RotateSecret(ctx, auth.CommandLine, next)
		if err == nil {
			fmt.Printf("The master secret is replaced.\nKey for earlier bundles  %s\nKey from now on          %s\n", before, after)
		}
		return err
	})
}
