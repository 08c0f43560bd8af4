package account_test

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/domain/account"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

const (
	keyReused = `,"status":400,"error_code":"idempotency_error","outcome":"conflict"`
	looking   = " We are looking into it, and will let you know."
	asking    = " Could you tell us whether you meant that?"
	twice     = "Your payment of €50.00 on May 4 (UTC) went through twice by mistake."
)

var first, second = paid(60, "a", 5000), paid(59.99, "b", 5000)

func TestTheHeadlineAndTheReplyTellTheResults(t *testing.T) {
	receipt := func(id string) string {
		return `50 "type":"effect","receiver":"stripe","result_id":"pi_a","stage":"receipt","effect_id":"` + id + `"`
	}
	refundOf := func(key, state string) string {
		return `30 "receiver":"stripe","operation":"POST /v1/refunds","key":"r` + key + `","status":200,"result_id":"re_` +
			key + `","state":"` + state + `","material":{"payment_intent":"pi_` + key + `","amount":5000}`
	}
	captured := func(key, sum string) string { return became(key, "succeeded", `,"side":"receiver"`+euros(sum)) }
	held := func(line string) string { return line + `,"state":"requires_capture"` }
	for name, row := range map[string]struct {
		records         []string
		headline, reply string
	}{
		"two charges": {
			[]string{first, second}, "ann was charged €50.00 twice", twice + " We are sorry." + looking,
		},
		"three charges": {
			[]string{first, second, paid(59.98, "c", 5000)},
			"ann was charged €50.00 3 times",
			"Your payment of €50.00 on May 4 (UTC) went through 3 times by mistake. We are sorry." + looking,
		},
		"one charge, and two tries with no answer": {
			[]string{atStripe(61, "payment_intents", "x", 5000, ""), atStripe(60.5, "payment_intents", "y", 5000, ""), first},
			"ann may have been charged €50.00 3 times",
			"Your payment of €50.00 on May 4 (UTC) went through. 2 more of €50.00 each may or may not have gone through." +
				looking,
		},
		"two charges, after one that was refunded": {
			[]string{paid(90, "x", 5000), with(became("x", "refunded", ""), "20 ", "80 "), first, second},
			"ann was charged €50.00 at least twice", twice + " 1 similar payment was made too. We are sorry." + looking,
		},
		"both refunded": {
			[]string{first, second, became("a", "refunded", ""), became("b", "refunded", "")},
			"ann was charged €50.00 twice", twice + " €100.00 has been refunded. We are sorry.",
		},
		"a part refunded": {
			[]string{first, second, became("b", "refunded", euros("20.00"))},
			"ann was charged €50.00 twice", twice + " €20.00 has been refunded. We are sorry." + looking,
		},
		"a refund that is pending": {
			[]string{first, second, refundOf("b", "pending")},
			"ann was charged €50.00 twice", twice + " A refund of €50.00 is on its way. We are sorry.",
		},
		"a dispute": {
			[]string{first, second, became("b", "disputed", "")},
			"ann was charged €50.00 twice", twice + " €50.00 is disputed with the bank. We are sorry.",
		},
		"a second that is only held": {
			[]string{first, held(second)},
			"ann is being charged €50.00 twice",
			"Your payment of €50.00 on May 4 (UTC) went through. 1 more of €50.00 is under way, with no money moved yet. " +
				"We are sorry." + looking,
		},
		"only the receipt went twice": {
			[]string{first, receipt("x"), receipt("y")},
			"ann had a payment of €50.00 whose “receipt” step ran twice",
			"Your payment of €50.00 on May 4 (UTC) went through. Its “receipt” step ran twice. We are sorry." + looking,
		},
		"a receipt that names its sum": {
			[]string{text(60, "a", made("m1")+euros("50.00")), text(59.99, "b", made("m2")+euros("50.00"))},
			"ann got the same message twice",
			"Our message to you on May 4 (UTC) went through twice by mistake. We are sorry." + looking,
		},
		"a refund went twice": {
			[]string{atStripe(60, "refunds", "a", 2000, made("re_a")), atStripe(59.99, "refunds", "b", 2000, made("re_b"))},
			"ann was refunded €20.00 twice, which may be meant",
			"2 refunds of €20.00 each, the first on May 4 (UTC), went through." + looking,
		},
		"a payout went twice": {
			[]string{atStripe(60, "payouts", "a", 2000, made("po_a")), atStripe(59.99, "payouts", "b", 2000, made("po_b"))},
			"ann was paid €20.00 twice",
			"Your payout of €20.00 on May 4 (UTC) went through twice by mistake. We are sorry." + looking,
		},
		"instalments": {
			[]string{paid(3000, "a", 5000), second},
			"ann was charged €50.00 twice, which may be meant",
			"2 payments of €50.00 each, the first on May 2 (UTC), went through." + asking,
		},
		"split captures": {
			[]string{held(first), held(second), captured("a", "30.00"), captured("b", "20.00")},
			"ann was charged €30.00 and €20.00, which may be meant",
			"2 payments of €30.00 and €20.00, the first on May 4 (UTC), went through." + asking,
		},
		"a repeat was refused, and the original went through": {
			[]string{first, with(atStripe(50, "payment_intents", "a", 5000, keyReused), `"eur"`, `"eur","description":"Hat"`)},
			"ann had a payment of €50.00 refused, after a payment of €50.00 went through",
			"Your payment of €50.00 on May 4 (UTC) went through. A later try, with other details, was not carried out." +
				looking,
		},
		"another sum was refused": {
			[]string{first, atStripe(50, "payment_intents", "a", 6000, keyReused)},
			"ann had a payment of €60.00 refused, after a payment of €50.00 went through",
			"Your payment of €50.00 on May 4 (UTC) went through. A later try, for €60.00, was not carried out." +
				looking,
		},
		"another order was refused": {
			[]string{first, with(atStripe(50, "payment_intents", "a", 6000, keyReused), "o1", "o2")},
			"ann had a payment of €60.00 refused, after a payment of €50.00 went through",
			"Your payment of €60.00 on May 4 (UTC) did not go through. A separate, earlier payment of €50.00 went through." +
				looking,
		},
		"the key was another customer's": {
			[]string{first + `,"subject":"bob"`, with(atStripe(50, "payment_intents", "a", 6000, keyReused), "o1", "o2")},
			"ann had a payment of €60.00 refused", "Your payment of €60.00 on May 4 (UTC) did not go through." + looking,
		},
		"no answer, and another try that was refunded": {
			[]string{atStripe(600, "payment_intents", "a", 5000, ""), second, became("b", "refunded", "")},
			"ann had a payment of €50.00 left unconfirmed",
			"Your payment of €50.00 on May 4 (UTC) may or may not have gone through. " +
				"1 similar payment was made too. " +
				"We are checking. Please do not try again until you hear from us.",
		},
		"no answer": {
			[]string{atStripe(60, "payment_intents", "a", 5000, "")},
			"ann had a payment of €50.00 left unconfirmed",
			"Your payment of €50.00 on May 4 (UTC) may or may not have gone through. " +
				"We are checking. Please do not try again until you hear from us.",
		},
		"the answer was lost": {
			[]string{atStripe(60, "payment_intents", "a", 5000, ""), first + `,"side":"receiver"`},
			"ann was charged €50.00 once",
			"Your payment of €50.00 on May 4 (UTC) went through once. There is no need to try again.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := account.Of(newLedger(t, row.records...).onlyCase())
			want(t, "headline", a.Headline("ann"), row.headline)
			want(t, "reply", a.Reply().String(), row.reply)
		})
	}
}

