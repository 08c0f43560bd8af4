package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/internal/tools/follow"
)

type followCommand struct {
	Database    string `required:"" placeholder:"URL" help:"Your PostgreSQL, which is only read."`
	Query       string `required:"" placeholder:"SQL" help:"A SELECT that gives one row for each request, such as 'SELECT * FROM outbox'."`
	Cursor      string `required:"" placeholder:"COLUMN" help:"The column that rises at each write of a row, such as updated_at."`
	ReportURL   string `name:"report-url" required:"" placeholder:"URL" help:"The source to report to, such as https://samekey.example/ingest/orders."`
	ReportToken string `required:"" placeholder:"TOKEN" help:"That source's token."`

	DataDir string        `default:"samekey-follow" placeholder:"DIR" help:"The folder that keeps the position (${default})."`
	Every   time.Duration `default:"2s" help:"How often to look for new rows."`
	Overlap time.Duration `default:"1m" help:"How often recent rows are read again, for those that committed late. It must exceed the difference between the writers' clocks."`

	mappingFlags
}

func (*followCommand) Help() string {
	return `It needs PostgreSQL 13 or later and only SELECT. Report to a source that has no format. Columns are
matched as reconcile matches them, and the mapping is logged with the first rows.

Rows commit out of order, so recent ones are read again at every --overlap, until every transaction that was open
at their time has ended. Rows whose cursor is null are read each time. A cursor that is too high hides no other row:
a time is reported once the present is near it, and up to 1,000 rows may have a number that is too high.

The position moves only once the dashboard has confirmed the rows. If you change the query, the cursor or the source,
or empty --data-dir, the table is read again from its beginning, and the dashboard counts each row once.

A row that cannot be read is listed among the source's rejected records, and the others are still sent. To send
it again, mend the mapping and empty --data-dir.`
}

func (c *followCommand) Run(ctx context.Context) error {
	if c.Every <= 0 || c.Overlap <= 0 {
		return errors.New("--every and --overlap must be above zero")
	}
	if _, err := webAddress("--report-url", c.ReportURL); err != nil {
		return err
	}
	mapping, err := c.mapping()
	if err != nil {
		return err
	}
	db, err := store.Pool(c.Database)
	if err != nil {
		return err
	}
	defer db.Close()

	// A position means nothing to another query, or to a source that has not had the rows before it.
	followed := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.Query, c.Cursor, c.ReportURL))
	position := filepath.Join(c.DataDir, fmt.Sprintf("position-%x.json", followed[:8]))
	_, err = os.Stat(position)
	source := keyhttp.Source{URL: c.ReportURL, Token: c.ReportToken}
	reporter := &follow.Reporter{Mapping: mapping, Source: source, Log: slog.Default(), Fits: err == nil}
	follower, err := follow.Open(ctx, follow.Options{
		DB: db, Query: c.Query, Cursor: c.Cursor, Zone: mapping.Zone(), Overlap: c.Overlap, Pause: c.Every,
		StateFile: position, Report: reporter.Report, Log: slog.Default(),
	})
	if err != nil {
		return err
	}
	fmt.Printf("Following the query by %s\n", c.Cursor)
	// Waiting cures an outage, but not a mapping that does not fit the rows.
	if err := follower.Step(ctx); errors.As(err, new(*ingest.MappingError)) {
		return withFlags(err)
	}
	follower.Run(ctx)
	return nil
}
