package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/samekey/samekey/internal/testing/browsertest"
)

func rowsShown(b *browsertest.Browser) int {
	return browsertest.Evaluate[int](b, `document.querySelectorAll(".queue tbody tr").length`)
}

func TestMoneyAddsUpByMonthAndCurrencyEverywhere(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	october := time.Date(2025, 10, 1, 0, 0, 0, 0, time.UTC)
	september := october.Add(-time.Minute)
	s.open(doubleCharge("owed", "o1", 12000, "eur", october)...)
	s.open(doubleCharge("in-yen", "o2", 5000, "jpy", october)...)
	s.decided(s.open(doubleCharge("meant", "o3", 999, "eur", october)...), "dismiss")
	s.decided(s.open(doubleCharge("by-hand", "o4", 1000, "eur", september)...), "handled")
	refunded := doubleCharge("refunded", "o5", 2550, "eur", october)
	thrice := append(doubleCharge("thrice", "o6", 100, "eur", october), charge("thrice", "o6", "c", 100, "eur", october.Add(2*time.Second)))
	s.open(refunded...)
	s.open(thrice...)
	payout := func(id string) object { return object{"operation": "POST /v1/payouts", "result_id": id} }
	paid := doubleCharge("paid", "o7", 50, "eur", october)
	s.open(with(paid[0], payout("po_a")), with(paid[1], payout("po_b")))
	s.post(refundOf(refunded[0]), refundOf(thrice[2]))
	s.settle()

	type total struct{ Month, Currency, Excess, Returned, Owed string }
	totals := func(query string) string {
		return fmt.Sprint(decode[struct{ Totals []total }](s.admin(200, "GET /money?"+query, nil)).Totals)
	}
	equal(t, "totals", totals(""), "[{2025-10 EUR 147.50 26.50 121.00} {2025-10 JPY 5000 0 5000} {2025-09 EUR 10.00 10.00 0.00}]")
	equal(t, "the third quarter", totals("to=2025-09-30"), "[{2025-09 EUR 10.00 10.00 0.00}]")
	equal(t, "its cases", fmt.Sprint(len(s.cases("to=2025-09-30")), len(s.cases("from=2025-10-01"))), "1 6")
	s.refused("invalid", s.as(adminToken, "GET /cases?from=soon", nil))
	workbook := must(excelize.OpenReader(bytes.NewReader(s.admin(200, "GET /export?format=xlsx", nil).body)))
	equal(t, "the workbook", fmt.Sprint(must(workbook.GetRows("Money"))[1:]), "[[2025-10 EUR 147.5 26.5 121 0.5 0] [2025-10 JPY 5000 0 5000 0 0] [2025-09 EUR 10 10 0 0 0]]")

	b.Visit("/queue")
	b.Shows("owed was charged €120.00 twice", "thrice was charged €1.00 3 times", "paid was paid €0.50 twice")
	equal(t, "euros before fewer yen", strings.Index(b.Text(), "€120.00") < strings.Index(b.Text(), "¥5,000"), true)
	for total, want := range map[string]string{"€147.50": "€120.00 €2.00 €25.50", "€26.50": "€1.00 €25.50", "€121.00": "€120.00 €1.00"} {
		b.Visit("/")
		b.Follow(total)
		equal(t, "the cases behind "+total, browsertest.Evaluate[string](b, `[...document.querySelectorAll("td.number.wide-only")].map((c) => c.innerText).join(" ")`), want)
	}
	b.Visit("/problems/" + s.cases("key=o1-a")[0].Problem)
	b.Shows("Oct 2025 €147.50 €26.50 €121.00")
}

func TestFiguresAgreeWithTheirLists(t *testing.T) {
	t.Parallel()
	s, unnamed := serve(t), object{"caller": ""}
	b := s.firstAdmin()
	s.conflicts("order", 3, time.Hour)
	problem := s.cases("")[0].Problem
	s.admin(200, "PATCH /problems/"+problem, object{"repaired": true})
	b.Visit("/")
	b.Shows("Key reused for another event Repaired")

	nameless := conflict("nameless")
	s.open(with(nameless[0], unnamed), with(nameless[1], unnamed))
	b.Visit("/scorecard")
	b.Follow("Conflict")
	b.Shows("customer-of-nameless")
	equal(t, "the unnamed caller's cases", rowsShown(b), 1)

	silent := s.open(unanswered("silent"))
	cleared := s.open(unanswered("answered"))
	s.post(text("answered", "shipped", time.Minute, sent("msg")))
	s.awaitState(cleared.ID, "cleared")
	b.Visit("/problems/" + silent.Problem)
	b.Follow("1 in all")
	equal(t, "the problem's cases", rowsShown(b), 1)
}

