package page

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

// Choices are a form's say on how data is read, under the names of the flags.
type Choices struct{ url.Values }

// The values of a field's choice of column, where it is not left to Samekey.
const (
	NoColumn     = "none"
	ColumnPrefix = "column:"
)

func ChoicesOf(s ingest.Mapping) Choices {
	c := Choices{url.Values{}}
	for name, value := range map[string]string{
		"from": s.Format, "jq": s.JQ, "map": strings.Join(s.Columns.Rules(), "\n"), "words": strings.Join(s.Words.Rules(), "\n"),
		"timezone": s.Timezone, "date_order": s.DateOrder, "encoding": s.Encoding, "escapes": s.Escapes,
	} {
		if value != "" {
			c.Set(name, value)
		}
	}
	return c
}

func (c Choices) text(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(c.Get(name), "\r\n", "\n"))
}

func (c Choices) Settings() (s ingest.Mapping, err error) {
	s = ingest.Mapping{
		Format: c.text("from"), JQ: c.text("jq"),
		Timezone: c.text("timezone"), DateOrder: c.text("date_order"), Encoding: c.text("encoding"), Escapes: c.text("escapes"),
	}
	rules := strings.Split(c.text("map"), "\n")
	for _, field := range ingest.Fields() {
		if column, named := strings.CutPrefix(c.Get("map."+field), ColumnPrefix); named {
			rules = append(rules, field+"="+column)
		} else if column == NoColumn {
			rules = append(rules, field+"=")
		}
	}
	if name := c.text("metadata"); name != "" {
		segment := strings.NewReplacer("~", "~0", "/", "~1").Replace(name)
		rules = append(rules, "event_id="+FeedOf(s.Format).Metadata+"/"+segment)
	}
	if s.Columns, err = ingest.ParseColumns(rules); err == nil {
		s.Words, err = ingest.ParseWords(strings.Split(c.text("words"), "\n"))
	}
	return s, err
}

func (c Choices) Binding() ingest.Binding {
	return ingest.Binding{Receiver: c.text("receiver"), Caller: c.text("caller"), Side: reconcile.Side(c.text("side"))}
}

func (c Choices) Mapping() (m ingest.Mapping, err error) {
	if m, err = c.Settings(); err == nil {
		err = m.Check(providers.Feeds)
	}
	m.Defaults, m.Sheet = c.Binding(), c.text("sheet")
	m.Outcome, m.DecimalMark = c.text("outcome"), c.text("decimal_mark")
	return m, err
}

// HasAny reports whether any of these was chosen, so that the fold which holds them starts open.
func (c Choices) HasAny(names ...string) bool {
	for _, name := range names {
		if c.text(name) != "" {
			return true
		}
	}
	return false
}

// hasAdvanced reports whether one of the rarer choices that a source and a file share was made.
func (c Choices) hasAdvanced() bool {
	return c.HasAny("timezone", "date_order", "encoding", "escapes", "jq")
}

// A Preview shows what data would give under a form's choices.
type Preview struct {
	preview.Preview

	// Doubt says why the data cannot be read as a whole. The counts are then of nothing.
	Doubt string
	// Controls are those of its form, and Menders those of them that may settle the Doubt.
	Controls Controls
	Menders  []Control
}

// Doubting gives the preview an error as its doubt.
func (p Preview) Doubting(err error) Preview {
	p.Doubt, p.Menders = err.Error(), p.Controls.ForError(err)
	return p
}

// Verdict says what the data gives, and the cases that it would open.
func (p Preview) Verdict() string {
	switch {
	case p.Empty():
		return "There are no records in this: it is empty, or has only a header."
	case p.Records == 0:
		return "This gives no record."
	}
	which := "which by themselves"
	if p.Judged < p.Records {
		which = "of which the first " + Number(p.Judged) + " by themselves"
	} else if p.Records == 1 {
		which = "which by itself"
	}
	cases := "no case"
	if p.Cases > 0 {
		cases = Count(p.Cases, "case")
	}
	verdict := "This gives " + Count(p.Records, "record") + ", " + which + " would open " + cases + "."
	if p.AfterGrace > p.Cases {
		verdict += " Some are so recent that a retry may yet settle them; if none does, that makes " + Count(p.AfterGrace, "case") + "."
	}
	return verdict
}

// FirstLines are the first records, as the webhook would take them.
func (p Preview) FirstLines() string {
	var lines []string
	for i := range p.FirstRecords {
		lines = append(lines, Excerpt(ingest.AppendJSON(nil, &p.FirstRecords[i])))
	}
	return strings.Join(lines, "\n")
}

// Gist is the little of a record that shows whether it was read rightly.
func Gist(r reconcile.Record) (what, answer string) {
	what = cmp.Or(r.Key, "No key")
	if r.Type == reconcile.TypeState || r.Type == reconcile.TypeEffect {
		return r.ResultID, cmp.Or(r.State, r.Stage)
	}
	if r.NoticesMoney() {
		return cmp.Or(r.Key, r.ResultID), reconcile.Money{Amount: r.Amount, Currency: strings.ToUpper(r.Currency)}.String()
	}
	if r.Status != 0 {
		return what, strconv.Itoa(r.Status)
	}
	if r.Response != "" || r.Type == reconcile.TypeConflict {
		answer = "Answered"
	}
	return what, cmp.Or(string(r.Outcome), r.ErrorCode, r.ResultID, answer, "No answer")
}

type Upload struct {
	MaxBytes int
	// Choices are those that its preview starts from.
	Choices Choices
}

// UploadPreview shows how a file would be read, with the form that changes that and imports it.
type UploadPreview struct {
	ID, Name string
	Choices  Choices
	Preview  Preview
	// Proposal is set where the choices are a guess, and not yet a person's.
	Proposal *ingest.Proposal
}

// MainFields are those that a table most often holds under other names.
var MainFields = []string{"time", "key", "event_id", "subject", "material", "status", "outcome", "result_id", "operation"}

// ColumnsFor lists the columns to offer for a field. The chosen one is among them even while the
// file cannot be read, so that no choice is lost.
func (p UploadPreview) ColumnsFor(field string) (names []string) {
	for _, column := range p.Preview.Columns {
		names = append(names, column.Name)
	}
	if orders := p.Preview.Survey.OrderColumns; field == "event_id" && len(orders) > 0 {
		names = slices.Clone(orders)
	}
	if chosen, named := strings.CutPrefix(p.Choices.Get("map."+field), ColumnPrefix); named && !slices.Contains(names, chosen) {
		names = append(names, chosen)
	}
	return names
}

// WithChoices is an address that carries choices on to a preview.
func WithChoices(path string, c Choices) string {
	if len(c.Values) == 0 {
		return path
	}
	return path + "?" + c.Encode()
}
