package web_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

// A reader is an admin who reads pages.
type reader struct {
	*Server

	admin Visitor
}

func newReader(t *testing.T) reader {
	t.Parallel()
	s := Start(t)
	return reader{s, s.Visitor("admin")}
}

// sees wants each text on a page, or not there if it begins with "!".
func (r reader) sees(path string, texts ...string) {
	r.T.Helper()
	shown := html.UnescapeString(string(r.Expect(200, r.Visit(r.admin, "GET", path)).Body))
	for _, text := range texts {
		text, unwanted := strings.CutPrefix(text, "!")
		Equal(r.T, path+" has "+text, strings.Contains(shown, text), !unwanted)
	}
}

// refusedUnderTwoKeys opens two cases on one request.
func (r reader) refusedUnderTwoKeys() (first, second Case) {
	first = r.Open(Conflict("a")...)
	second = r.Open(Text("a", "b", time.Hour, Under("b"), Sent("b"), Object{"event_id": "another"}),
		With(RefusedDelay("a", 10*time.Minute), Under("b")))
	return r.Show(first.ID), second
}

func TestNothingAdvisesSendingWhereTheCasesPageDoesNot(t *testing.T) {
	r := newReader(t)
	first, second := r.refusedUnderTwoKeys()
	apart := r.Open(Conflict("z")...)
	Equal(t, "at first", r.Show(second.ID).Recommended, "reissue")
	r.Decided(first, "reissue")
	r.Settle()

	Equal(t, "its page", r.Show(second.ID).Recommended, "review")
	for advice, want := range map[string]Case{"review": second, "reissue": apart} {
		var listed []string
		for _, c := range r.Cases("state=open&recommended=" + advice) {
			listed = append(listed, c.ID+" "+c.Recommended)
		}
		Equal(t, "the cases to "+advice, strings.Join(listed, ","), want.ID+" "+advice)
		r.sees("/queue?recommended="+advice, want.ID, "Open · 1")
		filter := Object{"state": "open", "recommended": advice}
		draft := Decode[Bulk](r.Admin(201, "POST /bulk", Object{"filter": filter}))
		Equal(t, "a bulk decision on those", draft.Cases, 1)
	}
	for _, c := range r.Search(second.Subject).Cases {
		Equal(t, "in search", c.Recommended == "review", c.ID == second.ID)
	}
	Equal(t, "in a table", r.ExportedRows("case=" + second.ID)[0]["recommended"], "review")
	bundle := r.Bundle("case=" + second.ID)
	lines := Must(fs.ReadFile(Must(zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))), "cases.jsonl"))
	Equal(t, "in a bundle", strings.Contains(string(lines), `"recommended":"review"`), true)

	draft := Decode[Bulk](r.Admin(201, "POST /bulk", Object{"cases": []string{second.ID}}))
	preview := r.Admin(200, "GET /bulk/"+draft.ID+"?action=cancel&acknowledge=nothing_sent", nil).Body
	Equal(t, "a bulk cancel", fmt.Sprint(bytes.Contains(preview, []byte(`"will_decide":1`)),
		bytes.Contains(preview, []byte("against_advice"))), "true false")
	r.Decided(r.Show(second.ID), "dismiss")
	Equal(t, "when decided", r.ExportedRows("case=" + second.ID)[0]["recommended_when_decided"], "review")
	r.Check()
}

func TestACaseTellsOfTheNewEventThatAnotherIssued(t *testing.T) {
	r := newReader(t)
	first, second := r.refusedUnderTwoKeys()
	r.sees("/cases/"+second.ID, "did not go through")
	d := r.Decided(first, "reissue")
	r.sees("/cases/"+second.ID, "may or may not have gone through", "!did not go through",
		"Whether they have it already is not known.")
	r.Post(Obeyed("a", d))
	r.Settle()
	r.sees("/cases/"+second.ID, "went through once. There is no need to try again.", "!did not go through",
		"has it already, and gets nothing more.", "Another case issued a new event for this request")
	r.sees("/queue", "had a message go through once")
}

func TestEveryAccountOfAnOrderTellsOfItsOtherProviders(t *testing.T) {
	r := newReader(t)
	at := time.Now().Add(-time.Hour)
	c := r.Open(DoubleCharge("cus_cy", "order-1", 5000, "usd", at)...)
	adyen := With(Charge("cy@example.com", "order-1", "c", 0, "", at), Object{
		"receiver": "adyen", "operation": "POST /v71/payments", "result_id": "PSP1", "state": "Authorised",
		"material": Object{"amount": Object{"value": 5000, "currency": "USD"}},
	})
	r.Post(adyen, With(adyen, Object{"caller": "other", "account": "b", "key": "k4", "result_id": "PSP2"}),
		Text("order-1", "paid", time.Minute, Sent("m1"), Object{"event_id": "order-1", "caller": "checkout"}))

	for _, path := range []string{"/cases/" + c.ID, "/queue", "/problems/" + c.Problem, "/search?q=cus_cy"} {
		r.sees(path, "cus_cy was charged $50.00 twice at stripe; 1 other payment of $50.00 at adyen went through")
	}
	r.sees("/cases/"+c.ID, "With a different provider, 1 other payment of $50.00 for the same order went through.")
	Equal(t, "search's answer", r.Search("cus_cy").Answer,
		"The payment of $50.00 for order-1 at stripe went through twice. $50.00 is still owed. The case is open. "+
			"At adyen, 1 other payment of $50.00 for the same order went through.")
}

func TestTheQueuesFilterFindsTheEmailsThatSearchDoes(t *testing.T) {
	r := newReader(t)
	at := time.Now().Add(-time.Hour)
	hers := r.Open(DoubleCharge("cus_ann", "order-1", 5000, "usd", at)...)
	his := r.Open(DoubleCharge("cus_bob", "order-2", 5000, "usd", at)...)
	r.Post(With(Charge("cus_ann", "order-3", "a", 700, "usd", at), Object{"subject_email": "ann@example.com"}))
	for _, typed := range []string{"ann@example.com", "Ann <ANN@example.com>"} {
		Equal(t, "search for "+typed, len(r.Search(typed).Cases), 1)
		r.sees("/queue?q="+url.QueryEscape(typed), hers.ID, "Open · 1", "!"+his.ID)
	}
}

func TestAnInstructionCountsAsSeenOnlyWhileTheRecordsShowIt(t *testing.T) {
	r := newReader(t)
	c := r.Open(Conflict("a")...)
	d := r.Decided(c, "reissue")
	r.Post(With(Obeyed("a", d), Object{"status": 500, "result_id": ""}))
	r.Admin(200, "POST /cases/"+c.ID+"/verifications", Object{"key": d.Key, "found": true, "result_id": "m9"})
	r.sees("/cases/"+c.ID, "The records show what shop did")
	submissions := Decode[struct{ Submissions []struct{ ID int } }](r.Admin(200, "GET /submissions", nil)).Submissions
	r.Admin(204, fmt.Sprintf("POST /submissions/%d/void", submissions[0].ID), Object{"reason": "The wrong customer."})
	r.Settle()
	r.sees("/cases/"+c.ID, "The records no longer show that shop did it", "!The records show what",
		"Waiting again: the records no longer show")
}

func TestAnEarlierReleasesHistoryIsShownInWords(t *testing.T) {
	r := newReader(t)
	c := r.Open(Duplicate("a")...)
	r.SQL(`UPDATE case_events SET text = 'Opened: possible duplicate, key per attempt; recommended: compensate.'`)
	r.sees("/cases/"+c.ID, "Opened: possible duplicate (", "). The advice was to keep one and reverse the rest.",
		"!recommended: compensate")
}