func TestARecordDatedAheadHidesNoRegression(t *testing.T) {
	t.Parallel()
	s := serve(t)
	type problem struct {
		Status     string
		RepairedAt time.Time `json:"repaired_at"`
	}
	c := s.open(conflict("ahead")[0], refusedDelay("ahead", -5*time.Hour))
	repaired := decode[problem](s.admin(200, "PATCH /problems/"+c.Problem, object{"repaired": true}))
	equal(t, "status, and a time in the future", fmt.Sprintln(repaired.Status, repaired.RepairedAt.After(time.Now())), "repaired false\n")
	s.decided(c, "handled")
	equal(t, "after a decision", decode[problem](s.admin(200, "GET /problems/"+c.Problem, nil)).Status, "repaired")
	s.open(conflict("again")[0], refusedDelay("again", 0))
	equal(t, "after a new attempt", decode[problem](s.admin(200, "GET /problems/"+c.Problem, nil)).Status, "regressed")
}

// caseEvents waits for a number of them, and lists them in order of text.
func caseEvents(t *testing.T, e *endpoint, count int) string {
	t.Helper()
	var events []string
	eventually(t, fmt.Sprint(count, " events of cases arrive"), func() bool {
		events = nil
		for _, post := range e.received() {
			alert := decode[struct {
				Type string
				Data struct{ Text string }
			}](post)
			if strings.HasPrefix(alert.Type, "case.") {
				events = append(events, alert.Data.Text)
			}
		}
		return len(events) >= count
	})
	slices.Sort(events)
	return strings.Join(events, "; ")
}

func TestAHelpDeskIsToldOfTheCasesThatItAskedFor(t *testing.T) {
	t.Parallel()
	s, desk, chat := serve(t, withConfig(t, "overdue: {duplicate: 4h}")), newEndpoint(t, 204), newEndpoint(t, 500)
	b := s.firstAdmin()
	b.Visit("/settings/alerts")
	b.Fill("Name", "desk")
	b.Fill("URL", desk.url)
	for _, control := range []string{"Signed webhook", "Also tell it", "A case opens", "A case is resolved", "A case is overdue", "Duplicate", "Name the customer"} {
		b.Toggle(control)
	}
	b.Fill("Least amount", "100 eur")
	b.Follow("Save")
	inspect(b, "alerts")
	b.Follow("Send a test")
	b.Shows("desk took the test message")
	s.admin(200, "PUT /alerts/chat", object{"url": chat.url, "cases": object{"events": []string{"case.resolved"}}})
	equal(t, "a failed test", string(s.admin(200, "POST /alerts/chat/test", nil).body), `{"delivered":false,"error":"It answered 500."}`+"\n")
	chat.answerWith(204)
	s.admin(200, "PUT /alerts/chat", object{"url": chat.url})

	earlier := time.Now().Add(-time.Hour)
	s.open(conflict("a")...)
	s.open(doubleCharge("small", "o1", 9999, "eur", earlier)...)
	large := s.open(doubleCharge("large", "o2", 10000, "eur", earlier)...)
	caseEvents(t, desk, 1)
	b.Visit("/queue")
	b.Lacks("Overdue")
	s.sql(`UPDATE cases SET opened_at = now() - interval '5 hours'`)
	b.Visit("/queue")
	equal(t, "overdue rows", strings.Count(b.Text(), "Overdue"), 2)
	caseEvents(t, desk, 2)
	s.decided(large, "handled")
	const about = ": duplicate at stripe, €100.00"
	equal(t, "the desk's", caseEvents(t, desk, 3), strings.ReplaceAll("A case is overdue*; A case opened*; A case was resolved*", "*", about+", for large"))
	equal(t, "the chat's", caseEvents(t, chat, 1), "A case was resolved"+about)
}
