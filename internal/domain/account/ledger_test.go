package account_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

var noon = time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)

// A ledger is some records and their cases.
type ledger struct {
	t       *testing.T
	records []reconcile.Record
	cases   []cases.Case
	reading *cases.Reading
}

// post takes records in short: minutes before noon, and then their members. They are ann's, unless they say otherwise.
func (l *ledger) post(lines ...string) *ledger {
	l.t.Helper()
	options := ingest.Options{Config: providers.Config(), Feeds: providers.Feeds, Now: noon}
	for _, line := range lines {
		var minutes float64
		age, members, _ := strings.Cut(line, " ")
		_, _ = fmt.Sscan(age, &minutes)
		if !strings.Contains(members, `"subject":`) {
			members += `,"subject":"ann"`
		}
		at := noon.Add(-time.Duration(minutes * float64(time.Minute))).Format(time.RFC3339Nano)
		text := fmt.Sprintf(`{"time":%q,"caller":"shop",%s}`, at, members)
		batch, err := ingest.Mapping{}.ReadRequest(strings.NewReader(text), "application/json", "", options)
		if err != nil || len(batch.Records) != 1 {
			l.t.Fatalf("%s: %v %v", text, err, batch.Rejected)
		}
		l.records = append(l.records, batch.Records...)
	}
	l.reading = cases.Read(l.records, make([]cases.Unit, len(l.records)), options.Config, noon)
	for _, change := range cases.Judge(l.cases, l.reading, noon) {
		if !slices.ContainsFunc(l.cases, func(c cases.Case) bool { return c.ID == change.Case.ID }) {
			l.cases = append(slices.Clip(l.cases), *change.Case)
		}
	}
	return l
}

func newLedger(t *testing.T, lines ...string) *ledger {
	t.Helper()
	return (&ledger{t: t}).post(lines...)
}

func (l *ledger) onlyCase() *cases.Case {
	l.t.Helper()
	if len(l.cases) != 1 {
		l.t.Fatalf("there are %d cases", len(l.cases))
	}
	return &l.cases[0]
}

func (l *ledger) search(text string) *analysis.Search {
	findings := analysis.Findings{Sends: l.reading.Sends(), Raised: l.reading.Cases, Cases: l.cases}
	return new(findings.PickCustomer(analysis.NewPerson(analysis.NewQuery(text))))
}

// atStripe is a request about order o1.
func atStripe(minutes float64, path, key string, cents int, answer string) string {
	return fmt.Sprintf(`%v "receiver":"stripe","operation":"POST /v1/%s","key":%q,"event_id":"o1",`+
		`"material":{"amount":%d,"currency":"eur"}%s`, minutes, path, key, cents, answer)
}

func made(result string) string { return `,"status":200,"result_id":"` + result + `"` }

// paid is a payment whose result is named for its key.
func paid(minutes float64, key string, cents int) string {
	return atStripe(minutes, "payment_intents", key, cents, made("pi_"+key))
}

func became(key, state, more string) string {
	return fmt.Sprintf(`20 "type":"state","receiver":"stripe","result_id":"pi_%s","state":%q%s`, key, state, more)
}

func euros(amount string) string { return `,"amount":"` + amount + `","currency":"EUR"` }

func text(minutes float64, key, more string) string {
	return fmt.Sprintf(`%v "receiver":"messagehop","operation":"POST /messages","key":%q,"event_id":"o1",`+
		`"material":{"text":"Shipped"}%s`, minutes, key, more)
}

func with(line, was, is string) string { return strings.ReplaceAll(line, was, is) }

func want(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}
