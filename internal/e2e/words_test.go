package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// textForTheDesk opens every fold of the page, and leaves out the parts for engineers. Ids, the names of a
// request's own fields and the values in it are returned apart, since those are the user's words.
const textForTheDesk = `(() => {
	const main = document.querySelector("main");
	main.querySelectorAll("details").forEach((fold) => fold.open = true);
	main.querySelectorAll(".for-engineers, .code:not(.reply .code)").forEach((part) => part.remove());
	const all = main.innerText;
	main.querySelectorAll("code, .content, .as-sent, .comparison tbody :is(th, .lines)").forEach((part) => part.remove());
	return [all, main.innerText];
})()`

var (
	notForTheDesk = regexp.MustCompile(`(?i)\bcallers?\b|\b(compensate|reissue|ledger)\b|recommended: |` +
		`\$(customer|service)|\bamount\s+\d+\b|[0-9a-f]{8}(-[0-9a-f]{4}){3}`)
	rawCode = regexp.MustCompile(`\b[a-z]+(_[a-z]+)+\b|\[\w[\w ]*\]`)
	// The engine names a request's fields and quotes its values.
	demosOwnWords = regexp.MustCompile(`“[^”]*”|\S*/\S+|client_reference|payment_method`)
)

func wordsNotForTheDesk(b *browsertest.Browser) []string {
	texts := browsertest.Evaluate[[]string](b, textForTheDesk)
	found := notForTheDesk.FindAllString(texts[0], -1)
	return append(found, rawCode.FindAllString(demosOwnWords.ReplaceAllString(texts[1], ""), -1)...)
}

func readAsTheDesk(t *testing.T, b *browsertest.Browser) {
	t.Helper()
	if found := wordsNotForTheDesk(b); len(found) > 0 {
		t.Errorf("%s says %q", b.Path(), found)
	}
}

// readEveryOperatorsPage takes one case of each problem, with its problem's page and each of its choices.
func readEveryOperatorsPage(t *testing.T, s *server, b *browsertest.Browser) {
	t.Helper()
	paths := []string{
		"/", "/queue", "/queue?state=all&cause=gave_up&caller=orders", "/queue?state=awaiting_caller", "/problems",
	}
	seen := map[string]bool{}
	for _, c := range s.Cases("") {
		if !seen[c.Problem+c.State] {
			seen[c.Problem+c.State] = true
			paths = append(paths, "/cases/"+c.ID, "/problems/"+c.Problem)
		}
	}
	for i := 0; i < len(paths); i++ {
		Equal(t, paths[i], b.Visit(paths[i]), 200)
		readAsTheDesk(t, b)
		paths = append(paths, browsertest.Evaluate[[]string](b,
			`[...document.querySelectorAll(".steps a, .more-steps a")].map((link) => link.pathname)`)...)
	}
	if len(paths) < 150 {
		t.Errorf("only %d pages were read", len(paths))
	}
}

