package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// A Visit is the case that a page is about, and the queue from which the reader came to it.
type Visit struct {
	Detail *cases.Detail
	Place  Place
}

// URL is the address of the case or, with a step such as "/notes", of something to do with it.
func (v Visit) URL(step string) string { return v.Place.URL("/cases/" + v.Detail.ID + step) }

// The parameters that one step of a visit hands to the next.
const (
	SeenParameter        = "seen"
	JustDecidedParameter = "after"
)

// Onward is the address of the case to go to once this one is decided.
func (v Visit) Onward(next string) string {
	return v.urlWith(next, "", JustDecidedParameter, v.Detail.ID)
}

func (v Visit) urlWith(id, step, name, value string) string {
	query := v.Place.Parameters()
	query.Set(name, value)
	return (&url.URL{Path: "/cases/" + id + step, RawQuery: query.Encode()}).String()
}

// Names are those by which the page speaks of the customer and the caller.
func (v Visit) Names() cases.Names {
	return cases.Names{Customer: Clip(Customer(v.Detail.Subject, v.Email()), 60), Service: Clip(v.Detail.Caller, 60)}
}

// Email is the customer's, where the records give it beside another id.
func (v Visit) Email() string {
	if email := cases.EmailIn(&v.Detail.Case, v.Detail.Records); !strings.EqualFold(email, v.Detail.Subject) {
		return email
	}
	return ""
}

// Customer prefers an email to an id, unless that id is itself an email or a phone number.
func Customer(subject, email string) string {
	if strings.Contains(subject, "@") || strings.HasPrefix(subject, "+") {
		return subject
	}
	return cmp.Or(email, subject)
}

// CallerName names the caller in a sentence.
func (v Visit) CallerName() string { return serviceName(v.Detail.Caller, 60) }

func serviceName(caller string, limit int) string {
	return cases.Names{Service: Clip(caller, limit)}.Fill("$service")
}

// ReceiverName names the receiver in a sentence.
func (v Visit) ReceiverName() string { return Clip(v.Detail.Receiver, 60) }

// Option finds how an action stands on the case.
func (v Visit) Option(action cases.Action) (cases.Option, bool) {
	if i := slices.IndexFunc(v.Detail.Options, func(o cases.Option) bool { return o.Action == action }); i >= 0 {
		return v.Detail.Options[i], true
	}
	return cases.Option{}, false
}

// Case says what happened to one request, and what to do about it.
type Case struct {
	Visit
	Colleagues []cases.Person
	// Unsaved is what was typed into a form that was refused.
	Unsaved string
	// JustDecided is the id of the case whose decision led on to this one.
	JustDecided string
}

// Warning says what a risk means for this case's customer.
func (v Visit) Warning(risk cases.Risk) string { return risk.WarningTo(v.Names()) }

// Verifiable reports whether a look at the receiver could tell anything about the case.
func (v Visit) Verifiable() bool {
	return !v.Detail.State.Closed() && v.Detail.Cause != reconcile.CauseRepeatedEffect
}

// Untold reports whether a decision's instruction is waiting with nothing taking it to the caller.
func (v Visit) Untold(d *cases.Decision) bool {
	if d.Instruction != nil {
		return d.Instruction.Untold
	}
	return cases.Instructs(&v.Detail.Case, d.Action) && !v.Detail.Reachable
}

func phraseOf(c *cases.Case, d *cases.Decision) string {
	if sum := d.Basis.Returns; sum.Positive() && c.PaysOut() {
		return "take back " + sum.String()
	} else if sum.Positive() && c.Direction != reconcile.DirectionNone {
		return "refund " + sum.String()
	}
	if d.Action == cases.Cancel && (d.Basis.Kind == reconcile.KindDuplicate || d.Basis.Kind == reconcile.KindPossibleDuplicate) {
		return "stop the reversal"
	}
	return d.Action.Facts().Phrase
}

// Decided says who chose what: "Ana decided to issue a new event".
func Decided(c *cases.Case, d *cases.Decision) string {
	verb := " decided to "
	if d.NeedsApproval {
		verb = " proposed to "
	}
	return d.By.Name + verb + phraseOf(c, d)
}

// Record shows one record whole, as it would be posted.
type Record struct {
	Visit
	Record cases.StoredRecord
	JSON   string
}

// Delivery says how far a decision's instruction has got.
func (v Visit) Delivery(d *cases.Decision) Label {
	caller, instruction := v.CallerName(), d.Instruction
	switch status := instruction.Status; {
	case status == cases.Obeyed && !v.Detail.ShowsOutcome(d):
		return Label{Text: "The records no longer show that " + caller + " did it", Tone: Warning}
	case status == cases.Obeyed && v.Detail.Expired:
		return Label{Text: "Records that have since been removed showed what " + caller + " did", Tone: Good}
	case status == cases.Obeyed:
		return Label{Text: "The records show what " + caller + " did", Tone: Good}
	case instruction.HandedOverBy != "":
		return Label{Text: "Handed over by " + instruction.HandedOverBy, Tone: Good}
	case status == cases.Delivered:
		return Label{Text: "Delivered to " + caller, Tone: Good}
	case status == cases.Withdrawn:
		return Label{Text: "The instruction was withdrawn", Tone: Neutral}
	case status == cases.Expired:
		return Label{Text: "The instruction expired before " + caller + " took it", Tone: Danger}
	case !instruction.FetchedAt.IsZero():
		return Label{Text: "Collected by " + caller + ", which has not confirmed it", Tone: Warning}
	case v.Detail.Channel == cases.ByFetch:
		return Label{Text: "Waiting for " + caller + " to collect the instruction", Tone: Warning}
	case len(instruction.Tries) > 0:
		return Label{Text: "Not yet taken by " + caller + ", after " + Count(len(instruction.Tries), "attempt"), Tone: Warning}
	}
	return Label{Text: "On its way to " + caller, Tone: Info}
}
