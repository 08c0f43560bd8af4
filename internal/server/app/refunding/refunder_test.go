package refunding_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

const (
	day   = 24 * time.Hour
	order = "order-1041"
	price = shoptest.Price
)

// A doubled is a shop with an order that was paid more than once. The first payment is the one to keep.
type doubled struct {
	*shoptest.Shop
	payments []string
}

func paid(t *testing.T, times int) doubled {
	t.Parallel()
	s := shoptest.Start(t)
	return doubled{s, s.Pay(order, times, day)}
}

// partly leaves $29 to be refunded of the second payment, which Stripe would take twice.
func partly(t *testing.T) doubled {
	s := paid(t, 2)
	s.Account.RefundByHand(s.payments[0], 2000, s.Now().Add(-time.Hour))
	return s
}

func (s doubled) decide(more ...Object) Decision {
	s.T.Helper()
	return s.Decided(s.CaseOf(order), "compensate", append(more, Object{"keep": s.payments[0]})...)
}

func (s doubled) want(state string, holds int64, writes int64) Case {
	s.T.Helper()
	c := s.CaseOf(order)
	Equal(s.T, "the order holds", s.Account.Holds(order), holds)
	Equal(s.T, "writes", s.Writes.Load(), writes)
	Equal(s.T, "the state ("+c.Attention+")", c.State, state)
	return c
}

func (s doubled) says(c Case, words string) {
	s.T.Helper()
	Equal(s.T, c.Attention+" says "+words, strings.Contains(c.Attention, words), true)
}

// atRest checks that Samekey's own refunds have left no case of their own behind.
func (s doubled) atRest() {
	s.T.Helper()
	s.After(2 * day)
	for _, c := range s.Cases("state=open") {
		Equal(s.T, "an open case, "+c.Cause, c.ID, s.CaseOf(order).ID)
	}
	s.Check()
}