func TestTheReplyPromisesOnlyWhatWasDecidedAndPassedOn(t *testing.T) {
	refused := []string{first + `,"subject":"bob"`, with(atStripe(50, "payment_intents", "a", 6000, keyReused), "o1", "o2")}
	doubled := []string{first, second}
	for _, row := range []struct {
		records []string
		action  cases.Action
		state   cases.State
		untold  bool
		ending  string
	}{
		{doubled, cases.Compensate, cases.AwaitingCaller, false, "We have asked for €50.00 to be refunded to you."},
		{doubled, cases.Compensate, cases.AwaitingCaller, true, looking},
		{doubled, cases.Handled, cases.Resolved, false, "We are sorry. We have put it right."},
		{refused, cases.Reissue, cases.AwaitingCaller, false, "We are trying it again. Please do not repeat it yourself."},
		{refused, cases.Cancel, cases.Resolved, false, "did not go through. We will not be trying it again."},
		{refused, cases.Handled, cases.Resolved, false, "and we have put it right. We are sorry."},
	} {
		c := newLedger(t, row.records...).onlyCase()
		c.State, c.Decisions = row.state, []cases.Decision{{
			Action: row.action, Status: cases.InForce, Plan: c.Plan, Instruction: &cases.Instruction{Untold: row.untold},
		}}
		if got := account.Of(c).Reply().String(); !strings.HasSuffix(got, row.ending) {
			t.Errorf("after %s, %q does not end in %q", row.action, got, row.ending)
		}
	}
}

