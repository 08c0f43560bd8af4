package desk_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/internal/testing/apptest"
)

const (
	heldLine    = `"receiver":"sms","key":"k","event_id":"a","subject":"ada","material":{"t":"shipped"},"status":202`
	refusedLine = `"receiver":"sms","key":"k","event_id":"b","subject":"ada","material":{"t":"late","n":2},"status":409`
)

type ledger struct {
	*apptest.Team

	db *sql.DB
}

func newLedger(t *testing.T) *ledger {
	t.Parallel()
	m := apptest.NewTeam(t)
	m.Configure("")
	return &ledger{m, m.Connect()}
}

func (l *ledger) report(lines ...string) {
	l.Store(l.Read(false, lines...))
	l.CatchUp()
}

func (l *ledger) refusal() []string { return []string{l.Line(0, heldLine), l.Line(300, refusedLine)} }

func (l *ledger) sentAs(key, event string) string {
	return l.Line(3000, strings.NewReplacer(`"k"`, `"`+key+`"`, `"b"`, `"`+event+`"`, "409", "202").Replace(refusedLine))
}

func (l *ledger) open(key string) cases.Case {
	l.T.Helper()
	for _, c := range l.Cases() {
		if c.State == cases.Open && slices.Contains(c.Keys, key) {
			return c
		}
	}
	l.T.Fatalf("no case of %s is open: %s", key, l.Verdicts())
	return cases.Case{}
}

// option spells the refusal of an action, or else its risks.
func (l *ledger) option(key string, action cases.Action) string {
	detail, err := l.Desk.Case(l.T.Context(), auth.AdminToken, l.open(key).ID)
	l.OK(err)
	option := detail.Options[slices.IndexFunc(detail.Options, func(o cases.Option) bool { return o.Action == action })]
	if option.Refusal != nil {
		return option.Refusal.Code.Name
	}
	return fmt.Sprint(option.Risks)
}

func (l *ledger) wantOption(what, key string, action cases.Action, want string) {
	l.T.Helper()
	if got := l.option(key, action); got != want {
		l.T.Errorf("%s: %s has %s, want %s", what, action, got, want)
	}
}

func (l *ledger) importLines(lines []string) {
	options, err := l.Intake.ReadingOptions(l.T.Context(), ingest.Binding{})
	l.OK(err)
	file, err := ingest.OpenFile(strings.NewReader(strings.Join(lines, "\n")), "f.jsonl", ingest.Mapping{}, options)
	l.OK(err)
	_, err = l.Intake.Import(l.T.Context(), auth.CommandLine, intake.Input{Name: "f.jsonl", File: file}, func(ingest.Batch) {})
	l.OK(err)
	l.CatchUp()
}

func TestNoRetryGoesToARouteThatIgnoredAKey(t *testing.T) {
	l := newLedger(t)
	at := func(second int, path, more string) string {
		return l.Line(second, `"receiver":"sms","operation":"POST /customers/`+path+`","material":{"n":1},`+more)
	}
	l.report(
		at(0, "cus_1/charges", `"key":"twice","subject":"1","event_id":"1","status":200,"result_id":"a"`),
		at(60, "cus_1/charges", `"key":"twice","subject":"1","event_id":"1","status":200,"result_id":"b"`),
		at(90, "cus_2/charges", `"key":"same","subject":"2","event_id":"2"`),
		at(90, "cus_3/notes", `"key":"other","subject":"3","event_id":"3"`))
	l.wantOption("on that route", "same", cases.Retry, "unsafe_retry")
	l.wantOption("on another", "other", cases.Retry, "[]")
}

