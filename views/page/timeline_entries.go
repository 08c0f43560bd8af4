package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

var callerOutcomes = map[reconcile.Outcome]Label{
	reconcile.OutcomeAccepted: {Text: "Sent, and it was accepted", Tone: Good},
	reconcile.OutcomeReplayed: {Text: "Sent, and got an earlier result back", Tone: Info},
	reconcile.OutcomeConflict: {Text: "Sent, and was refused", Tone: Danger},
	reconcile.OutcomeInFlight: {Text: "Sent, and was told to wait", Tone: Warning},
	reconcile.OutcomeRejected: {Text: "Sent, and it was rejected", Tone: Danger},
	reconcile.OutcomeUnknown:  {Text: "Sent, and got no clear answer", Tone: Warning},
}

var receiverOutcomes = map[reconcile.Outcome]Label{
	reconcile.OutcomeAccepted: {Text: "Accepted it", Tone: Good},
	reconcile.OutcomeReplayed: {Text: "Gave an earlier result back", Tone: Info},
	reconcile.OutcomeConflict: {Text: "Refused it: the key was taken", Tone: Danger},
	reconcile.OutcomeInFlight: {Text: "Was still working on the key", Tone: Warning},
	reconcile.OutcomeRejected: {Text: "Rejected it", Tone: Danger},
	reconcile.OutcomeUnknown:  {Text: "Gave no clear answer", Tone: Warning},
}

func (v Visit) recordLabel(r *cases.StoredRecord) Label {
	outcome := v.Detail.Profile.Outcome(&r.Record)
	switch {
	case v.isOwnRefund(r):
		return v.ownRefundLabel(r)
	case r.Type == reconcile.TypeVerification && r.ByConnection && outcome.Success():
		return Label{Text: "Samekey looked it up: it is there", Tone: Good}
	case r.Type == reconcile.TypeVerification && r.ByConnection:
		return Label{Text: "Samekey looked it up: it is not there", Tone: Danger}
	case r.Returned != "":
		return Label{Text: "Refunded so far: " + Clip(v.inItsCurrency(r, r.Returned), 60), Tone: Neutral}
	case r.Type == reconcile.TypeState:
		return v.stateLabel(r)
	case r.Type == reconcile.TypeEffect:
		return Label{Text: "Ran the step “" + inWords(r.Stage) + "”", Tone: Neutral}
	case r.Type == reconcile.TypeVerification && outcome.Success():
		return Label{Text: "Looked up: it is there", Tone: Good}
	case r.Type == reconcile.TypeVerification:
		return Label{Text: "Looked up: it is not there", Tone: Danger}
	case r.Reverses != "" && r.Amount != "" && r.Side == reconcile.SideReceiver && outcome.Success():
		return Label{Text: "Accepted a refund of " + Clip(v.inItsCurrency(r, r.Amount), 60), Tone: Neutral}
	case r.IsRow():
		return Label{Text: "Has this result in its books", Tone: Neutral}
	}
	label := callerOutcomes[outcome]
	if r.Side == reconcile.SideReceiver {
		label = receiverOutcomes[outcome]
	}
	if r.Reverses != "" && v.Detail.Money.Positive() {
		label.Text = "The refund: " + strings.ToLower(label.Text)
	} else if r.Reverses != "" {
		label.Text = "The reversal: " + strings.ToLower(label.Text)
	}
	if outcome == reconcile.OutcomeRejected && r.ErrorCode != "" {
		label.Text += " (" + inWords(r.ErrorCode) + ")"
	} else if outcome.Success() && r.State != "" {
		label.Text += " (" + inWords(r.State) + ")"
	}
	return label
}

// stateLabel says so where the state is a refund's, which would otherwise read as the payment's.
func (v Visit) stateLabel(r *cases.StoredRecord) Label {
	for _, send := range v.Detail.OwnSends() {
		i := slices.IndexFunc(send.Returns, func(back reconcile.Return) bool { return back.ID == r.ResultID })
		if i < 0 || r.ResultID == send.ResultID || send.Returns[i].Status.IsDispute() {
			continue
		}
		refund := strings.TrimSuffix("The refund of "+send.Returns[i].Money.String(), " of ")
		if strings.EqualFold(r.State, string(reconcile.ReturnFailed)) {
			return Label{Text: refund + " failed", Tone: Danger}
		}
		return Label{Text: refund + " is now marked “" + inWords(r.State) + "”", Tone: Neutral}
	}
	return Label{Text: "Now " + inWords(r.State), Tone: Neutral}
}

