package analysis

import (
	"slices"
	"strings"
	"time"

	"github.com/bojanz/currency"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

const (
	CaseOpened   = "case.opened"
	CaseResolved = "case.resolved"
	CaseOverdue  = "case.overdue"
)

var CaseEvents = []string{CaseOpened, CaseResolved, CaseOverdue}

// A Subscription says which events of which cases a target takes. The zero value takes none.
type Subscription struct {
	Events []string `json:"events"`
	// Kinds is empty for any.
	Kinds []reconcile.Kind `json:"kinds"`
	// Least has the least amount in some currencies. With it, a case that has no money is left out.
	// One in a currency that it does not name is taken, since no rate says that it is small.
	Least         []reconcile.Money `json:"least"`
	NameCustomers bool              `json:"name_customers"`
}

// Scan reads a subscription as it is stored, which is as JSON.
func (s *Subscription) Scan(column any) error {
	text, _ := column.([]byte)
	return json.Unmarshal(text, s)
}

// ParseLeast reads amounts as a person types them: "100 EUR, 15000 JPY". [Subscription.Validate] checks them.
func ParseLeast(text string) (least []reconcile.Money) {
	for part := range strings.SplitSeq(text, ",") {
		if amount, code, _ := strings.Cut(strings.TrimSpace(part), " "); amount != "" {
			least = append(least, reconcile.Money{Amount: amount, Currency: strings.ToUpper(strings.TrimSpace(code))})
		}
	}
	return least
}

// LeastText is what [ParseLeast] reads.
func (s Subscription) LeastText() string {
	var parts []string
	for _, least := range s.Least {
		parts = append(parts, least.Amount+" "+least.Currency)
	}
	return strings.Join(parts, ", ")
}

func (s Subscription) Validate() error {
	switch {
	case slices.ContainsFunc(s.Events, func(event string) bool { return !slices.Contains(CaseEvents, event) }):
		return fault.Invalid.New("The events must be among %v.", CaseEvents).With("field", "events")
	case slices.ContainsFunc(s.Kinds, func(kind reconcile.Kind) bool { return !slices.Contains(cases.Kinds, kind) }):
		return fault.Invalid.New("The kinds must be among %v.", cases.Kinds).With("field", "kinds")
	}
	for _, least := range s.Least {
		if _, err := currency.NewAmount(least.Amount, least.Currency); err != nil {
			return fault.Invalid.New("Write each least amount without separators and with its currency, as in 100 EUR, 15000 JPY.").With("field", "least")
		}
	}
	return nil
}

func (s Subscription) Takes(event string) bool { return slices.Contains(s.Events, event) }

// Covers reports whether a case is of the kind and size that the target wants to hear of.
func (s Subscription) Covers(c *cases.Case) bool {
	if len(s.Events) == 0 || len(s.Kinds) > 0 && !slices.Contains(s.Kinds, c.Kind) {
		return false
	}
	amount, err := currency.NewAmount(c.Money.Amount, c.Money.Currency)
	if err != nil {
		return len(s.Least) == 0
	}
	return !slices.ContainsFunc(s.Least, func(money reconcile.Money) bool {
		least, _ := currency.NewAmount(money.Amount, money.Currency) // it was validated
		order, err := amount.Cmp(least)
		return err == nil && order < 0
	})
}

// CaseAlert announces an event of the case with an id, which is not that of c if it was merged into c.
// It names no customer: those are added as it is sent, so that an erasure need not find it.
func CaseAlert(event, id string, c *cases.Case, publicURL string, now time.Time) Alert {
	data := AlertData{
		URL: publicURL + "/cases/" + id, Case: id, Kind: c.Kind, State: string(c.State), Money: c.Money,
		Problem: cases.ProblemOf(&c.Judgement.Case), Caller: c.Caller,
	}
	if id != c.ID {
		data.State, data.MergedInto = "merged", c.ID
	}
	happened := map[string]string{CaseOpened: "opened", CaseOverdue: "is overdue", CaseResolved: "was " + data.State}[event]
	data.Text = "A case " + happened + ": " + strings.ReplaceAll(string(c.Kind), "_", " ") + " at " + c.Receiver
	if money := c.Money.String(); money != "" {
		data.Text += ", " + money
	}
	return Alert{event, now, data}
}

// Naming adds a case's customer and tickets to its alert.
func (a Alert) Naming(c *cases.Case) Alert {
	a.Data.Subject, a.Data.EventID, a.Data.Tickets = c.Subject, c.EventID, c.Tickets
	if c.Subject != "" {
		a.Data.Text += ", for " + c.Subject
	}
	return a
}

func TestAlert(publicURL string, now time.Time) Alert {
	return Alert{"test", now, AlertData{Text: "This is a test. Samekey's alerts reach you.", URL: publicURL + "/settings/alerts"}}
}
