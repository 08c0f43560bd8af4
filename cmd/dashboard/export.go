package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server/app"
)

type exportCommand struct {
	installationFlags

	Format  string `placeholder:"FORMAT" help:"csv, jsonl, xlsx or bundle. By default, what the output's name says, or else csv."`
	From    string `placeholder:"DAY" help:"The first day (UTC) or time of the decisions to export."`
	To      string `placeholder:"DAY" help:"The last day, or the time before which they were made."`
	Case    string `placeholder:"ID" help:"One case, in place of a period."`
	Finance bool   `env:"-" help:"Write the sheet for finance, as xlsx (the default) or csv. Its period is that of the orders."`
	Problem string `env:"-" placeholder:"ID" help:"With --finance, only the orders of one problem."`
	Output  string `short:"o" type:"path" placeholder:"FILE" help:"The file to write, in place of standard output."`
}

// writer checks the flags, and gives what writes the file that they ask for.
func (c *exportCommand) writer(ctx context.Context) (func(*app.App, io.Writer) error, error) {
	format := cmp.Or(c.Format, string(export.FormatOf(filepath.Ext(c.Output))))
	switch {
	case c.Finance && c.Case != "":
		return nil, errors.New("--finance takes a problem or a period, and no --case")
	case c.Finance:
		request, err := export.ParseFinanceRequest(format, c.From, c.To, c.Problem)
		return func(application *app.App, w io.Writer) error {
			return application.Auditing.ExportFinance(ctx, auth.CommandLine, request, w)
		}, err
	case c.Problem != "":
		return nil, errors.New("--problem goes with --finance")
	}
	request, err := export.ParseRequest(format, c.From, c.To, c.Case)
	return func(application *app.App, w io.Writer) error {
		return application.Auditing.Export(ctx, auth.CommandLine, request, w)
	}, err
}

func (*exportCommand) Help() string {
	return `In a table of decisions, kind, cause, fate and recommended are the case's current values. The column ended says who
rejected or withdrew a proposal, or reopened the case, and why. A case's money is on its first row only. In CSV, a
value that a spreadsheet would take for a formula gets a leading apostrophe.

The sheet for finance has a row for each case that is in the totals, with amounts in major units and dates in UTC:

  row           order; continued, past four payments or refunds; or total
  due, paid     One payment, and all that was taken
  excess, ...   The order's part in the totals of GET /api/v1/money
  status        owed, overpaid, put_right or marked_handled
  note          What is pending, disputed or taken on someone's word
  payment_1_*   Each payment's id, date, amount and status
  refund_1_*    Each refund's or dispute's id, payment, date, amount, status and made_by

A refund counts as returned if it is refunded, pending, cancelled (the payment was), disputed or charged_back, and not
if it is failed or dispute_won. not_itemised is money that went back, where no record says how. made_by is Samekey,
with who decided and approved; outside Samekey, which includes your own service acting on an instruction; or the
customer's bank. An erased customer's order keeps its amounts and loses its names.`
}

func (c *exportCommand) Run(ctx context.Context) error {
	write, err := c.writer(ctx)
	if err != nil {
		return err
	}
	return c.withExisting(ctx, func(application *app.App) error {
		if err := application.Background.Judging.CatchUp(ctx); err != nil {
			return err
		}
		if c.Output == "" || c.Output == standardInput {
			return write(application, os.Stdout)
		}
		// The name is taken only by a whole file.
		partial, err := os.CreateTemp(filepath.Dir(c.Output), ".samekey-export-")
		if err != nil {
			return err
		}
		defer os.Remove(partial.Name())
		if err := errors.Join(write(application, partial), partial.Close()); err != nil {
			return err
		}
		return os.Rename(partial.Name(), c.Output)
	})
}