func (v Visit) inItsCurrency(r *cases.StoredRecord, amount string) string {
	return reconcile.Money{Amount: amount, Currency: strings.ToUpper(cmp.Or(r.Currency, v.Detail.Money.Currency))}.String()
}

func (v Visit) recordEntry(r *cases.StoredRecord) *Entry {
	entry := &Entry{
		Label: v.recordLabel(r), At: r.Time, Times: max(r.Attempts, 1), Until: r.LastTime,
		Result: cmp.Or(r.EffectID, r.ResultID), URL: v.URL("/records/" + r.Digest.String()), record: r,
	}
	if r.Voided {
		entry.Label = Label{Text: "Voided, and not counted: " + entry.Text, Tone: Neutral}
	}
	if r.Key != v.Detail.Incoming.Key || len(v.Detail.Keys) > 1 {
		entry.note("key", r.Key)
	}
	entry.note("event", r.EventID)
	entry.note("reverses", r.Reverses)
	if r.EffectID != "" {
		entry.note("result", r.ResultID)
	}
	entry.note("state", r.State)
	entry.noteAnswer(r.Status, r.ErrorCode)
	if r.Decision != "" {
		entry.Text += ", and then chose to " + inWords(r.Decision)
	}
	if v.isOwnRefund(r) {
		entry.record = nil // it belongs in neither side's lane
	}
	return entry
}

func (e *Entry) note(name, value string) {
	if value != "" {
		e.Facts = append(e.Facts, Field{name, Value{Text: value}})
	}
}

func (e *Entry) noteAnswer(status int, code string) {
	if status != 0 {
		code = strings.TrimSpace(fmt.Sprint(status, " ", code))
	}
	e.note("answer", code)
}

func happening(at time.Time, tone Tone, text, quote string) *Entry {
	return &Entry{Label: Label{Text: text, Tone: tone}, At: at, Times: 1, Quote: quote}
}

func (v Visit) decisionEntries(d *cases.Decision) []*Entry {
	decided := happening(d.At, Info, Decided(&v.Detail.Case, d), d.Reason)
	decided.note("keeping", d.Keep)
	decided.note("new key", d.NewKey)
	for _, risk := range d.Acknowledged {
		decided.Risks = append(decided.Risks, v.Warning(risk))
	}
	if d.Status == cases.Replaced || d.Status == cases.Lapsed {
		decided.Label = Label{Text: decided.Text + " (since " + string(d.Status) + ")", Tone: Neutral}
	}
	entries := []*Entry{decided}
	switch {
	case d.Ending.How == cases.EndedByWithdrawal:
		entries = append(entries, happening(d.ReviewedAt, Neutral, d.Reviewer.Name+" withdrew the proposal", ""))
	case d.Status == cases.Rejected:
		entries = append(entries, happening(d.ReviewedAt, Danger, d.Reviewer.Name+" rejected the proposal", ""))
	case !d.ReviewedAt.IsZero():
		entries = append(entries, happening(d.ReviewedAt, Good, d.Reviewer.Name+" approved the proposal", ""))
	}
	if d.Instruction != nil {
		entries = append(entries, v.deliveryEntries(d.Instruction)...)
	}
	return entries
}

func (v Visit) deliveryEntries(instruction *cases.Instruction) []*Entry {
	var entries []*Entry
	for _, try := range instruction.Tries {
		entry := happening(try.At, Warning, "Tried to tell "+v.CallerName(), "")
		if try.Status/100 == 2 {
			entry.Label = Label{Text: "Told " + v.CallerName(), Tone: Good}
		}
		entry.noteAnswer(try.Status, try.Error)
		entries = append(entries, entry)
	}
	if !instruction.FetchedAt.IsZero() {
		entries = append(entries, happening(instruction.FetchedAt, Good, "The instruction was fetched by "+v.CallerName(), ""))
	}
	if by := instruction.HandedOverBy; by != "" {
		entries = append(entries, happening(instruction.DeliveredAt, Good, by+" handed the decision over to the team of "+v.CallerName(), ""))
	}
	return entries
}

func eventEntry(event cases.Event) *Entry {
	switch event.Kind {
	case cases.EventNote, cases.EventVerified:
		return happening(event.At, Violet, event.Person+" left a note", event.Text)
	case cases.EventReopened:
		return happening(event.At, Warning, event.Person+" reopened the case", event.Text)
	default:
		text := event.InWords()
		if event.Person != "" {
			text = strings.TrimSuffix(text, ".") + " (by " + event.Person + ")"
		}
		return happening(event.At, Neutral, text, "")
	}
}