func TestACorrectedImportGetsNoSecondKeyUnwarned(t *testing.T) {
	t.Parallel()
	for name, mistake := range map[string][]string{
		"subject":       {`"ada"`, `"Ada L"`},
		"event":         {`"b"`, `"row 2"`},
		"content":       {`"n":2`, `"n":"2 items"`},
		"key and event": {`"k"`, `"x"`, `"b"`, `"y"`},
		"receiver":      {`"sms"`, `"texts"`},
	} {
		t.Run(name, func(t *testing.T) {
			l, wrong := newLedger(t), strings.NewReplacer(mistake...).Replace
			l.importLines([]string{wrong(l.refusal()[0]), wrong(l.refusal()[1])})
			_, err := l.Reissue(l.Cases()[0].Keys[0])
			l.OK(err)
			imported := l.Count(l.db, `SELECT max(id) FROM submissions`)
			l.OK(l.Intake.Void(t.Context(), auth.CommandLine, int64(imported), "Wrong."))
			another := strings.NewReplacer(`"k"`, `"k2"`, `"a"`, `"c"`, `"b"`, `"d"`, "ada", "bob").Replace
			l.importLines(append(l.refusal(), l.Line(9, another(heldLine)), l.Line(99, another(refusedLine))))
			l.wantOption("the same request", "k", cases.Reissue, "[ordered_elsewhere]")
			detail, err := l.Desk.Case(t.Context(), auth.AdminToken, l.open("k").ID)
			if advised, _ := detail.Advised(); err != nil || advised != "review" {
				t.Errorf("the advice is to %s (%v)", advised, err)
			}
			for advice, want := range map[string]string{"review": "[k]", "reissue": "[k2]"} {
				filter := cases.Filter{State: "open", Recommended: advice}
				listed, _, err := l.Desk.Cases(t.Context(), auth.AdminToken, filter, "", 10)
				if err != nil || len(listed) != 1 || fmt.Sprint(listed[0].Keys, listed[0].Recommended) != want+advice {
					t.Errorf("the list of cases to %s has %d (%v), want %s", advice, len(listed), err, want)
				}
			}
			l.wantOption("another customer's", "k2", cases.Reissue, "[]")
		})
	}
}

func TestARestoredServerGivesNoSecondKeyUnwarned(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		// before and after are settings that the backup lacks, made before or after the case opened.
		before, after, want string
	}{
		"nothing else is lost":      {want: "[]"},
		"a later ignore is lost":    {after: ", ignore: [/n]", want: "[]"},
		"a later redact is lost":    {after: ", redact: [/n]", want: "[]"},
		"an earlier ignore is lost": {before: ", ignore: [/n]", want: "[ordered_elsewhere]"},
		"an earlier redact is lost": {before: ", redact: [/n]", want: "[ordered_elsewhere]"},
	} {
		t.Run(name, func(t *testing.T) {
			l, other := newLedger(t), apptest.NewTeam(t)
			l.Configure(test.before)
			l.report(l.refusal()...)
			l.Configure(cmp.Or(test.after, test.before))
			l.CatchUp()
			first, err := l.Reissue("k")
			l.OK(err)

			other.Began = l.Began
			restored := &ledger{other, other.Connect()}
			restored.Configure("")
			restored.report(append(l.refusal(), l.sentAs(first.NewKey, first.NewEventID))...)
			restored.wantOption("restored", "k", cases.Reissue, test.want)
			if second, err := restored.Reissue("k"); test.want == "[]" && second.NewKey != first.NewKey {
				t.Errorf("got the key %q (%v), want %s", second.NewKey, err, first.NewKey)
			}
		})
	}
}

func TestAWaitingReissueIsWithdrawnWhenALostOneIsReported(t *testing.T) {
	l := newLedger(t)
	l.report(l.refusal()...)
	fetch := func() int {
		bodies, err := l.Callers.FetchInstructions(t.Context(), intake.Sender{Binding: ingest.Binding{Caller: "shop"}}, 10)
		l.OK(err)
		return len(bodies)
	}
	fetch()
	_, err := l.Reissue("k")
	l.OK(err)
	before := fetch()
	l.report(l.sentAs("lost", "reissue-"+strings.Repeat("0", 24)))
	if after := fetch(); before != 1 || after != 0 {
		t.Errorf("the caller got %d instructions before, and %d after", before, after)
	}
	l.wantOption("back in the queue", "k", cases.Reissue, "[already_instructed ordered_elsewhere]")
}

func TestAFindingCannotNameAnotherCustomersResult(t *testing.T) {
	l := newLedger(t)
	l.report(l.Line(0, heldLine+`,"result_id":"m1"`), l.Line(0, `"receiver":"sms","key":"lost","subject":"bob"`))
	find := func(id string) error {
		found := cases.Verification{Found: true, ResultID: id, Corrects: true}
		return l.Desk.Verify(t.Context(), auth.AdminToken, l.open("lost").ID, found)
	}
	l.Want("the other customer's", find("m1"), "invalid")
	l.Want("a result on no record", find("m2"), "")
}
