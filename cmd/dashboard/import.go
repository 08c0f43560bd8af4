package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/views/page"
)

type importCommand struct {
	ledgerFlags
	installationFlags
	configurationFlags
}

func (*importCommand) Help() string {
	return `Give it the same --data-dir or --database-url as serve. Files are read as reconcile reads them, at any size.

A line that is imported again under another mapping counts once, by its new reading, and the earlier record is voided.
That needs a file, not a pipe, and one of the last five mappings.

An admin can void a mistaken import under Settings → Imports. Its records then stop counting, except those that
another import also brought.`
}

func (c *importCommand) Run(ctx context.Context) error {
	mapping, err := c.mapping()
	if err != nil {
		return err
	}
	return c.withApp(ctx, app.Options{Log: quietLog()}, func(application *app.App) error {
		if err := c.configure(ctx, application); err != nil {
			return err
		}
		options, err := application.Intake.ReadingOptions(ctx, ingest.Binding{})
		var rejected rejections
		for i := 0; i < len(c.Files) && err == nil; i++ {
			err = withLedger(c.Files[i], mapping, options, func(l ledgerFile) error {
				return importLedger(ctx, application, l, options, &rejected)
			})
		}
		var text terminal.Text
		rejected.writeTo(&text)
		fmt.Fprint(os.Stderr, text.String())
		switch {
		case ctx.Err() != nil:
			return errors.New("interrupted; what was stored stays, and running this again adds the rest")
		case err != nil:
			return err
		}
		return rejected.err()
	})
}

func importLedger(ctx context.Context, application *app.App, l ledgerFile, o ingest.Options, rejected *rejections) error {
	bar := progressbar.NewOptions64(cmp.Or(l.in.size, -1),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish())
	in := intake.Input{Name: filepath.Base(inputName(l.path)), File: l.File, Mapping: l.survey.Mapping}
	if l.in.size > 0 {
		in.Reopen = func(m ingest.Mapping) (*ingest.File, error) {
			return ingest.OpenFile(io.NewSectionReader(l.in.file, 0, l.in.size), l.path, m, o)
		}
	}
	sum, err := application.Intake.Import(ctx, auth.CommandLine, in, func(batch ingest.Batch) {
		l.tally.Add(batch)
		rejected.add(l.path, batch)
		_ = bar.Set64(l.in.position)
	})
	_ = bar.Finish()
	l.describe(os.Stderr)
	if err == nil || sum.Accepted > 0 {
		fmt.Printf("%s: %s stored, %s already there, %s rejected\n",
			inputName(l.path), page.Count(sum.Accepted, "record"), page.Number(sum.Duplicates), page.Number(sum.Rejected))
	}
	if sum.Replaced > 0 {
		fmt.Printf("Voided %s that another mapping had made of the same lines.\n", page.Count(sum.Replaced, "record"))
	}
	return err
}
