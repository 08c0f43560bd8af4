package e2e

import (
	"fmt"
	"testing"
	"time"
)

var withoutEvent = object{"event_id": ""}

func TestLateEvidenceWithdrawsAWaitingInstruction(t *testing.T) {
	t.Parallel()
	s := serve(t)
	fetcher := s.fetchingShop()
	refunded := s.open(duplicate("refunded")...)
	s.decided(refunded, "compensate", object{"keep": "first-refunded"})
	resent := s.open(text("resent", "shipped", 3*time.Hour, withoutEvent, object{"status": 429}))
	cancelled, ignored := s.open(unanswered("cancelled")), s.open(with(unanswered("ignored"), object{"receiver": "email"}))
	for _, c := range []kase{resent, cancelled, ignored} {
		s.decided(c, "retry", acknowledging("may_have_been_sent"))
	}
	email := object{"receiver": "email"}
	s.post(
		object{"type": "state", "time": ago(0), "receiver": "sms", "result_id": "first-refunded", "state": "refunded"},
		text("resent", "shipped", time.Minute, withoutEvent, under("its-own"), sent("msg-own")),
		text("cancelled", "shipped", time.Minute, object{"decision": "cancel"}),
		text("other", "shipped", time.Hour, email, sent("one")), text("other", "shipped", time.Minute, email, sent("two")),
	)
	s.settle()
	equal(t, "fetched", string(s.expect(200, send("GET", s.url+"/ingest/shop/instructions", fetcher.Token, nil)).body), `{"instructions":[]}`+"\n")
	for _, c := range []kase{refunded, resent, cancelled, ignored} {
		c = s.show(c.ID)
		equal(t, c.Keys[0], c.State+" "+c.Decisions[0].Instruction.Status, "open withdrawn")
	}
}

func TestAnotherUnansweredRetryChangesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	c := s.open(unanswered("a"))
	s.post(text("a", "shipped", time.Second))
	s.decided(c, "retry", acknowledging("may_have_been_sent"))
	s.post(text("a", "shipped", 0, object{"status": 409, "error_code": "idempotency_in_progress"}))
	s.settle()
	equal(t, "state", s.show(c.ID).State, "awaiting_caller")
}

func TestAResendWithoutAnEventIsSeenBeforeAnyWorkerSeesIt(t *testing.T) {
	t.Parallel()
	s, pair := serve(t), conflict("a")
	c := s.open(with(pair[0], withoutEvent), with(pair[1], withoutEvent))
	s.restart("--judges=0")
	s.post(text("a", "delayed", 49*time.Minute, withoutEvent, under("its-own"), sent("msg-own")))
	s.refused("stale_case", s.decide(adminToken, c, "reissue"))
}

func TestAThrottledNewKeyHasNotFailed(t *testing.T) {
	t.Parallel()
	s := serve(t)
	c := s.open(conflict("a")...)
	first := s.decided(c, "reissue")
	s.post(with(obeyed("a", first), object{"status": 429, "result_id": ""}))
	s.settle()
	s.decided(s.show(c.ID), "handled")
	s.admin(204, "POST /cases/"+c.ID+"/reopen", object{"reason": "It was not."})
	s.settle()
	equal(t, "key", s.decided(s.show(c.ID), "reissue").Key, first.Key)
}

func TestAnInquiryWarnsOfARequestThatWentThroughAnotherWay(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for order, named := range map[string]object{"a": nil, "b": withoutEvent} {
		s.post(text(order, "shipped", time.Hour, named, object{"status": 400}), text(order, "shipped", time.Minute, named, under(order+"2"), sent(order)))
		s.settle()
		sends := decode[struct {
			Sends []struct{ Fate, Record string }
		}](s.admin(200, "GET /search?q=customer-of-"+order, nil)).Sends
		equal(t, "the older send", sends[1].Fate, "failed")
		inquiry := decode[kase](s.admin(201, "POST /cases", object{"q": order, "record": sends[1].Record}))
		equal(t, "sent as", inquiry.SentAs, order+"2")
		s.refused("needs_acknowledgement", s.decide(adminToken, inquiry, "reissue"))
	}
}

func TestARecordStandsWhileAnyImportThatBroughtItDoes(t *testing.T) {
	t.Parallel()
	s := serve(t)
	file := writeFile(t, "ledger.jsonl", lines(conflict("a")...))
	s.command(0, "import", file, file)
	s.settle()
	for i, state := range []string{"open", "cleared"} {
		s.admin(204, fmt.Sprintf("POST /submissions/%d/void", i+1), object{"reason": "The wrong file."})
		s.settle()
		equal(t, "state", s.cases("")[0].State, state)
	}
}

func TestErasureReachesTheOtherCustomerOfAnExpiredCase(t *testing.T) {
	t.Parallel()
	s, pair := serve(t), conflict("a")
	s.decided(s.open(with(pair[0], object{"subject": "the-first-customer"}), pair[1]), "dismiss")
	s.settle()
	s.ageEverything()
	s.restart(withConfig(t, "keep_records: 90d"))
	eventually(t, "the records go", func() bool { return s.settle().Records == 0 })
	s.command(0, "erase", "--subject", "the-first-customer", "--yes")
	equal(t, "held", len(s.dumpHolds("the-first-customer")), 0)
	s.verify(s.bundle(""), "")
}
