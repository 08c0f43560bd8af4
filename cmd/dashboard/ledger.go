package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/views/page"
)

// ledgerFlags name files of records, and say how they differ from the record format.
type ledgerFlags struct {
	Files []string `arg:"" name:"file" help:"JSON, JSON Lines, CSV, TSV or xlsx, gzipped or not; - is standard input."`
	mappingFlags
}

// mappingFlags say how data differs from the record format. A source has the same settings.
type mappingFlags struct {
	From        string   `group:"Reading files" env:"-" placeholder:"FORMAT" help:"A built-in format, if it is not recognised: ${formats}."`
	JQ          string   `group:"Reading files" name:"jq" placeholder:"FILE" help:"A jq program that turns one item into none, one or several rows."`
	Map         []string `group:"Reading files" sep:"none" placeholder:"FIELD=COLUMN" help:"The column that holds a field, or a JSON Pointer to it. Repeat it for others; leave COLUMN out to say that none does."`
	MapValue    []string `group:"Reading files" sep:"none" placeholder:"FIELD:WORD=VALUE" help:"What one of a column's words means, as in outcome:sent=accepted. Repeat it for others."`
	Receiver    string   `group:"Reading files" placeholder:"NAME" help:"The receiver of records that name none."`
	Caller      string   `group:"Reading files" placeholder:"NAME" help:"The caller of records that name none."`
	Side        string   `group:"Reading files" placeholder:"SIDE" help:"Whose ledger it is, where records do not say: caller (the default) or receiver."`
	Outcome     string   `group:"Reading files" env:"-" placeholder:"OUTCOME" help:"The outcome of rows that give no answer: accepted if they went through, or unknown."`
	Timezone    string   `group:"Reading files" default:"UTC" placeholder:"ZONE" help:"The zone of times that have none, such as Europe/Berlin. UTC by default."`
	DateOrder   string   `group:"Reading files" placeholder:"ORDER" help:"How to read dates such as 03/04/2026: dmy or mdy."`
	DecimalMark string   `group:"Reading files" placeholder:"MARK" help:"How to read amounts such as 1.250: point or comma."`
	Sheet       string   `group:"Reading files" placeholder:"NAME" help:"The sheet to read, in a workbook that has several."`
	Encoding    string   `group:"Reading files" placeholder:"NAME" help:"The encoding of text that is not UTF-8, such as windows-1252."`
	Escapes     string   `group:"Reading files" placeholder:"KIND" help:"backslash for a table from COPY as text, mysql --batch or INTO OUTFILE; or none."`
}

func (f *mappingFlags) mapping() (m ingest.Mapping, err error) {
	m = ingest.Mapping{
		Format: f.From, Timezone: f.Timezone, DateOrder: f.DateOrder, Encoding: f.Encoding, Escapes: f.Escapes,
		Outcome: f.Outcome, DecimalMark: f.DecimalMark,
		Sheet: f.Sheet, Defaults: ingest.Binding{Receiver: f.Receiver, Caller: f.Caller, Side: reconcile.Side(f.Side)},
	}
	if m.Columns, err = ingest.ParseColumns(f.Map); err != nil {
		return m, fmt.Errorf("--map: %w", err)
	}
	if m.Words, err = ingest.ParseWords(f.MapValue); err != nil {
		return m, fmt.Errorf("--map-value: %w", err)
	}
	if f.JQ != "" {
		program, err := os.ReadFile(f.JQ)
		if m.JQ = strings.TrimPrefix(string(program), "\uFEFF"); err != nil {
			return m, fmt.Errorf("--jq takes a file that holds the program: %w", err)
		} else if m.JQ == "" {
			return m, errors.New("the file of --jq is empty")
		}
	}
	return m, withFlags(m.Check(providers.Feeds))
}

type ledgerFile struct {
	*ingest.File
	in   *input
	path string
	// tally is kept by whoever reads the batches.
	tally  *preview.Tally
	survey ingest.Survey
}

