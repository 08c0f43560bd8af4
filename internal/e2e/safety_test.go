package e2e

import (
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestVoidingAnImportTakesItsDecidedCaseOutOfTheQueue(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.command(0, "import", writeFile(t, "ledger.jsonl", lines(Conflict("a")...)))
	s.Settle()
	c := s.Cases("")[0]
	s.Decided(c, "reissue")
	s.Admin(204, "POST /submissions/1/void", Object{"reason": "The wrong file."})
	Equal(t, "instruction", s.AwaitState(c.ID, "cleared").Decisions[0].Instruction.Status, "withdrawn")
}

func TestAFindingIsCorrectedAndASendWithoutAnyIDIsLookedUpInTheBrowser(t *testing.T) {
	t.Parallel()
	s := serve(t)
	shop := s.FetchingShop()
	b := s.firstAdmin()
	s.Post(With(Unanswered("a"), Under("")))
	s.Settle()
	c := s.Cases("")[0]
	for _, id := range []string{"ch_12345", "ch_12346"} {
		b.Visit("/cases/" + c.ID + "/verify")
		b.Toggle("It is there")
		b.Fill("Its id at the receiver", id)
		b.Follow("Record it")
	}
	b.Shows("An earlier finding says that it is there, as ch_12345")
	inspect(b, "finding-corrected")
	b.Toggle("I am sure")
	b.Follow("Record it")
	b.Shows("Preserve the original", "found ch_12346. The earlier finding no longer counts.")
	b.Lacks("Retry with the same key")

	s.Decided(s.Show(c.ID), "preserve")
	type told struct {
		Data struct{ Original Object }
	}
	fetched := s.Expect(200, Send("GET", s.URL+"/ingest/shop/instructions", shop.Token, nil))
	Equal(t, "sent", Decode[struct{ Instructions []told }](fetched).Instructions[0].Data.Original["result_id"], any("ch_12346"))
	s.Settle()
	s.command(0, "check")
}

func TestThePagesPutNoRiskForwardAndKeepWhatTheCallerKnows(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	pair, paid := Duplicate("a"), Object{"operation": "POST /charges", "amount": "120.00", "currency": "EUR"}
	orphaned := s.Open(With(pair[0], paid, Object{"side": "receiver"}), With(pair[1], paid))
	b.Visit("/cases/" + orphaned.ID)
	b.Follow("Refund €120.00…")
	b.Shows("Suggested: the earliest that shop knows of", "€120.00")
	inspect(b, "keep-one")
	b.Fill("Reason", "Charged twice.")
	b.Follow("Refund €120.00")
	b.Follow("Mark as handed over")
	b.Shows("Keep second-a")

	s.Post(Object{"type": "state", "time": Ago(0), "receiver": "sms", "result_id": "second-a", "state": "refunded"})
	s.AwaitState(orphaned.ID, "open")
	b.Visit("/queue")
	b.Shows("Stop the reversal")
	b.Visit("/cases/" + orphaned.ID)
	b.Shows("Reverse nothing more")
	inspect(b, "kept-undone")
	b.Follow("Stop the reversal…")
	inspect(b, "stop-reversal")

	pair = Duplicate("b")
	b.Visit("/cases/" + s.Open(With(pair[0], Object{"time": Ago(10 * 24 * time.Hour)}), pair[1]).ID)
	b.Follow("Keep one, reverse the rest…")
	b.Shows("If so, customer-of-b loses one that was meant")

	nonce := Object{"material": Object{"template": "delayed", "nonce": 2}}
	resent := s.Open(append(Conflict("c"), Text("c", "delayed", 49*time.Minute, Under("its-own"), nonce))...)
	b.Visit("/cases/" + resent.ID)
	b.Shows("May be this request")
	b.Lacks("Issue a new event…")
	inspect(b, "perhaps-sent")
	b.Follow("Record what you found…")
	inspect(b, "which-send")
}
