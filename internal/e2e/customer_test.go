package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func refundOf(payment Object) Object {
	return Object{"type": "state", "time": Ago(0), "receiver": "stripe", "result_id": payment["result_id"], "state": "refunded"}
}

func lookUp(b *browsertest.Browser, text string) { b.Visit("/search?q=" + url.QueryEscape(text)) }

func TestSearchTakesWhatACustomerSaysAndCountsNobodyElse(t *testing.T) {
	t.Parallel()
	s, earlier := serve(t), time.Now().Add(-time.Hour)
	b := s.firstAdmin()
	s.Post(DoubleCharge("joann@example.com", "order-77", 12000, "eur", earlier)...)
	s.Post(
		Charge("bob@example.com", "order-2001-charge", "a", 500, "eur", earlier),
		Charge("Bob@Example.com", "order-7", "a", 700, "eur", earlier.Add(time.Second)),
		Text("x", "shipped", time.Hour, Sent("msg-x"), Object{"subject": "+14155550100"}),
		Text("us", "shipped", time.Hour, Sent("msg-us"), Object{"subject": "+12025550123"}),
		Text("uk", "shipped", time.Hour, Sent("msg-uk"), Object{"subject": "+442025550123"}))
	s.Settle()

	const twice = "The payment of €120.00 for order-77 went through twice. €120.00 is still owed. The case is open."
	nothingAt := func(receiver string) string {
		return " went through. These records show no repeat. They would miss one that was not reported, " +
			"such as one outside " + receiver + ", or that is under another name."
	}
	for typed, want := range map[string]string{
		"Bob@example.com":   "2 0 [] 2 payments of €5.00 and €7.00" + nothingAt("stripe"),
		"(415) 555-0100":    "1 0 [] 1 message" + nothingAt("sms"),
		"order-2001":        "1 0 [] 1 payment of €5.00" + nothingAt("stripe"),
		"#2001":             "1 0 [] 1 payment of €5.00" + nothingAt("stripe"),
		"order-7":           "1 0 [] 1 payment of €7.00" + nothingAt("stripe"),
		"ann@example.com":   "0 0 [joann@example.com] ",
		"202 555 0123":      "0 0 [+12025550123 +442025550123] ",
		"JOANN@example.com": "2 1 [] " + twice,
	} {
		got := s.Search(typed)
		Equal(t, typed, fmt.Sprint(len(got.Sends), len(got.Cases), got.Others)+" "+got.Answer, want)
	}
	lookUp(b, "ann@example.com")
	b.Lacks("twice", "€120.00")
	b.Follow("joann@example.com")
	b.Shows(twice)
	lookUp(b, "#2001")
	b.Follow("bob@example.com")
	b.Shows(nothingAt("stripe"), "order-2001-charge", "order-7")
}

func TestACustomersPageTellsRefusedAndHandledRequests(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	pair := Conflict("a")
	s.Open(With(pair[0], Object{"subject": "first@example.com"}), With(pair[1], Object{"subject": "second@example.com"}))
	lookUp(b, "second@example.com")
	b.Shows("The message for a-delayed did not go through. The case is open.", "Conflict: Open")
	b.Lacks("Went through", "a-shipped", "first@example.com")
	inspect(b, "customer-refused")
	const healthy = "1 message went through. These records show no repeat."
	Equal(t, "the other customer", strings.HasPrefix(s.Search("first@example.com").Answer, healthy), true)

	s.Decided(s.Open(DoubleCharge("ann@example.com", "order-1041", 12000, "eur", time.Now().Add(-time.Hour))...), "handled")
	lookUp(b, "ann@example.com")
	b.Shows("The payment of €120.00 for order-1041 went through twice. It was marked as put right.")
	Equal(t, "rows that say so", strings.Count(b.Text(), "Duplicate: Handled"), 2)
	inspect(b, "customer-handled")
	b.SetScreen(browsertest.Narrow)
	row := browsertest.Evaluate[string](b, `[...document.querySelectorAll("tbody")].at(-1).rows[0].innerText`)
	for _, shown := range []string{"€120.00", time.Now().Add(-time.Hour).Format("Jan 2"), "Went through", "Handled"} {
		Equal(t, "on a phone, "+shown+" in "+row, strings.Contains(row, shown), true)
	}
}

func TestAnOpenCaseIsOnEveryPageOfABusyCustomer(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b, c := s.firstAdmin(), s.Open(Duplicate("old")...)
	var later []Object
	for n := range 120 {
		later = append(later, Text(fmt.Sprint("later-", n), "shipped", time.Duration(n)*time.Second, Sent(fmt.Sprint("msg-", n)), Object{"subject": c.Subject}))
	}
	s.Post(later...)
	s.Settle()
	lookUp(b, c.Subject)
	requests := 0
	for next := b.Path(); next != ""; next = browsertest.Evaluate[string](b, `document.querySelector("a[rel=next]")?.href ?? ""`) {
		b.Visit(next)
		b.Shows("The message for old-shipped went through twice.", c.Subject+" got the same message twice")
		requests += strings.Count(b.Text(), "Went through")
	}
	Equal(t, "requests on all pages", requests, 122)
	first := s.Search(c.Subject)
	Equal(t, "the API's first page", fmt.Sprint(len(first.Cases), first.Partial), "1 true")
}

func TestTicketsAreFoundExportedAndErasedAndTheReplyFollowsTheCase(t *testing.T) {
	t.Parallel()
	s, pair := serve(t), DoubleCharge("ann@example.com", "order-1041", 12000, "eur", time.Now().Add(-time.Hour))
	b, c := s.firstAdmin(), s.Open(pair...)
	b.Visit("/cases/" + c.ID)
	b.Shows("went through twice by mistake. We are sorry. We are looking into it")
	b.Fill("Ticket", "ZD-4411")
	b.Follow("Link")
	s.Admin(204, "POST /cases/"+c.ID+"/tickets", Object{"ticket": "https://help.example.com/tickets/9034"})
	for _, typed := range []string{"zd-4411", "#9034", "https://help.example.com/tickets/9034"} {
		Equal(t, typed, s.Search(typed).Cases[0].ID, c.ID)
	}
	Equal(t, "a near ticket", len(s.Search("ZD-441").Cases), 0)
	Equal(t, "exported", len(strings.Fields(s.ExportedRows("")[0]["tickets"])), 2)

	d := s.Decided(c, "compensate", Object{"keep": pair[0]["result_id"]})
	b.Visit("/cases/" + c.ID)
	b.Lacks("We have asked for")
	s.Admin(200, "POST /decisions/"+d.ID+"/handed-over", nil)
	b.Visit("/cases/" + c.ID)
	b.Shows("We have asked for €120.00 to be refunded to you.")
	s.Post(refundOf(pair[1]))
	s.AwaitState(c.ID, "resolved")
	b.Follow("Unlink ZD-4411")
	b.Shows("€120.00 has been refunded.")
	inspect(b, "case-with-ticket")
	Equal(t, "after unlinking", len(s.Search("ZD-4411").Cases), 0)

	s.Admin(200, "POST /erasures", Object{"subject": "ann@example.com", "confirmed": true})
	Equal(t, "after erasure", s.ExportedRows("")[0]["tickets"]+fmt.Sprint(len(s.Search("ann@example.com").Sends)), "0")
}

func TestTheFirstReleasesRecordsAreFoundByAWordOfTheirKey(t *testing.T) {
	t.Parallel()
	got := serveFormat1(t).Search("#1002")
	Equal(t, "sends and cases", fmt.Sprint(len(got.Sends), len(got.Cases)), "1 1")
}
