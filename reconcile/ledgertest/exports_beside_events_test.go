package ledgertest

import (
	"fmt"
	"strings"
	"testing"
)

func noticeOf(seconds int, payment, order string) string {
	return fmt.Sprintf(`%d "side":"receiver","outcome":"accepted","result_id":%q,"event_id":%q,"subject":"cus_1",`+
		`"amount":"90.00","currency":"EUR","material_hash":"payment_intent 9000 eur"`, seconds, payment, order)
}

func TestAnOrderThatTwoReportsSpellDifferentlyIsFoundByEither(t *testing.T) {
	for _, second := range []string{"1041", "Order 1041"} {
		report := judged(t, "stripe", "",
			noticeOf(0, "pi_1", "1041"), noticeOf(1, "pi_1", "Order 1041"), noticeOf(30, "pi_2", second))
		if len(report.Cases) != 1 || report.Cases[0].Owed.Amount != "90.00" {
			t.Errorf("paid again as %q: got %q", second, verdicts(report))
		}
	}
}

func TestPaymentsThatOneReportTellsApartAreNoSureDuplicate(t *testing.T) {
	report := judged(t, "stripe", "", noticeOf(0, "pi_1", "1041"), noticeOf(1, "pi_1", "Pro plan"),
		noticeOf(30, "pi_2", "1042"), noticeOf(31, "pi_2", "Pro plan"))
	if got := verdicts(report); got != "possible_duplicate keys_unreported review" {
		t.Errorf("got %q", got)
	}
}

func TestWhatWentBackCountsOnceThoughAnExportLeavesItsIDOut(t *testing.T) {
	stateOf := func(amount string, seconds int, id, state string) string {
		return fmt.Sprintf(`%d "side":"receiver","type":"state","result_id":"pi_2","id":%q,"state":%q,`+
			`"amount":%q,"currency":"EUR"`, seconds, id, state, amount)
	}
	state := func(seconds int, id, state string) string { return stateOf("20.00", seconds, id, state) }
	refundAt := func(seconds int, id string) string {
		return fmt.Sprintf(`%d "side":"receiver","outcome":"accepted","result_id":%q,"reverses_result_id":"pi_2",`+
			`"amount":"20.00","currency":"EUR"`, seconds, id)
	}
	refund := refundAt(500, "re_1")
	for name, test := range map[string]struct {
		returns []string
		owed    string
	}{
		"a dispute":              {[]string{state(500, "du_1", "disputed"), state(480, "dispute", "disputed")}, "70.00"},
		"one that the row ends":  {[]string{state(500, "du_1", "disputed"), state(480, "dispute", "dispute_won")}, "90.00"},
		"an outdated row":        {[]string{state(500, "du_1", "dispute_won"), state(900, "dispute", "disputed")}, "90.00"},
		"a refund":               {[]string{refund, state(530, "txn_1", "refunded")}, "70.00"},
		"two in the export":      {[]string{refund, state(510, "txn_1", "refunded"), state(520, "txn_2", "refunded")}, "50.00"},
		"another, an hour later": {[]string{refund, state(4100, "txn_1", "refunded")}, "50.00"},
		"two of each, whose ids are not in order of time": {
			[]string{refund, refundAt(570, "re_0"), state(549, "txn_1", "refunded"), state(609, "txn_2", "refunded")},
			"50.00",
		},
		"an inquiry that was lost since": {
			[]string{stateOf("0", 500, "du_1", "disputed"), state(900, "dispute", "charged_back")}, "70.00",
		},
		"a chargeback after a closed inquiry": {
			[]string{stateOf("0", 500, "du_1", "dispute_won"), state(900, "dispute", "charged_back")}, "70.00",
		},
		"a dispute after the row's closed inquiry": {
			[]string{stateOf("0", 500, "dispute", "dispute_won"), state(900, "du_1", "disputed")}, "70.00",
		},
		"a dispute after the one that the row ends": {
			[]string{
				state(500, "du_2", "dispute_won"), state(480, "dispute", "dispute_won"), state(900, "du_1", "disputed"),
			},
			"70.00",
		},
	} {
		report := judged(t, "stripe", "", append(test.returns, noticeOf(0, "pi_1", "1041"), noticeOf(30, "pi_2", "1041"))...)
		if got := report.Cases[0].Owed.Amount; got != test.owed {
			t.Errorf("%s: %s is owed, want %s", name, got, test.owed)
		}
	}
}

func TestADeclinedPaymentThatTheBooksNameTookNothing(t *testing.T) {
	const pay = `"event_id":"1041","operation":"POST /v1/payment_intents","material":"amount=9000&currency=eur",`
	records := []string{
		`0 ` + pay + `"key":"a","status":402,"response":{"error":{"code":"card_declined",` +
			`"payment_intent":{"id":"pi_1","status":"requires_payment_method"}}}`,
		`1 "event_id":"1041","result_id":"pi_1"`,
		`60 ` + pay + `"key":"b","status":200,"response":{"id":"pi_2","status":"succeeded"}`,
	}
	if got := verdicts(judged(t, "stripe", "", records...)); got != "" {
		t.Errorf("got %q", got)
	}
	records = append(records, `90 "type":"state","result_id":"pi_1","state":"succeeded"`)
	if got := verdicts(judged(t, "stripe", "", records...)); !strings.Contains(got, "duplicate") {
		t.Errorf("once another card has paid it: got %q", got)
	}
}

func TestADeclineDoesNotOutrankTheSuccessOfALaterTry(t *testing.T) {
	const pay = `"event_id":"1041","operation":"POST /payments","material":{"amount":90},`
	for _, key := range []string{"a", "c"} {
		report := judged(t, "shop", "",
			`0 `+pay+`"key":"a","status":402,"result_id":"pay_1","state":"failed"`,
			`60 `+pay+`"key":"`+key+`","status":200,"result_id":"pay_1","state":"succeeded"`,
			`120 `+pay+`"key":"b","status":200,"result_id":"pay_2","state":"succeeded"`)
		if got := verdicts(report); !strings.HasPrefix(got, "duplicate ") {
			t.Errorf("paid under %q: got %q", key, got)
		}
	}
}

func TestADeclinedPaymentThatWasPaidSinceIsNotIssuedAgain(t *testing.T) {
	const pay = `"key":"a","event_id":"1041","operation":"POST /v1/payment_intents","material":"amount=9000&currency=eur`
	const state = `"type":"state","result_id":"pi_1","state":`
	const confirm = `"key":"b","operation":"POST /v1/payment_intents/pi_1/confirm","status":200,"result_id":"pi_1"`
	for since, want := range map[string]string{
		state + `"requires_payment_method"`: "reissue", state + `"canceled"`: "reissue",
		state + `"processing"`: "verify", state + `"succeeded"`: "verify",
		confirm: "verify", confirm + `,"state":"requires_payment_method"`: "reissue",
	} {
		report := judged(t, "stripe", "",
			`0 `+pay+`","status":402,"response":{"error":{"code":"card_declined",`+
				`"payment_intent":{"id":"pi_1","status":"requires_payment_method"}}}`,
			`50 `+since,
			`100 `+pay+`&payment_method=pm_2","outcome":"conflict"`)
		if got := verdicts(report); got != "conflict original_failed "+want {
			t.Errorf("%s: got %q", since, got)
		}
	}
}
