package export

import (
	"cmp"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
)

// A Row is a decision with its case. The decision is zero for a case that has none.
type Row struct {
	Case     *cases.Case
	Decision cases.Decision
	// Again is set where an earlier row has the same case. Its money is then left out, so that a column adds up.
	Again bool
}

func (r Row) overcharge() cases.Overcharge {
	if r.Again {
		return cases.Overcharge{}
	}
	return cases.CountedOvercharge(r.Case)
}

// columns are promised for good: add new ones at the end.
var columns = []struct {
	name  string
	width float64
	value func(Row) string
}{
	{"case_id", 38, func(r Row) string { return r.Case.ID }},
	{"state", 18, func(r Row) string { return string(r.Case.State) }},
	{"kind", 18, func(r Row) string { return string(r.Case.Kind) }},
	{"cause", 20, func(r Row) string { return string(r.Case.Cause) }},
	{"recommended", 14, func(r Row) string { recommended, _ := r.Case.Advised(); return string(recommended) }},
	{"caller", 14, func(r Row) string { return r.Case.Caller }},
	{"receiver", 14, func(r Row) string { return r.Case.Receiver }},
	{"account", 12, func(r Row) string { return r.Case.Account }},
	{"operation", 24, func(r Row) string { return r.Case.Operation }},
	{"keys", 30, func(r Row) string { return strings.Join(r.Case.Keys, "\n") }},
	{"event_id", 30, func(r Row) string { return r.Case.EventID }},
	{"subject", 22, func(r Row) string { return r.Case.Subject }},
	{"amount", 10, func(r Row) string { return r.Case.Amount }},
	{"fate", 11, func(r Row) string { return string(r.Case.Fate) }},
	{"sent_as", 20, func(r Row) string { return r.Case.SentAs }},
	{"summary", 60, func(r Row) string { return r.Case.Summary }},
	{"opened_at", 21, func(r Row) string { return timeText(r.Case.OpenedAt) }},
	{"closed_at", 21, func(r Row) string { return timeText(r.Case.ClosedAt) }},
	{"decision_id", 38, func(r Row) string { return r.Decision.ID }},
	{"action", 12, func(r Row) string { return string(r.Decision.Action) }},
	{"status", 10, func(r Row) string { return r.Decision.Outcome() }},
	{"reason", 50, func(r Row) string { return r.Decision.Reason }},
	{"decided_by", 20, func(r Row) string { return r.Decision.By.Name }},
	{"decided_at", 21, func(r Row) string { return timeText(r.Decision.At) }},
	{"reviewed_by", 20, func(r Row) string { return r.Decision.Reviewer.Name }},
	{"reviewed_at", 21, func(r Row) string { return timeText(r.Decision.ReviewedAt) }},
	{"acknowledged", 24, func(r Row) string { return risksText(r.Decision.Acknowledged) }},
	{"new_event_id", 34, func(r Row) string { return r.Decision.NewEventID }},
	{"new_key", 38, func(r Row) string { return r.Decision.NewKey }},
	{"keep", 16, func(r Row) string { return r.Decision.Keep }},
	{"reverse", 16, func(r Row) string { return strings.Join(r.Decision.Reverse, "\n") }},
	{"instruction", 12, func(r Row) string { return instructionText(r.Decision.Instruction) }},
	// The kind, cause, fate and recommendation above are today's. These are the ones that the person saw.
	{"kind_when_decided", 18, func(r Row) string { return string(r.Decision.Basis.Kind) }},
	{"cause_when_decided", 20, func(r Row) string { return string(r.Decision.Basis.Cause) }},
	{"fate_when_decided", 18, func(r Row) string { return string(r.Decision.Basis.Fate) }},
	{"recommended_when_decided", 26, func(r Row) string { return string(r.Decision.Basis.Advice()) }},
	{"handed_over_by", 20, func(r Row) string { return cmp.Or(r.Decision.Instruction, &cases.Instruction{}).HandedOverBy }},
	{"tickets", 24, func(r Row) string { return strings.Join(r.Case.Tickets, "\n") }},
	{"month", 9, func(r Row) string { return r.Case.First.UTC().Format(cases.MonthLayout) }},
	{"currency", 9, func(r Row) string { return cmp.Or(r.Case.Money.Currency, r.overcharge().Currency) }},
	{"money", 12, func(r Row) string { return r.Case.Money.Amount }},
	{"excess", 12, func(r Row) string { return r.overcharge().Excess }},
	{"returned", 12, func(r Row) string { return r.overcharge().Returned }},
	{"owed", 12, func(r Row) string { return r.overcharge().Owed }},
	{"overpaid", 12, func(r Row) string { return r.overcharge().Overpaid }},
	{"recovered", 12, func(r Row) string { return r.overcharge().Recovered }},
	{"refund", 30, func(r Row) string { return strings.Join(r.Decision.RefundTexts(), "\n") }},
	{"ended", 11, func(r Row) string { return string(r.Decision.Ending.How) }},
	{"ended_by", 20, func(r Row) string { return r.Decision.Ending.By }},
	{"ended_at", 21, func(r Row) string { return timeText(r.Decision.Ending.At) }},
	{"ended_because", 50, func(r Row) string { return r.Decision.Ending.Reason }},
}

func timeText(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339)
}

func risksText(risks []cases.Risk) string {
	names := make([]string, len(risks))
	for i, risk := range risks {
		names[i] = string(risk)
	}
	return strings.Join(names, " ")
}

func instructionText(instruction *cases.Instruction) string {
	if instruction == nil {
		return ""
	}
	return string(instruction.Status)
}

// A Table takes rows. Finish and Close are those of a [Writer].
type Table interface {
	Add(Row) error
	Finish() error
	Close()
}

// A caseTable has a row for each decision of the period, and one for each case without any.
type caseTable struct {
	Table
	period cases.Period
}

func (t caseTable) Write(c *cases.Case) error {
	if len(c.Decisions) == 0 {
		return t.Add(Row{Case: c})
	}
	again := false
	for _, d := range c.Decisions {
		if !t.period.Contains(d.At) {
			continue
		}
		if err := t.Add(Row{c, d, again}); err != nil {
			return err
		}
		again = true
	}
	return nil
}
