package page

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/samekey/samekey/internal/audit"
)

// Audit is the log, filtered.
type Audit struct {
	// The filter, as it was typed.
	Person, Action, Target, From, To string

	People, Actions []string
	Entries         []audit.Entry
	Pager           Pager
}

// Filtered reports whether any entries are being left out.
func (p Audit) Filtered() bool { return p.Person+p.Action+p.Target+p.From+p.To != "" }

// Exports offers the files that an auditor can take away.
type Exports struct {
	From, To, Format string
	Checkpoint       audit.Checkpoint
	PublicKey        string
}

// AuditTabs are the two halves of the audit section.
func AuditTabs(f Frame) []Link {
	return []Link{{"Log", "/audit", f.Path == "/audit"}, {"Exports", "/audit/exports", f.Path != "/audit"}}
}

// IsCase reports whether an entry's target is a case, and so has a page.
func IsCase(entry audit.Entry) bool {
	caseActions := []string{audit.CaseErased, audit.CaseExpired, "noted", "verified", "assigned", "reopened", "held", "released"}
	return uuid.Validate(entry.Target) == nil && (entry.Facts["decision"] != "" || slices.Contains(caseActions, entry.Action))
}

// FactNames lists an entry's facts in a stable order.
func FactNames(facts map[string]string) []string { return slices.Sorted(maps.Keys(facts)) }