func textsOf(b *browsertest.Browser, selector string) string {
	return strings.Join(browsertest.Evaluate[[]string](b, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].map((e) => e.innerText.replace(/\s+/g, " ").trim())`, selector)), " | ")
}

func TestADoubleChargeIsToldInTheDesksWords(t *testing.T) {
	t.Parallel()
	const event = "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b"
	s, at := serve(t), time.Now().Add(-time.Hour).Truncate(time.Second)
	b := s.firstAdmin()
	order := Object{
		"subject_email": "anna@example.com",
		"material":      Object{"amount": 4900, "currency": "usd", "metadata": Object{"order_id": "1041"}},
	}
	paid := DoubleCharge("cus_7035", event, 4900, "usd", at)
	first, second := With(paid[0], order, Object{"result_id": "pi_a"}), With(paid[1], order, Object{"result_id": "pi_b"})
	later := func(minutes int) Object { return Object{"time": at.Add(time.Duration(minutes) * time.Minute)} }
	c := s.Open(first, second,
		With(refundAtReceiver("pi_a", "20.00"), later(5)),
		With(caseStateOf("pi_a", "partially_refunded"), later(5), Object{"amount_returned": "20.00"}),
		With(refundAtReceiver("pi_b", "29.00"), later(10)), With(caseStateOf("re_pi_b", "failed"), later(15)))

	b.Visit("/queue")
	b.Shows("anna@example.com was charged $49.00 twice", "Order 1041", "Refund $29.00")
	inspect(b, "words-queue")
	b.Follow("Assign to me")
	Equal(t, "warning", textsOf(b, "[role=status].warning"), "Nothing was selected. Tick the cases first.")
	readAsTheDesk(t, b)

	b.Visit("/cases/" + c.ID)
	b.Shows("Order 1041", "Email anna@example.com", "amount $49.00",
		"Refund $29.00… anna@example.com gets $29.00 back, once checkout has made the refund.")
	Equal(t, "timeline", textsOf(b, ".timeline .entry > p"), "Sent, and it was accepted | Sent, and it was accepted | "+
		"Accepted a refund of $20.00 | Accepted a refund of $29.00 | The refund of $29.00 failed | "+
		"Opened: duplicate (a new key on each try). The advice was to refund what is owed.")
	inspect(b, "words-duplicate")
	b.Lacks(event)
	b.Toggle("Show keys and codes")
	b.Shows("key " + event + "-a")
	Equal(t, "the sweep sees what is shown", len(wordsNotForTheDesk(b)) > 0, true)

	b.Follow("Refund $29.00…")
	b.Shows("You tell the team of checkout to refund $29.00 to anna@example.com, and no more.",
		"anna@example.com was charged $49.00 twice")
	inspect(b, "words-refund")
	b.Fill("Reason", "One order.")
	b.Follow("Refund $29.00")
	Equal(t, "warning", textsOf(b, "[role=status].warning"),
		"You decided to refund $29.00. Samekey has not told checkout.")
	b.Shows("State Waiting for checkout", "Not passed on to checkout")
	inspect(b, "words-waiting")
	readAsTheDesk(t, b)

	apart := DoubleCharge("cus_1", "o2", 3000, "usd", at.Add(-72*time.Hour))
	review := s.Open(apart[0], With(apart[1], later(0)))
	Equal(t, "advice", review.Recommended, "review")
	b.Visit("/cases/" + review.ID)
	Equal(t, "buttons", textsOf(b, ".steps a"), "Refund $30.00… | Mark as handled… | Dismiss…")
	inspect(b, "words-review")
	b.Follow("Refund $30.00…")
	b.Toggle("If so, cus_1 loses one that was meant")
	b.Fill("Reason", "They ordered once.")
	b.Follow("Refund $30.00")
	b.Shows("Risk accepted: These may be separate requests")
	readAsTheDesk(t, b)
}

func TestTwoRequestsShowWhereTheyDifferAndWhatEachChoiceGives(t *testing.T) {
	t.Parallel()
	const rule = "{match: POST /parcels, once_per: 7d, each: /order, fresh: [/batch]}"
	s := serve(t, withConfig(t, "receivers: {depot: {operations: ["+rule+"]}}"))
	b := s.firstAdmin()
	letter := func(day, eta string) Object {
		text := strings.Repeat("We thank you. ", 60) + "It comes on " + day + " morning." +
			strings.Repeat(" Kind regards.", 60)
		return Object{"event_id": "a", "material": Object{"eta": eta, "text": text}}
	}
	pair := Conflict("a")
	c := s.Open(With(pair[0], letter("Monday", "Jan 2")), With(pair[1], letter("Friday", "Jan 8")))
	b.Visit("/cases/" + c.ID)
	Equal(t, "marked", textsOf(b, ".comparison mark"), "Mon | Fri")
	Equal(t, "choices", textsOf(b, ".steps > div"),
		"Preserve the original… customer-of-a keeps the first one (eta “Jan 2”), and gets nothing new. | "+
			"Issue a new event… customer-of-a gets this one (eta “Jan 8”), as well as the first.")
	inspect(b, "words-conflict")
	b.Follow("Issue a new event…")
	Equal(t, "marked", textsOf(b, "mark"), "Fri | Mon")
	inspect(b, "words-reissue")

	at := time.Now().Add(-time.Hour)
	declined := With(Charge("cus_1", "o1", "a", 3000, "usd", at),
		Object{"status": 402, "error_code": "card_declined", "result_id": ""})
	refused := With(Charge("cus_1", "o1", "a", 2400, "usd", at.Add(time.Minute)),
		Object{"status": 400, "error_code": "idempotency_error", "result_id": ""})
	b.Visit("/cases/" + s.Open(declined, refused).ID)
	b.Shows("cus_1 is charged $24.00, and has no earlier one.", "amount $30.00 $24.00 Matters",
		"was rejected (card declined)")
	readAsTheDesk(t, b)

	parcel := func(batch string, age time.Duration) Object {
		return With(Sent("p-"+batch), Under(batch), Object{
			"time": Ago(age), "receiver": "depot", "operation": "POST /parcels",
			"material": Object{"order": "o-17", "batch": batch},
		})
	}
	b.Visit("/cases/" + s.Open(parcel("b1", 2*time.Hour), parcel("b2", time.Hour)).ID)
	b.Shows("batch b1 b2 Expected")
}
