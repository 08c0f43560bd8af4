package cases

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

var (
	noon     = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)
	operator = Person{ID: "1", Name: "An operator"}
)

// A desk holds in memory what a server stores: the records of one group, and their cases.
type desk struct {
	t       testing.TB
	config  reconcile.Config
	now     time.Time
	records []reconcile.Record
	cases   []Case
	issues  []Issue
	topics  map[string][]Topic
	bodies  map[string][]byte
	// ignoring has the receivers that were seen to ignore keys, in this group or another.
	ignoring map[string]bool
}

func newDesk(t testing.TB, lines ...string) *desk {
	d := &desk{t: t, now: noon, topics: map[string][]Topic{}, bodies: map[string][]byte{}, ignoring: map[string]bool{}}
	d.config = providers.Config()
	d.post(lines...)
	return d
}

// post takes records in short: minutes ago, then the members that follow the usual ones.
func (d *desk) post(lines ...string) {
	d.t.Helper()
	for _, line := range lines {
		var minutes float64
		age, members, _ := strings.Cut(line, " ")
		_, _ = fmt.Sscan(age, &minutes)
		if !strings.Contains(members, `"receiver":`) {
			members += `,"receiver":"messagehop"`
		}
		at := d.now.Add(-time.Duration(minutes * float64(time.Minute))).Format(time.RFC3339Nano)
		if !strings.Contains(members, `"subject":`) {
			members += `,"subject":"ada"`
		}
		text := fmt.Sprintf(`{"time":%q,"caller":"shop",%s}`, at, members)
		batch, err := ingest.Mapping{}.ReadRequest(strings.NewReader(text), "application/json", "", ingest.Options{Config: providers.Config(), Feeds: providers.Feeds, Now: d.now})
		if err != nil || len(batch.Records) != 1 {
			d.t.Fatalf("%s: %v %v", text, err, batch.Rejected)
		}
		d.records = append(d.records, batch.Records...)
	}
	d.judge()
}

func (d *desk) judge() {
	for _, change := range Judge(d.cases, Read(d.records, make([]Unit, len(d.records)), d.config, d.now), d.now) {
		if !slices.ContainsFunc(d.cases, func(c Case) bool { return c.ID == change.Case.ID }) {
			d.cases = append(slices.Clip(d.cases), *change.Case)
		}
	}
	d.cases = slices.DeleteFunc(d.cases, func(c Case) bool { return c.MergedInto != "" })
	for i := range d.cases {
		if c := &d.cases[i]; c.Kind == reconcile.KindDuplicate && c.Cause == reconcile.CauseKeyIgnored {
			d.ignoring[c.Receiver] = true
		}
	}
}

func (d *desk) wait(span time.Duration) {
	d.now = d.now.Add(span)
	d.judge()
}

func (d *desk) first() *Case { return &d.cases[0] }

// owner finds a case by its id, or by that of one merged into it.
func (d *desk) owner(id string) *Case {
	if i := slices.IndexFunc(d.cases, func(c Case) bool { return slices.Contains(FamilyOf(&c), id) }); i >= 0 {
		return &d.cases[i]
	}
	return nil
}

// around answers as the store's queries would.
func (d *desk) around(c *Case) Circumstances { return d.under(c, Topics) }

func (d *desk) under(c *Case, topicsOf func(*Case, reconcile.Profile) []Topic) Circumstances {
	in := Circumstances{Profile: d.config.Profile(c.Receiver), Now: d.now, IgnoresKeys: d.ignoring[c.Receiver]}
	for _, issue := range d.issues {
		issuer, replaced := d.owner(issue.CaseID), issue.Replaces
		if issuer.ID != c.ID && issue.Key == c.Incoming.Key {
			in.Parent = issuer
		}
		near := replaced.EventID != "" && replaced.EventID == c.Incoming.EventID || replaced.Key != "" && replaced.Key == c.Incoming.Key
		if issuer.ID == c.ID || near && in.Profile.Agree(replaced, c.Incoming) {
			issue.CaseID, issue.Failed = issuer.ID, KeyFailed(issuer, issue.Key)
			in.Earlier = append(in.Earlier, issue)
		}
	}
	wanted := topicsOf(c, in.Profile)
	for _, other := range d.cases {
		filed := func(id string) bool {
			return slices.ContainsFunc(d.topics[id], func(topic Topic) bool { return slices.Contains(wanted, topic) })
		}
		if other.ID != c.ID && slices.ContainsFunc(FamilyOf(&other), filed) {
			in.Others = append(in.Others, other)
		}
	}
	return in
}

func codeOf(err error) string {
	if refusal, refused := errors.AsType[*fault.Error](err); refused {
		return refusal.Code.Name
	}
	return ""
}

// try gives the code of the refusal, or "" once the decision is in force.
func (d *desk) try(c *Case, choice Choice) string {
	in := d.around(c)
	choice.CaseVersion = cmp.Or(choice.CaseVersion, c.Version)
	if err := c.Guard(choice, in); err != nil {
		return codeOf(err)
	}
	d.enact(c, c.Decide(NewID(), choice, operator, false, in), in)
	return ""
}

