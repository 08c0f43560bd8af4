package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/tools/terminal"
)

type convertCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"JSON, JSON Lines, CSV, TSV or xlsx, gzipped or not; - is standard input."`
	mappingFlags

	Show   string `env:"-" placeholder:"NAME" help:"Print a built-in format's jq program, as the start of your own."`
	Now    string `placeholder:"TIME" help:"The present, which stands in for the time of an item that has none."`
	Config string `placeholder:"FILE" help:"The configuration file, which has receivers' hosts and the paths to redact."`
}

func (*convertCommand) Help() string {
	return `Use it to try a mapping or a jq program. To load a file, use import: convert redacts without
the server's key, so a secret in its output is not equal to the same secret sent to the server.

A pointer in --map also reaches into a string that holds JSON. With a format, it is tried on the row that the format
made, and then on the original item. With a format and --jq, your program replaces the built-in one.

Besides jq's own functions, a program may use:

	skip("why"), error("why")         to skip or reject the item; the reason is shown unredacted
	refuse("why")                     to end a file or request that would mislead without the item
	time: "arrival"                   for an item with no time; with now, a repeat would count twice
	major_units(currency; receiver)   for an amount in cents or the like; minor_units is the reverse
	$receiver                         the source's receiver, or null
	before("?"), after("?")           a part of a text
	from_base64, from_json            an object in base64, or JSON in a string`
}

func (c *convertCommand) Run(ctx context.Context) error {
	if c.Show != "" {
		return showProgram(c.Show)
	}
	if len(c.Files) == 0 {
		return errors.New("name a file, or - for standard input")
	}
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
	// Nothing here needs tidying up, so a signal ends it even while it waits for input.
	defer context.AfterFunc(ctx, func() { os.Exit(exitTrouble) })()

	var rejected rejections
	out := bufio.NewWriter(os.Stdout)
	options := ingest.Options{Config: settings.Engine, Feeds: providers.Feeds, Now: now}
	for _, path := range c.Files {
		err = errors.Join(err, withLedger(path, mapping, options, func(l ledgerFile) error {
			return printRecords(out, l, &rejected)
		}))
	}
	var text terminal.Text
	rejected.writeTo(&text)
	fmt.Fprint(os.Stderr, text.String())
	return errors.Join(out.Flush(), err, rejected.err())
}

func printRecords(out *bufio.Writer, l ledgerFile, rejected *rejections) error {
	for batch, err := range l.Batches(1000) {
		if err != nil {
			return err
		}
		for i := range batch.Records {
			if _, err := out.Write(append(ingest.AppendJSON(out.AvailableBuffer(), &batch.Records[i]), '\n')); err != nil {
				return err
			}
		}
		l.tally.Add(batch)
		rejected.add(l.path, batch)
	}
	l.describe(os.Stderr)
	return nil
}

func showProgram(name string) error {
	format, known := providers.Feeds.Named(name)
	if !known {
		return fmt.Errorf("there is no format %q; there are: %s", name, strings.Join(providers.Feeds.Names(), ", "))
	}
	_, err := fmt.Print(format.Program)
	return err
}