func TestSearchClaimsNoRepeatOnlyWhereNothingLooksAlike(t *testing.T) {
	const compare = " No case is open on that, so compare them for a repeat."
	numbered := func(line string) string {
		line = with(line, "o1", "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b")
		return with(line, `"eur"`, `"eur","metadata":{"order_id":"1041"}`)
	}
	atAdyen := `30 "receiver":"adyen","operation":"POST /v71/payments","key":"p","event_id":"o1"` +
		made("P1") + euros("49.00")
	for name, row := range map[string]struct {
		records []string
		answer  string
	}{
		"two orders": {
			[]string{first, with(paid(30, "b", 700), "o1", "o2"), became("b", "refunded", ""), text(20, "m", made("m1"))},
			"2 payments of €50.00 and €7.00 went through. €7.00 has been refunded. 1 message went through. " +
				"These records show no repeat. They would miss one that was not reported, " +
				"such as one outside messagehop and stripe, or that is under another name.",
		},
		"two equal charges": {
			[]string{first, with(paid(30, "b", 5000), "o1", "o2")},
			"2 payments of €50.00 each went through. More than one payment is for €50.00." + compare,
		},
		"one order at two providers": {
			[]string{first, atAdyen},
			"2 payments of €50.00 and €49.00 went through. There are payments for o1 at adyen and stripe." + compare,
		},
		"two providers with their own names for it": {
			[]string{first, with(atAdyen, "o1", "A-1")},
			"2 payments of €50.00 and €49.00 went through. " +
				"There are payments at adyen and stripe, which may name one order differently. Compare them for a repeat.",
		},
		"no order is named": {
			[]string{with(first, "o1", ""), with(paid(30, "b", 700), "o1", "")},
			"2 payments of €50.00 and €7.00 went through. Not all name their order or event. Compare them for a repeat.",
		},
		"an invoice and its payment": {
			[]string{atStripe(61, "invoices", "i", 5000, made("in_1")), first},
			"1 invoice of €50.00 went through. 1 payment of €50.00 went through. These records show no repeat. " +
				"They would miss one that was not reported, such as one outside stripe, or that is under another name.",
		},
		"a case": {
			[]string{first, second, became("b", "refunded", euros("20.00"))},
			"The payment of €50.00 for o1 went through twice. €20.00 has been refunded. " +
				"€30.00 is still owed. The case is open.",
		},
		"a case whose event is a UUID": {
			[]string{numbered(first), numbered(second)},
			"The payment of €50.00 for order 1041 went through twice. €50.00 is still owed. The case is open.",
		},
		"a case, and the same order at another provider": {
			[]string{first, second, atAdyen},
			"The payment of €50.00 for o1 went through twice. €50.00 is still owed. The case is open. " +
				"There are payments for o1 at adyen and stripe. No one case has them all, so compare them for a repeat.",
		},
	} {
		want(t, name, newLedger(t, row.records...).search("ann").Answer(), row.answer)
	}
}

