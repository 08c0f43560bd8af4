// Package migrations embeds the schema. Migrations only go forward, and a released one is never edited.
package migrations

import "embed"

// Files holds the SQL, applied in the order of its names.
//
//go:embed *.sql
var Files embed.FS
