package page

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/reconcile"
)

// Upload is the page that takes a file.
type Upload struct{ MaxBytes int }

// UploadPreview shows how a file would be read, with the form that changes that.
type UploadPreview struct {
	ID, Name, Format string
	Choices          url.Values
	Columns          []ingest.Column
	// Readable is set when the whole file was read, and the counts are of all of it.
	Readable       bool
	Valid, Invalid int
	// Rejected are the first of the invalid rows.
	Rejected []ingest.Rejection
}

// The values of a field's choice, where it is not left to Samekey.
const (
	NoColumn     = "none"
	ColumnPrefix = "column:"
)

// MainFields are those that a table most often holds under other names.
var MainFields = []string{"time", "key", "event_id", "subject", "material", "status", "outcome", "result_id", "operation"}

// Mapping reads the form.
func (p UploadPreview) Mapping() (m ingest.Mapping, err error) {
	choice := func(name string) string { return strings.TrimSpace(p.Choices.Get(name)) }
	m = ingest.Mapping{
		Columns: map[string]string{}, Words: map[string]map[string]string{}, DateOrder: choice("date_order"), Sheet: choice("sheet"),
		Defaults: ingest.Binding{Receiver: choice("receiver"), Caller: choice("caller"), Side: reconcile.Side(choice("side"))},
	}
	for _, field := range ingest.Fields() {
		if column, named := strings.CutPrefix(p.Choices.Get("map."+field), ColumnPrefix); named {
			m.Columns[field] = column
		} else if column == NoColumn {
			m.Columns[field] = ""
		}
	}
	for line := range strings.Lines(choice("words")) {
		if line = strings.TrimSpace(line); line != "" && !m.Translate(line) {
			return m, fmt.Errorf("write each word as FIELD:WORD=VALUE, as in outcome:sent=accepted, and not %q", line)
		}
	}
	if m.Zone, err = time.LoadLocation(choice("timezone")); err != nil {
		return m, fmt.Errorf("%q is not a time zone such as Europe/Berlin or UTC", choice("timezone"))
	}
	return m, nil
}

// Read goes through the file without storing anything.
func (p *UploadPreview) Read(file *ingest.File) error {
	const shown = 10
	defer func() { p.Format, p.Columns = file.Format(), file.Columns() }()
	for batch, err := range file.Batches(1000) {
		if err != nil {
			return err
		}
		p.Valid, p.Invalid = p.Valid+len(batch.Records), p.Invalid+len(batch.Rejected)
		p.Rejected = append(p.Rejected, batch.Rejected[:min(len(batch.Rejected), shown-len(p.Rejected))]...)
	}
	return nil
}