func TestTheEnginesWordsFollowTheRequest(t *testing.T) {
	l := newLedger(t, text(60, "a", ""), `40 "type":"verification","receiver":"messagehop","key":"a","outcome":"rejected"`)
	want(t, "before a retry", l.onlyCase().Headline, "A request never arrived.")
	c := l.post(text(30, "a", made("m1"))).onlyCase()
	want(t, "after it", c.Summary, "The request went through. The case's cause: never arrived.")
	want(t, "its headline", c.Headline, "The request went through.")

	l = newLedger(t, text(60, "a", ""))
	c = l.post(text(0.5, "a", `,"status":409,"outcome":"in_flight"`)).onlyCase()
	want(t, "the cause, within the grace of a new try", string(c.Cause), string(reconcile.CauseStuckInFlight))
	want(t, "its headline", c.Headline, "No record shows yet whether the request went through.")

	c = newLedger(t, paid(3000, "a", 5000), second).onlyCase()
	want(t, "instalments", c.Headline,
		"A request may have gone through more than once because it was sent again under a new key.")
	c = newLedger(t, text(60, "a", made("m1")), text(60, "a", made("m2")), text(60, "a", made("m3"))).onlyCase()
	want(t, "a race of three", c.Headline, "A request went through 3 times because tries arrived at the same moment.")
}

func TestTwoSidesWordsOnAKeylessSendAreNotCountedTwice(t *testing.T) {
	const ok = `,"status":200,"result_id":"ok"`
	const seen = ok + `,"side":"receiver","request_id":"r1"`
	l := newLedger(t, text(60, "", ok), text(60, "", seen))
	want(t, "together", account.Tell(l.reading.Sends()), "1 message went through.")
	l = newLedger(t, text(60, "", ok), text(58, "", seen))
	want(t, "minutes apart", account.Tell(l.reading.Sends()),
		"1 message went through. 1 more may or may not have gone through.")
	l = newLedger(t, text(60, "", ok), text(59, "", ok))
	want(t, "one side", account.Tell(l.reading.Sends()), "2 messages went through.")
	l = newLedger(t, atStripe(60, "payment_intents", "", 5000, ok), atStripe(58, "payment_intents", "", 5000, seen))
	want(t, "nothing is surely owed", account.Of(l.onlyCase()).Answer(),
		"The payment of €50.00 for o1 went through. 1 more of €50.00 may or may not have gone through. The case is open.")
}

func TestANewEventsOwnCaseIsNotOnceBesideWhatItReplaced(t *testing.T) {
	parent := newLedger(t, text(60, "a", ""), text(60, "a", made("m1")+`,"side":"receiver"`)).onlyCase()
	c := newLedger(t, text(30, "new", ""), text(30, "new", made("m2")+`,"side":"receiver"`)).onlyCase()
	want(t, "by itself", account.Of(c).Headline("ann"), "ann had a message go through once")
	cases.WeighOtherOrders(c, cases.Circumstances{Parent: parent})
	want(t, "beside its parent", account.Of(c).Answer(),
		"The message for o1 went through. 1 similar message was made too. The case is open.")
}

func TestOnePaymentAtEachOfTwoProvidersIsNotOnce(t *testing.T) {
	c := newLedger(t, atStripe(60, "payment_intents", "a", 5000, ""), first+`,"side":"receiver"`).onlyCase()
	c.Around.Elsewhere = newLedger(t, `30 "receiver":"adyen","operation":"POST /v71/payments","key":"p","event_id":"o1"`+
		made("P1")+euros("50.00")).reading.Sends()
	want(t, "reply", account.Of(c).Reply().String(), "Your payment of €50.00 on May 4 (UTC) went through. "+
		"With a different provider, 1 other payment of €50.00 for the same order went through."+looking)
}

func TestSearchClaimsNothingWhileSomethingMayBeMissing(t *testing.T) {
	found := newLedger(t, first).search("ann")
	found.Doubt(analysis.Unjudged)
	want(t, "answer", found.Answer(),
		"1 payment of €50.00 went through. No case was found, but this may not be everything.")
}
