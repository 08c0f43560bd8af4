package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // --timezone must work in a container that has no zone files

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/terminal"
	"github.com/samekey/samekey/reconcile"
)

// ledgerFlags name files of records, and say how they differ from the record format.
type ledgerFlags struct {
	Files []string `arg:"" name:"file" help:"JSON, JSON Lines, CSV, TSV or xlsx, gzipped or not; - is standard input."`

	Map       []string `group:"Reading files" sep:"none" placeholder:"FIELD=COLUMN" help:"The column that holds a field. Repeat it for others; leave COLUMN out to say that none does."`
	MapValue  []string `group:"Reading files" sep:"none" placeholder:"FIELD:WORD=VALUE" help:"What one of a column's words means, as in outcome:sent=accepted. Repeat it for others."`
	Receiver  string   `group:"Reading files" placeholder:"NAME" help:"The receiver of records that name none."`
	Caller    string   `group:"Reading files" placeholder:"NAME" help:"The caller of records that name none."`
	Side      string   `group:"Reading files" placeholder:"SIDE" help:"Whose ledger it is, where records do not say: caller (the default) or receiver."`
	Timezone  string   `group:"Reading files" default:"UTC" placeholder:"ZONE" help:"The zone of times that have none, such as Europe/Berlin. UTC by default."`
	DateOrder string   `group:"Reading files" placeholder:"ORDER" help:"How to read dates such as 03/04/2026: dmy or mdy."`
	Sheet     string   `group:"Reading files" placeholder:"NAME" help:"The sheet to read, in a workbook that has several."`
}

func (f *ledgerFlags) mapping() (m ingest.Mapping, err error) {
	m = ingest.Mapping{
		Columns: map[string]string{}, Words: map[string]map[string]string{}, DateOrder: f.DateOrder, Sheet: f.Sheet,
		Defaults: ingest.Binding{Receiver: f.Receiver, Caller: f.Caller, Side: reconcile.Side(f.Side)},
	}
	if m.Zone, err = time.LoadLocation(f.Timezone); err != nil {
		return m, fmt.Errorf("--timezone %q is not a zone such as Europe/Berlin or UTC", f.Timezone)
	}
	for _, pair := range f.Map {
		field, column, found := strings.Cut(pair, "=")
		if earlier, twice := m.Columns[field]; twice && earlier != column {
			return m, fmt.Errorf("--map gives %s two columns: %q and %q", field, earlier, column)
		}
		if m.Columns[field] = column; !found {
			return m, fmt.Errorf("--map %q must be FIELD=COLUMN, as in key=dedupe_token", pair)
		}
	}
	for _, triple := range f.MapValue {
		if !m.Translate(triple) {
			return m, fmt.Errorf("--map-value %q must be FIELD:WORD=VALUE, as in outcome:sent=accepted", triple)
		}
	}
	return m, withFlags(m.Check())
}

// A ledger is a file of records that is being read.
type ledger struct {
	*ingest.File
	in   *input
	path string
}

// withLedger opens a file for read. Its error names the file, and any flag that would settle it.
func withLedger(path string, m ingest.Mapping, o ingest.Options, read func(ledger) error) (err error) {
	l := ledger{path: path}
	if l.in, err = openInput(path); err == nil {
		defer l.in.Close()
		if l.File, err = ingest.OpenFile(l.in, path, m, o); err == nil {
			err = read(l)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", inputName(path), withFlags(withoutPath(err)))
	}
	return nil
}

func withFlags(err error) error {
	if doubt, ok := errors.AsType[*ingest.MappingError](err); ok && doubt.Flags != "" {
		return fmt.Errorf("%s Use %s.", terminal.Escape(doubt.Message), terminal.Escape(doubt.Flags)) //nolint:revive // the message is whole sentences
	}
	return err
}

// describe prints the mapping that was used, unless the file is JSON in the record format.
func (l ledger) describe(w io.Writer) {
	var mapped, kept []string
	native, hasKey := strings.HasPrefix(l.Format(), "JSON"), false
	for _, column := range l.Columns() {
		switch fields := strings.Join(column.Fields, " and "); fields {
		case "":
			kept = append(kept, column.Name)
		case column.Name:
			mapped = append(mapped, fields)
		default:
			mapped, native = append(mapped, column.Name+"\u00a0→\u00a0"+fields), false
		}
		hasKey = hasKey || slices.Contains(column.Fields, "key")
	}
	if native && (hasKey || len(kept) == 0) {
		return
	}
	var text terminal.Text
	text.Linef("%s (%s)", inputName(l.path), l.Format())
	text.Paragraph("  Columns  ", strings.Join(mapped, ", "))
	if kept = slices.DeleteFunc(kept, func(name string) bool { return name == "" }); len(kept) > 0 {
		text.Paragraph("  Unused   ", strings.Join(kept, ", "))
	}
	if !hasKey {
		text.Paragraph("  Note     ", "Every request counts as sent without a key. If a column holds the key, use --map key=COLUMN.")
	}
	fmt.Fprintln(w, strings.ReplaceAll(text.String(), "\u00a0", " "))
}