// withLedger opens a file for read. Its error names the file, and any flag that would settle it.
func withLedger(path string, m ingest.Mapping, o ingest.Options, read func(ledgerFile) error) (err error) {
	l := ledgerFile{path: path, tally: new(preview.Tally)}
	if l.in, err = openInput(path); err == nil {
		defer l.in.Close()
		if err = l.open(m, o); err == nil {
			err = read(l)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", inputName(path), withFlags(withoutPath(err)))
	}
	return nil
}

func (l *ledgerFile) open(m ingest.Mapping, o ingest.Options) (err error) {
	var whole io.Reader
	if l.survey, whole = ingest.SurveyFile(l.in, l.path, m, o); l.survey.Doubt != nil {
		return doubtOf(l.survey, l.path)
	}
	l.File, err = ingest.OpenFile(whole, l.path, l.survey.Mapping, o)
	return err
}

func withFlags(err error) error {
	if doubt, ok := errors.AsType[*ingest.MappingError](err); ok && doubt.Flags != "" {
		return fmt.Errorf("%s Use %s.", terminal.Escape(doubt.Message), terminal.Escape(doubt.Flags))
	}
	return err
}

// describe prints the mapping that was used, what was skipped, and what looks wrong as a whole. For
// sound JSON in the record format that is nothing.
func (l ledgerFile) describe(w io.Writer) {
	var text terminal.Text
	describeFindings(&text, l.survey.Findings)
	native := l.survey.ByProvider || l.describeColumns(&text)
	if l.tally.Skipped > 0 {
		var reasons []string
		for _, skip := range l.tally.Skips() {
			reasons = append(reasons, page.Number(skip.Items)+"\u00a0×\u00a0"+skip.Reason)
		}
		text.Paragraph("  Skipped  ", strings.Join(reasons, "; "))
	}
	if l.tally.Empty() {
		text.Paragraph("  Note     ", "There are no records in it: it is empty, or has only a header.")
	}
	keyColumn, keySettled := l.survey.Mapping.Columns["key"]
	if l.tally.NoKeys() && !native && (!keySettled || keyColumn != "") {
		text.Paragraph("  Note     ", "Every request counts as sent without a key. If a column holds the key, use --map key=COLUMN.")
	}
	if l.tally.NoAnswers() && !native {
		text.Paragraph("  Note     ", "Every request counts as unanswered. If a column holds the answer, use --map status=COLUMN or --map outcome=COLUMN.")
	}
	if text.String() != "" {
		fmt.Fprintf(w, "%s (%s)\n%s\n", inputName(l.path), l.Format(), strings.ReplaceAll(text.String(), "\u00a0", " "))
	}
}

// describeColumns reports whether the file is JSON in the record format, with nothing in doubt.
func (l ledgerFile) describeColumns(text *terminal.Text) (native bool) {
	var mapped, kept []string
	converted := l.survey.Mapping.Format != "" || l.survey.Mapping.JQ != ""
	native = strings.HasPrefix(l.Format(), "JSON") || converted
	for _, column := range l.Columns() {
		switch fields := strings.Join(column.Fields, " and "); fields {
		case "":
			kept = append(kept, column.Name)
		case column.Name:
			mapped = append(mapped, fields)
		default:
			mapped, native = append(mapped, column.Name+"\u00a0→\u00a0"+fields), false
		}
	}
	if native && (len(kept) == 0 || !l.tally.NoKeys() && !l.tally.NoAnswers()) {
		return !converted
	}
	text.Paragraph("  Columns  ", strings.Join(mapped, ", "))
	if kept = slices.DeleteFunc(kept, func(name string) bool { return name == "" }); len(kept) > 0 {
		text.Paragraph("  Unused   ", strings.Join(kept, ", "))
	}
	return false
}

// standardInput is the file name that stands for it.
const standardInput = "-"

// An input is a file that knows how far it has been read.
type input struct {
	file *os.File
	// buffered saves most calls to the system.
	buffered *bufio.Reader
	// size is zero where it is not known, as for a pipe.
	size, position int64
}

func openInput(path string) (in *input, err error) {
	file := os.Stdin
	if path != standardInput {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	in = &input{file: file, buffered: bufio.NewReaderSize(file, 128<<10)}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		in.size = info.Size()
	}
	return in, nil
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.buffered.Read(p)
	in.position += int64(n)
	return n, err
}

func (in *input) Close() error { return in.file.Close() }

func inputName(path string) string {
	if path == standardInput {
		return "standard input"
	}
	return terminal.Escape(path)
}

// withoutPath is for a message that names the file already.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
