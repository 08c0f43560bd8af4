package e2e

import (
	"fmt"
	"testing"
	"time"
)

func (s *server) fetched(caller source) (types []string) {
	s.t.Helper()
	waiting := s.expect(200, send("GET", s.url+"/ingest/"+caller.Name+"/instructions", caller.Token, nil))
	for _, in := range decode[struct{ Instructions []instruction }](waiting).Instructions {
		types = append(types, in.Type)
	}
	return types
}

func unnamedConflict(order string) []object {
	pair := conflict(order)
	return []object{with(pair[0], withoutEvent), with(pair[1], withoutEvent)}
}

func TestAnInstructionIsHeldAgainstTheBacklogOrWaitsForIt(t *testing.T) {
	t.Parallel()
	s := serve(t)
	shop := s.fetchingShop()
	resent := s.open(unnamedConflict("resent")...)
	s.decided(resent, "reissue")
	s.decided(s.open(unnamedConflict("lost")...), "reissue")
	s.restart("--judges=0")
	s.post(text("resent", "delayed", 49*time.Minute, under("its-own"), sent("msg-own")))
	equal(t, "beside a small backlog", len(s.fetched(shop)), 1)
	equal(t, "the other", s.show(resent.ID).Decisions[0].Instruction.Status, "withdrawn")

	var backlog []object
	for n := range 600 {
		backlog = append(backlog, text(fmt.Sprint(n), "shipped", time.Minute, sent(fmt.Sprint("msg-", n))))
	}
	s.post(backlog...)
	equal(t, "beside a large one", len(s.fetched(shop)), 0)
	s.restart()
	s.settle()
	equal(t, "after it", len(s.fetched(shop)), 1)
}

func TestOneUnnamedRequestRefusedUnderTwoKeysGetsOneNewKey(t *testing.T) {
	t.Parallel()
	s := serve(t)
	refusedToo := func(key string, age time.Duration) kase {
		return s.open(text("a", key, time.Hour, withoutEvent, under(key), sent(key)), with(refusedDelay("a", age), withoutEvent, under(key)))
	}
	first, atOnce, later := s.open(unnamedConflict("a")...), refusedToo("b", 50*time.Minute), refusedToo("c", 10*time.Minute)
	s.decided(first, "reissue")
	s.refused("already_issued", s.decide(adminToken, s.show(atOnce.ID), "reissue"))
	s.refused("needs_acknowledgement", s.decide(adminToken, s.show(later.ID), "reissue"))
	s.decided(s.show(later.ID), "reissue", acknowledging("ordered_elsewhere"))
}

func TestACaseThatCannotBeJudgedCanBeCancelledOrDismissedAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	s := serve(t)
	shop := s.fetchingShop()
	cancelled, dismissed, reissued := s.open(conflict("a")...), s.open(conflict("b")...), s.open(conflict("c")...)
	s.decided(reissued, "reissue")
	s.settle()
	s.sql(`UPDATE records SET facts = 'not JSON'`)

	equal(t, "a reissue", s.decide(adminToken, cancelled, "reissue").status, 503)
	s.decided(cancelled, "cancel", acknowledging("nothing_sent"))
	s.decided(dismissed, "dismiss")
	s.decided(s.open(conflict("sound")...), "preserve", acknowledging("nothing_sent"))
	equal(t, "fetched", fmt.Sprint(s.fetched(shop)), "[operation.cancel operation.preserve]")
}

func TestVoidingAnImportTakesItsDecidedCaseOutOfTheQueue(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.command(0, "import", writeFile(t, "ledger.jsonl", lines(conflict("a")...)))
	s.settle()
	c := s.cases("")[0]
	s.decided(c, "reissue")
	s.admin(204, "POST /submissions/1/void", object{"reason": "The wrong file."})
	equal(t, "instruction", s.awaitState(c.ID, "cleared").Decisions[0].Instruction.Status, "withdrawn")
}

func TestAFindingIsCorrectedAndASendWithoutAnyIDIsLookedUpInTheBrowser(t *testing.T) {
	t.Parallel()
	s := serve(t)
	shop := s.fetchingShop()
	b := s.firstAdmin()
	s.post(with(unanswered("a"), under("")))
	s.settle()
	c := s.cases("")[0]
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

	s.decided(s.show(c.ID), "preserve")
	type told struct {
		Data struct{ Original object }
	}
	fetched := s.expect(200, send("GET", s.url+"/ingest/shop/instructions", shop.Token, nil))
	equal(t, "sent", decode[struct{ Instructions []told }](fetched).Instructions[0].Data.Original["result_id"], any("ch_12346"))
	s.settle()
	s.command(0, "check")
}

func TestThePagesPutNoRiskForwardAndKeepWhatTheCallerKnows(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	pair, paid := duplicate("a"), object{"amount": "120.00", "currency": "EUR"}
	orphaned := s.open(with(pair[0], paid, object{"side": "receiver"}), with(pair[1], paid))
	b.Visit("/cases/" + orphaned.ID)
	b.Follow("Keep one, reverse the rest…")
	b.Shows("Suggested: the earliest that shop knows of", "€120.00")
	inspect(b, "keep-one")
	b.Fill("Reason", "Charged twice.")
	b.Follow("Keep one, reverse the rest")
	b.Follow("Mark as handed over")
	b.Shows("Keep second-a")

	s.post(object{"type": "state", "time": ago(0), "receiver": "sms", "result_id": "second-a", "state": "refunded"})
	s.awaitState(orphaned.ID, "open")
	b.Visit("/queue")
	b.Shows("Stop the reversal")
	b.Visit("/cases/" + orphaned.ID)
	b.Shows("Reverse nothing more")
	inspect(b, "kept-undone")
	b.Follow("Stop the reversal…")
	inspect(b, "stop-reversal")

	pair = duplicate("b")
	b.Visit("/cases/" + s.open(with(pair[0], object{"time": ago(30 * 24 * time.Hour)}), pair[1]).ID)
	b.Lacks("Keep one, reverse the rest…")
	b.Toggle("Other choices")
	b.Follow("Keep one, reverse the rest…")
	b.Shows("the customer customer-of-b loses one that was meant")

	nonce := object{"material": object{"template": "delayed", "nonce": 2}}
	resent := s.open(append(conflict("c"), text("c", "delayed", 49*time.Minute, under("its-own"), nonce))...)
	b.Visit("/cases/" + resent.ID)
	b.Shows("May be this request")
	b.Lacks("Issue a new event…")
	inspect(b, "perhaps-sent")
	b.Follow("Record what you found…")
	inspect(b, "which-send")
}
