package desk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/domain/account"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
)

func TestACaseTellsOfItsOrderAtOtherReceivers(t *testing.T) {
	l := newLedger(t)
	const order = `"event_id":"order-1","status":200,`
	const stripe = order + `"receiver":"stripe","operation":"POST /v1/payment_intents","subject":"cus_cy",` +
		`"material":{"amount":5000,"currency":"usd"},"state":"succeeded",`
	const adyen = order + `"receiver":"adyen","operation":"POST /v71/payments","subject":"cy@example.com",` +
		`"material":{"amount":{"value":5000,"currency":"USD"}},"state":"Authorised",`
	l.report(
		l.Line(0, stripe+`"key":"k1","result_id":"pi_1"`), l.Line(5, stripe+`"key":"k2","result_id":"pi_2"`),
		l.Line(60, adyen+`"key":"k3","result_id":"PSP1"`),
		strings.Replace(l.Line(70, adyen+`"account":"b","key":"k4","result_id":"PSP2"`), "shop", "other", 1),
		l.Line(90, order+`"receiver":"sms","key":"k5","result_id":"m1","material":{"t":"paid"}`))
	detail, err := l.Desk.Case(t.Context(), auth.AdminToken, l.open("k1").ID)
	l.OK(err)
	const want = "cy was charged $50.00 twice at stripe; 1 other payment of $50.00 at adyen went through"
	if got := account.OfOrder(&detail).Headline("cy"); got != want {
		t.Errorf("the headline is %q, want %q", got, want)
	}

	detail.Sends, detail.Kind, detail.SameContent = nil, cases.KindInquiry, true
	once := account.OfOrder(&detail)
	told := fmt.Sprint(once.Headline("cy"), " ", once.Reply())
	if strings.Contains(told, "once") || !strings.HasSuffix(told, "went through. With a different provider, 1 other "+
		"payment of $50.00 for the same order went through. We are looking into it, and will let you know.") {
		t.Errorf("of one payment at each receiver, it says %q", told)
	}
}
