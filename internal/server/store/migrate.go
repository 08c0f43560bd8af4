package store

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"

	"github.com/samekey/samekey/migrations"
)

// The first halves of advisory lock keys.
const (
	lockMigration = 0x534b_0000 + iota
	lockReceiver
	lockConfiguration
	lockProblems
	lockScorecard
)

func migrate(ctx context.Context, url string) error {
	return withSchemaLock(ctx, url, func(db *sqlx.DB) error { return migrateSchema(ctx, db) })
}

// withSchemaLock lets one process at a time change the schema, on connections that may be silent for hours.
func withSchemaLock(ctx context.Context, url string, change func(*sqlx.DB) error) error {
	db, err := connect(url, migrationSilenceLimit)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()

	// The lock lives in a transaction that is held open, because PgBouncer keeps no session.
	turn, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", explainRefusal(err))
	}
	defer func() { _ = turn.Rollback() }()
	if err := awaitTurn(ctx, turn, lockMigration); err != nil {
		return fmt.Errorf("wait for another server's migration: %w", err)
	}
	return change(db)
}

// awaitTurn polls: a blocked statement would hold a snapshot that a concurrent index build waits for,
// and its silent connection would be given up.
func awaitTurn(ctx context.Context, turn sqlx.QueryerContext, lock int) error {
	for {
		var ours bool
		if err := sqlx.GetContext(ctx, turn, &ours, `SELECT pg_try_advisory_xact_lock($1, 0)`, lock); err != nil || ours {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func migrateSchema(ctx context.Context, db *sqlx.DB) error {
	files, err := migrationFiles(ctx, db)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db.DB, files)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if stored > known {
		return fmt.Errorf("the database has schema version %d, and this build knows only up to %d: run a newer Samekey", stored, known)
	}
	if stored < known {
		// A migration may read records, and must overlook none.
		if err := (Queries{db: db, aside: db}).spread().awaitWorkers(ctx); err != nil {
			return fmt.Errorf("migrate the database: %w", err)
		}
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// migrationFiles installs pg_trgm if need be, and returns the migrations with its schema written
// in. Hosted services keep it off the search path, which cannot be changed through PgBouncer.
func migrationFiles(ctx context.Context, db *sqlx.DB) (fs.FS, error) {
	// A database that has it is not written to, so that a read-only one still opens.
	const install = `DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_trgm') THEN CREATE EXTENSION pg_trgm; END IF; END $$`
	if _, err := db.ExecContext(ctx, install); err != nil {
		return nil, fmt.Errorf("search needs the extension pg_trgm, which could not be installed: %w. "+
			`Have the database's owner run "CREATE EXTENSION pg_trgm" in it; some systems first need the package postgresql-contrib`, err)
	}
	var schema struct {
		Name   string
		Usable bool
	}
	err := db.GetContext(ctx, &schema, `
		SELECT extnamespace::regnamespace::text AS name, has_schema_privilege(extnamespace, 'USAGE') AS usable
		FROM pg_extension WHERE extname = 'pg_trgm'`)
	if err != nil {
		return nil, err
	}
	if !schema.Usable {
		return nil, fmt.Errorf(`the extension pg_trgm is in a schema that this user may not use: `+
			`have its owner run "GRANT USAGE ON SCHEMA %s" for this user`, schema.Name)
	}
	adapt := strings.NewReplacer(
		"gin_trgm_ops", schema.Name+".gin_trgm_ops",
		// The extension is there by now, and Citus refuses this to all but its owner.
		"CREATE EXTENSION IF NOT EXISTS pg_trgm;", "",
		// Otherwise Citus creates no function once the transaction has read a spread table. PostgreSQL ignores it.
		"-- +goose Up\n", "-- +goose Up\nSET LOCAL citus.multi_shard_modify_mode = sequential;\n")
	names, err := fs.Glob(migrations.Files, "*.sql")
	files := fstest.MapFS{}
	for _, name := range names {
		text, err := fs.ReadFile(migrations.Files, name)
		if err != nil {
			return nil, err
		}
		files[name] = &fstest.MapFile{Data: []byte(adapt.Replace(string(text)))}
	}
	return files, err
}
