package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/cases"
)

type Audit struct {
	// The filter, as it was typed.
	Person, Action, Target, From, To string

	People, Actions []string
	Entries         []audit.Entry
	Targets         analysis.Targets
	Pager           Pager
}

func (p Audit) Filtered() bool { return p.Person+p.Action+p.Target+p.From+p.To != "" }

type Exports struct {
	From, To, Format string
	Checkpoint       audit.Checkpoint
	PublicKey        string
}

// AuditTabs are the two halves of the audit section.
func AuditTabs(f Frame) []Link {
	return []Link{{"Log", "/audit", f.Path == "/audit"}, {"Exports", "/audit/exports", f.Path != "/audit"}}
}

// About names what an entry was done to, with the address of its page if it has one.
func (p Audit) About(entry audit.Entry) Link {
	if c, ok := p.Targets.Cases[entry.Target]; ok {
		return caseLink(c)
	}
	if c, ok := p.Targets.Verifications[entry.Target]; ok {
		link := caseLink(c)
		return Link{Text: "Verification: " + link.Text, URL: link.URL}
	}
	if problem, ok := p.Targets.Problems[entry.Target]; ok {
		return Link{Text: Cause(problem.Cause) + ", " + Between(problem.Caller, problem.Receiver), URL: "/problems/" + problem.ID}
	}
	if run, ok := p.Targets.Bulks[entry.Target]; ok {
		return Link{Text: BulkAction(run.Action).Text + ", on " + Count(run.Cases, "case"), URL: "/bulk/" + run.ID}
	}
	return Link{Text: cmp.Or(p.Targets.Submissions[entry.Target], entry.Target)}
}

// caseLink takes nil for a case that is no longer stored.
func caseLink(c *cases.Case) Link {
	if c == nil {
		return Link{Text: "A case that is gone"}
	}
	customer := cmp.Or(c.Subject, c.EventID, "an unnamed customer")
	return Link{Text: Kind(c.Kind).Text + " for " + customer, URL: "/cases/" + c.ID}
}

// AuditAction names an action of the log, as its filter offers it.
func AuditAction(action string) string {
	if action == refundsPaused {
		return "Refunds paused or resumed"
	}
	return Words(action)
}

const refundsPaused = "refunds_paused"

// Did says what an entry records.
func Did(entry audit.Entry) string {
	if entry.Action == refundsPaused && entry.Facts["paused"] == "false" {
		return "Refunds resumed"
	}
	return Words(entry.Action)
}

// AuditFact names one of an entry's facts.
func AuditFact(name string) string {
	return cmp.Or(map[string]string{"event_id_from": "Order’s field", "since": "History from"}[name], Words(name))
}

// FactNames lists an entry's facts in a stable order.
func FactNames(facts map[string]string) []string { return slices.Sorted(maps.Keys(facts)) }
