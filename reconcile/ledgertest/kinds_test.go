package ledgertest

import (
	"fmt"
	"testing"

	"github.com/samekey/samekey/reconcile"
)

func TestEachKindOfObjectSaysWhichWayItsMoneyWent(t *testing.T) {
	const in, out, none = reconcile.DirectionIn, reconcile.DirectionOut, reconcile.DirectionNone
	for _, c := range []struct {
		receiver, operation, result string
		want                        reconcile.Direction
	}{
		{"stripe", "", "py_1", in},
		{"stripe", "", "pyr_1", out},
		{"stripe", "", "tr_1", out},
		{"stripe", "POST /v1/treasury/outbound_payments", "1", out},
		{"stripe", "POST /v1/invoiceitems", "ii_1", none},
		{"stripe", "POST /v1/topups", "tu_1", none},
		{"stripe", "POST /v1/plans", "gold", none},
		{"adyen", "POST /v71/payments", "P1", in},
		{"adyen", "POST /v71/payments/P1/captures", "C1", none},
		{"adyen", "POST /v71/sessions", "S1", none},
		{"adyen", "POST /pal/servlet/Payout/v68/submitThirdParty", "P1", out},
		{"paypal", "POST /v2/payments/authorizations/A1/capture", "C1", in},
		{"paypal", "POST /v2/payments/authorizations/A1/reauthorize", "A2", none},
		{"paypal", "POST /v1/payments/payouts", "B1", out},
		{"square", "POST /v2/orders", "O1", none},
		{"modern-treasury", "POST /api/payment_orders", "1", out},
		{"modern-treasury", "POST /api/expected_payments", "1", none},
		{"increase", "POST /wire_transfers", "wire_transfer_1", out},
		{"increase", "POST /check_deposits", "check_deposit_1", in},
	} {
		record := fmt.Sprintf(`0 "key":"k","operation":%q,"amount":"49","currency":"USD","status":200,"result_id":%q`,
			c.operation, c.result)
		if got := judged(t, c.receiver, "", record).Sends()[0].Direction; got != c.want {
			t.Errorf("%s %s %s: got %q, want %q", c.receiver, c.operation, c.result, got, c.want)
		}
	}
}

func TestEachProvidersCallsReturnOnlyWhatTheyName(t *testing.T) {
	call := func(operation, request, answer string) string {
		return fmt.Sprintf(`60 "key":"r","operation":%q,"material":%q,"status":200,"response":%s`, operation, request, answer)
	}
	for _, c := range []struct {
		receiver, result, call string
		want                   string // The fate, and what was returned of a result that stands.
	}{
		{"stripe", "ch_1", call("POST /v1/charges/ch_1/refunds", "amount=2000", `{"id":"re_1"}`), "succeeded $20.00"},
		{"stripe", "ch_1", call("POST /v1/charges/ch_1/refund", "amount=2000", `{"id":"ch_1"}`), "succeeded $20.00"},
		{"stripe", "ch_1", call("POST /v1/charges/ch_1/refund", "reason=duplicate",
			`{"id":"ch_1","status":"succeeded"}`), "undone"},
		{"stripe", "tr_1", call("POST /v1/transfers/tr_1/reversals", "amount=2000", `{"id":"trr_1"}`), "succeeded $20.00"},
		{"stripe", "po_1", call("POST /v1/payouts/po_1/cancel", "", `{"id":"po_1","status":"canceled"}`), "undone"},
		{"stripe", "in_1", call("POST /v1/invoices/in_1/void", "", `{"id":"in_1","status":"void"}`), "undone"},
		{"stripe", "in_1", call("DELETE /v1/invoices/in_1", "", `{"id":"in_1","deleted":true}`), "undone"},
		{"adyen", "P1", call("POST /Payment/v68/refund",
			`{"originalReference":"P1","modificationAmount":{"value":2000,"currency":"USD"}}`,
			`{"pspReference":"R1"}`), "succeeded $20.00"},
		{"square", "P1", call("POST /v2/terminals/refunds",
			`{"refund":{"payment_id":"P1","amount_money":{"amount":2000,"currency":"USD"}}}`,
			`{"refund":{"id":"R1","status":"PENDING"}}`), "succeeded $20.00"},
	} {
		made := fmt.Sprintf(`0 "key":"k","amount":"49","currency":"USD","status":200,"result_id":%q`, c.result)
		s := judged(t, c.receiver, "", made, c.call).Sends()[0]
		got := string(s.Fate)
		if s.Fate != reconcile.FateUndone {
			got += " " + s.Returned.String()
		}
		if got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.receiver, c.call, got, c.want)
		}
	}
}
