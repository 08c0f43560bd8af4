package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/tools/offline"
)

type reconcileCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"JSON, JSON Lines, CSV, TSV or xlsx, gzipped or not; - is standard input."`
	connectFlags
	mappingFlags

	JSON        bool   `help:"Print every case and the scorecard as JSON."`
	Now         string `placeholder:"TIME" help:"Judge as of this time, such as 2026-12-01T12:00:00Z, and not the present."`
	Config      string `placeholder:"FILE" help:"The configuration file, which describes receivers."`
	FailOnCases bool   `help:"Exit with 1 if there is any case, and with 2 for an empty file or a request in its grace."`
}

func (*reconcileCommand) Help() string {
	return `The report opens with who is owed what. A line that ends in "verify first" or "review first" is not ready
to be refunded. Files and an account that are named together are judged together.

Providers' exports, and files of the other built-in formats, are recognised by their header, unless --map says where
the time or the key is. In any other table, columns are matched to fields by their usual names, and the mapping
is printed. Where a file can be read in two ways, the error names the row and the flag that settles it.

--connect stripe needs a restricted key that may read Charges and Refunds, Disputes, Events, Payment Intents and
Transfers. If any of the history cannot be read there is no report, since it might show a payment without its refund.

Past about 40,000 records, they are kept in a temporary file in $TMPDIR, which only you can read and which is gone at
the end. Allow the size of the input, or three times that if most requests have retries or states.

The exit code is 2 if a file, a row or the account could not be read. With --fail-on-cases it is 1 if there are
cases, and 2 if not everything could be judged; the --now at which all is decided is then printed.`
}

func (c *reconcileCommand) Run(ctx context.Context) error {
	settings, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	mapping, err := c.mapping()
	if err != nil {
		return err
	}
	now, err := present(c.Now, mapping.Zone())
	if err != nil {
		return err
	}
	account, err := c.account(settings.Engine, mapping.Zone())
	if err != nil {
		return err
	}
	if account == nil && len(c.Files) == 0 {
		return errors.New("name a file of records, or an account with --connect")
	}
	// Nothing here needs tidying up, so a signal ends it even while it waits for input.
	defer context.AfterFunc(ctx, func() { os.Exit(exitTrouble) })()

	go boundGarbage(ctx)
	read := new(evidence)
	defer read.records.Close()
	options := ingest.Options{Config: settings.Engine, Feeds: providers.Feeds, Now: now}
	for _, path := range c.Files {
		err := withLedger(path, mapping, options, read.add)
		if errors.Is(err, offline.ErrSpool) {
			return err
		}
		read.trouble = errors.Join(read.trouble, err)
	}
	if read.trouble != nil && read.records.Len()+len(read.rejected) == 0 {
		return read.trouble
	}
	if account != nil {
		if err := read.addAccount(ctx, account); err != nil {
			return err
		}
	}
	answer, err := read.records.Judge(settings.Engine, now)
	if err != nil {
		return err
	}
	found := findings{answer, read, settings.Engine, now}
	write := found.writeText
	if c.JSON {
		write = found.writeJSON
	}
	if err := errors.Join(write(os.Stdout), read.trouble, read.rejected.err()); err != nil {
		return err
	}
	if c.FailOnCases {
		return found.verdict()
	}
	return nil
}

// present reads the flag --now.
func present(flag string, zone *time.Location) (time.Time, error) {
	now, err := timeFlag("--now", flag, zone)
	return cmp.Or(now, time.Now()), err
}

// timeFlag is zero for a flag that was not given.
func timeFlag(name, flag string, zone *time.Location) (time.Time, error) {
	if flag == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, flag, cmp.Or(zone, time.UTC)); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s %q is not a time such as 2026-12-01T12:00:00Z", name, flag)
}

// evidence is all that could be read from the files and the account.
type evidence struct {
	records  offline.Ledger
	rejected rejections
	// trouble tells of the files that could not be read to their end.
	trouble error
	// history says what was read of an account.
	history string
	// empty names a file that had nothing to read.
	empty string
}

func (e *evidence) add(l ledgerFile) error {
	const cachedRecords = 250 // so many are still in the processor's cache when they are packed
	for batch, err := range l.Batches(cachedRecords) {
		if err != nil {
			return err
		}
		if err := e.records.Add(batch.Records); err != nil {
			return err
		}
		l.tally.Add(batch)
		e.rejected.add(l.path, batch)
	}
	if l.tally.Empty() {
		e.empty = inputName(l.path)
	}
	l.describe(os.Stderr)
	return nil
}