func (d *desk) enact(c *Case, made *Decision, in Circumstances) {
	body, issue := c.Enact(made, secret.Key("a key"), in)
	d.bodies[made.ID], d.topics[c.ID] = body, append(d.topics[c.ID], c.TopicsOf(made, in.Profile)...)
	if issue != nil {
		d.issues = append(d.issues, *issue)
	}
	c.Settle(d.now)
	d.judge()
}

// deliver hands over the instructions that wait and are still safe.
func (d *desk) deliver() (bodies [][]byte) {
	for i := range d.cases {
		c := &d.cases[i]
		switch made := c.InForce(); {
		case made == nil || !made.waiting() || !d.now.Before(made.Instruction.ExpiresAt):
		case c.Unsafe(made, d.around(c)):
			StopSending(c)
			c.Settle(d.now)
		default:
			made.Instruction.Status, bodies = Delivered, append(bodies, d.bodies[made.ID])
		}
	}
	return bodies
}

// find records a finding, or gives the code of its refusal.
func (d *desk) find(c *Case, found Verification) string {
	var evidence []StoredRecord
	for _, r := range d.records {
		if slices.ContainsFunc(c.Evidence, func(ref RecordRef) bool { return ref.Digest == r.Digest }) {
			evidence = append(evidence, StoredRecord{Record: r, ByOperator: r.Type == reconcile.TypeVerification})
		}
	}
	known := OnRecord{Evidence: evidence}
	if found.Found {
		reading := Read(d.records, make([]Unit, len(d.records)), d.config, d.now)
		known.Holders = HoldersOf(found.ResultID, d.records, reading)
	}
	lookup, err := c.Finds(found, known, d.around(c))
	if err != nil {
		return codeOf(err)
	}
	d.records = slices.DeleteFunc(slices.Clone(d.records), func(r reconcile.Record) bool {
		return slices.ContainsFunc(lookup.Corrected, func(voided StoredRecord) bool { return voided.Digest == r.Digest })
	})
	d.records = append(d.records, lookup.Record)
	d.judge()
	return ""
}

func (d *desk) decide(action Action, keep string, risks ...Risk) *Decision {
	d.t.Helper()
	if code := d.try(d.first(), Choice{Action: action, Keep: keep, Acknowledge: risks}); code != "" {
		d.t.Fatalf("%s was refused: %s; the case has %s", action, code, d.options(d.first()))
	}
	return d.first().InForce()
}

// options spells each action that tells the caller, with its risks after + or its refusal after !.
func (d *desk) options(c *Case) string {
	var options []string
	for _, action := range c.Offered() {
		text := string(action)
		if refusal := c.Refusal(action, d.around(c)); refusal != nil {
			text += "!" + refusal.Code.Name
		} else {
			for _, risk := range c.Risks(action, d.around(c)) {
				text += "+" + string(risk)
			}
		}
		if action.TellsCaller() {
			options = append(options, text)
		}
	}
	return strings.Join(options, " ")
}

// status spells the first case's state, and that of the instruction in force.
func (d *desk) status() string {
	c := d.first()
	if made := c.InForce(); made != nil && made.Instruction != nil {
		return string(c.State) + " " + string(made.Instruction.Status)
	}
	return string(c.State)
}

func (d *desk) advice() string {
	advised, _ := d.first().Advised()
	return string(advised)
}

func (d *desk) says(what, text, part string) {
	d.t.Helper()
	if !strings.Contains(text, part) {
		d.t.Errorf("%s: %q does not say %q", what, text, part)
	}
}

func (d *desk) want(what, got, want string) {
	d.t.Helper()
	if got != want {
		d.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// The ledgers that the tests start from.
const (
	shipped  = `"key":"k","event_id":"a","material":{"t":"shipped"}`
	delayed  = `"event_id":"b","material":{"t":"delayed"}`
	timedOut = `60 ` + shipped
	accepted = `60 ` + shipped + `,"status":202,"result_id":"m1"`
	refused  = `50 "key":"k",` + delayed + `,"status":409`
	repeated = `59.99 "key":"k2","event_id":"a","material":{"t":"shipped"},"status":202,"result_id":"m2"`
	third    = `59.98 "key":"k3","event_id":"a","material":{"t":"shipped"},"status":202,"result_id":"m3"`
	resent   = `40 "key":"k2",` + delayed + `,"status":202,"result_id":"m2"`
	notThere = `0 "type":"verification","key":"k","outcome":"rejected"`
	there    = `0 "type":"verification","key":"k","outcome":"accepted","result_id":"m1"`
)

func refund(result string) string {
	return `0 "type":"state","state":"refunded","result_id":"` + result + `"`
}

// underNewKey is the caller's report of sending a reissue.
func underNewKey(made *Decision, answer string) string {
	return fmt.Sprintf(`0 "key":%q,"event_id":%q,"material":{"t":"delayed"},%s`, made.NewKey, made.NewEventID, answer)
}