func stripeError(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"type":"invalid_request_error","code":%q}}`, code)
	}
}

func TestSamekeyRefundsAndTheCallerIsOnlyTold(t *testing.T) {
	s := paid(t, 3)
	s.Account.RefundByHand(s.payments[0], 500, s.Now().Add(-time.Hour))
	s.Post(Object{"time": Ago(day), "caller": "shop", "receiver": "stripe", "event_id": order, "result_id": s.payments[0]})
	shop := s.FetchingShop()
	s.Connect()
	d := s.decide()
	Equal(t, "instructions before it is done", len(s.Fetched(shop)), 0)
	s.Refused("invalid", s.As(AdminToken, "POST /decisions/"+d.ID+"/handed-over", nil))
	s.Expect(404, Send("POST", s.URL+"/ingest/"+shop.Name+"/instructions/"+d.ID+"/ack", shop.Token, nil))

	s.WorkConnections()
	s.want("resolved", price, 2)
	told := Decode[struct{ Instructions []struct{ Data Object } }](Send("GET", s.URL+"/ingest/"+shop.Name+"/instructions", shop.Token, nil))
	Equal(t, "instructions", len(told.Instructions), 1)
	data := told.Instructions[0].Data
	Equal(t, "nothing to carry out", data["reverse"] == nil && data["refund"] == nil && data["keep"] == s.payments[0], true)
	Equal(t, "refunded", len(data["refunded"].([]any)), 2)
	s.atRest()
	s.want("resolved", price, 2)
}

func TestWithoutARefundKeyNothingIsWritten(t *testing.T) {
	s := paid(t, 2)
	s.Connect(Object{"refund_key": ""})
	s.decide()
	s.Connect()
	s.want("awaiting_caller", 2*price, 0)
}

func TestALostAnswerIsFoundEvenAfterTheKeyIsForgotten(t *testing.T) {
	s := partly(t)
	s.Connect()
	s.decide()
	s.SpoilWrites(s.LoseAnswer)
	s.WorkConnections()
	s.Account.ForgetKeys()
	s.After(2 * day)
	s.want("resolved", price, 1)
	s.atRest()
}

func TestALostRequestIsSentAgainAsItWas(t *testing.T) {
	s := partly(t)
	s.Connect()
	s.decide()
	sent := map[string]bool{}
	s.SpoilWrites(func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		sent[r.Header.Get("Idempotency-Key")+r.PostForm.Encode()] = true
		if s.Writes.Load() < 4 {
			shoptest.HangUp(w, r)
		}
		s.Account.ServeHTTP(w, r)
	})
	for range 4 {
		s.After(10 * time.Minute)
	}
	s.want("resolved", price, 4)
	Equal(t, "different requests", len(sent), 1)
	s.atRest()
}

func TestNothingIsSentOnceThePlanIsNoLongerExact(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(doubled)
		state     string
		holds     int64
	}{
		"the kept one is refunded": {func(s doubled) { s.Account.RefundByHand(s.payments[0], 0, s.Now()) }, "open", price},
		"a part of the kept one":   {func(s doubled) { s.Account.RefundByHand(s.payments[0], 100, s.Now()) }, "open", 2*price - 100},
		"a part of the other":      {func(s doubled) { s.Account.RefundByHand(s.payments[1], 100, s.Now()) }, "open", 2*price - 100},
		"the other is refunded":    {func(s doubled) { s.Account.RefundByHand(s.payments[1], 0, s.Now()) }, "resolved", price},
		"the kept one is disputed": {func(s doubled) { s.Account.Dispute(s.payments[0], "needs_response", s.Now()) }, "open", price},
		"the instruction has aged": {func(s doubled) { s.Skip(4 * day) }, "open", 2 * price},
	} {
		t.Run(name, func(t *testing.T) {
			s := paid(t, 2)
			s.Connect()
			s.decide()
			c.meanwhile(s)
			s.WorkConnections()
			s.want(c.state, c.holds, 0)
		})
	}
}

func TestADecisionIsHeldAgainstTheReceiverFirst(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	seen := s.CaseOf(order)
	s.Account.RefundByHand(s.payments[0], 100, s.Now())
	s.Refused("stale_case", s.Decide(AdminToken, seen, "compensate"))

	s.Spoil(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(503); return true })
	s.Refused("needs_acknowledgement", s.Decide(AdminToken, s.CaseOf(order), "compensate"))
	s.decide(Acknowledging("not_checked"))
	s.WorkConnections()
	s.want("awaiting_caller", 2*price-100, 0)
	s.Spoil(nil)
	s.After(time.Minute)
	s.want("resolved", price, 1)
}

func TestARefundByHandAtTheSameMomentIsShown(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	s.decide()
	s.SpoilWrites(func(w http.ResponseWriter, r *http.Request) {
		s.Account.RefundByHand(s.payments[0], 1000, s.Now())
		s.Account.ServeHTTP(w, r)
	})
	s.WorkConnections()
	s.says(s.want("open", price-1000, 1), "$10.00 too much")
}

func TestPastTheDailyLimitASecondPersonAgrees(t *testing.T) {
	s := paid(t, 2)
	s.Pay("order-2", 2, day)
	s.Connect(Object{"daily_limit": []Object{{"amount": "60", "currency": "USD"}}})
	Equal(t, "the first", s.Decided(s.CaseOf("order-2"), "compensate").Status, "in_force")
	d := s.decide()
	s.WorkConnections()
	s.want("awaiting_approval", 2*price, 1)
	s.Refused("own_decision", s.As(AdminToken, "POST /decisions/"+d.ID+"/approve", nil))
	colleague, _ := s.Colleague("Ana", "operator")
	s.Expect(200, s.As(colleague, "POST /decisions/"+d.ID+"/approve", nil))
	s.WorkConnections()
	s.want("resolved", price, 2)

	s.Pay("order-3", 2, -time.Minute)
	s.Pay("order-4", 2, -time.Minute)
	s.After(day + time.Minute)
	Equal(t, "a day later", s.Decided(s.CaseOf("order-3"), "compensate").Status, "in_force")
	s.Connect(Object{"daily_limit": []Object{{"amount": "9000", "currency": "EUR"}}})
	Equal(t, "in a currency without a limit", s.Decided(s.CaseOf("order-4"), "compensate").Status, "proposed")
}

func TestAPauseStopsEveryTry(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	s.decide()
	s.SpoilWrites(shoptest.HangUp)
	s.WorkConnections()
	s.Spoil(nil)
	s.Admin(200, "PUT /refunds/pause", Object{"paused": true})
	s.After(10 * time.Minute)
	s.want("awaiting_caller", 2*price, 1)
	s.Admin(200, "PUT /refunds/pause", Object{"paused": false})
	s.WorkConnections()
	s.want("resolved", price, 2)
}

func TestOnlyAProvenFailureChangesTheKey(t *testing.T) {
	s := partly(t)
	s.Connect()
	var keys []string
	answerWith := func(answer http.HandlerFunc) {
		s.SpoilWrites(func(w http.ResponseWriter, r *http.Request) {
			keys = append(keys, r.Header.Get("Idempotency-Key"))
			answer(w, r)
		})
		s.After(time.Minute)
	}
	s.decide()
	answerWith(stripeError(403, ""))
	Equal(t, "what the key lacks", strings.Contains(s.Connection().RefundFailure, "Write for: Charges and Refunds"), true)
	answerWith(stripeError(400, "balance_insufficient"))
	s.says(s.want("open", 2*price-2000, 2), "Stripe refused it: the account's balance is too low.")

	s.decide()
	s.Account.StartRefundsAs("pending")
	answerWith(s.Account.ServeHTTP)
	s.After(2 * time.Hour)
	s.want("awaiting_caller", price, 3)
	s.Account.EndRefund(s.Account.Refunds(order)[1].ID, "failed")
	s.After(20 * time.Minute)
	s.says(s.want("open", 2*price-2000, 3), "a refund has failed")

	s.decide()
	answerWith(s.Account.ServeHTTP)
	s.Account.EndRefund(s.Account.Refunds(order)[2].ID, "succeeded")
	s.After(20 * time.Minute)
	s.want("resolved", price, 4)
	Equal(t, fmt.Sprint(keys), keys[0] == keys[1] && keys[1] != keys[2] && keys[2] != keys[3] && keys[3] != keys[0], true)
	s.atRest()
}

func TestNoOtherRefundGoesWhileA500MayStillComplete(t *testing.T) {
	s := paid(t, 2)
	s.Connect()
	s.decide()
	s.SpoilWrites(stripeError(500, ""))
	s.WorkConnections()
	s.Spoil(nil)
	s.Account.RefundByHand(s.payments[1], 100, s.Now())
	s.After(time.Minute)
	s.want("open", 2*price-100, 1)

	all := Acknowledging("already_instructed", "amount_unknown", "may_return_too_much", "nothing_left")
	s.Decided(s.CaseOf(order), "compensate", all, Object{"keep": s.payments[0]})
	s.After(20 * time.Hour)
	Equal(t, "writes within the day", s.Writes.Load(), 1)
	s.After(5 * time.Hour)
	s.After(2 * time.Hour)
	s.want("resolved", price, 2)
	s.atRest()
}
