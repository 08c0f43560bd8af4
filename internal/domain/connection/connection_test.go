package connection

import (
	"errors"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

func TestAChangeIsCheckedAndLeavesTheRest(t *testing.T) {
	stored, keys, err := Change{Provider: " Stripe", ReadKey: " rk_r\n", RefundKey: new("rk_w")}.Apply(Connection{}, Keys{}, noon)
	if err != nil || stored.URL != "https://api.stripe.com" || stored.Since != noon.Add(-UsualHistory) || keys != (Keys{"rk_r", "rk_w"}) {
		t.Fatalf("%+v %v %v", stored, keys, err)
	}
	limit := func(amount, code string) *[]reconcile.Money {
		return &[]reconcile.Money{{Amount: amount, Currency: code}}
	}
	for name, c := range map[string]struct {
		change Change
		field  string
	}{
		"nothing":                      {Change{}, ""},
		"no refund key any more":       {Change{RefundKey: new("")}, ""},
		"a new address with both keys": {Change{URL: "https://egress.example/", ReadKey: "rk_r", RefundKey: new("rk_w")}, ""},
		"a new address alone":          {Change{URL: "https://elsewhere.example"}, "read_key"},
		"a new address with one key":   {Change{URL: "https://elsewhere.example", ReadKey: "rk_r"}, "refund_key"},
		"plain HTTP":                   {Change{URL: "http://egress.example", ReadKey: "rk_r", RefundKey: new("")}, "url"},
		"a password in the address":    {Change{URL: "https://rk_r@egress.example", ReadKey: "rk_r", RefundKey: new("")}, "url"},
		"a key with a line in it":      {Change{ReadKey: "rk_r\nX-Other: 1"}, "read_key"},
		"Adyen":                        {Change{Provider: "adyen"}, "provider"},
		"an own receiver, nowhere":     {Change{Provider: "generic", ReadKey: "t", RefundKey: new("")}, "url"},
		"refunds at Twilio":            {Change{Provider: "twilio", ReadKey: "t", RefundKey: new("t")}, "refund_key"},
		"an order's field at Twilio": {
			Change{Provider: "twilio", ReadKey: "t", RefundKey: new(""), EventIDFrom: new("/to")}, "event_id_from",
		},
		"a history from tomorrow":     {Change{Since: noon.Add(24 * time.Hour)}, "since"},
		"a field that is no pointer":  {Change{EventIDFrom: new("order_id")}, "event_id_from"},
		"a limit":                     {Change{DailyLimit: limit("2000", "eur")}, ""},
		"a limit that may be 2 or 2k": {Change{DailyLimit: limit("2,000", "EUR")}, "daily_limit"},
		"a negative limit":            {Change{DailyLimit: limit("-1", "EUR")}, "daily_limit"},
		"a limit in no currency":      {Change{DailyLimit: limit("5", "")}, "daily_limit"},
	} {
		_, _, err := c.change.Apply(stored, keys, noon)
		field := ""
		if refusal, refused := errors.AsType[*fault.Error](err); refused {
			field = refusal.Details["field"].(string)
		}
		if field != c.field {
			t.Errorf("%s: %v, about %q", name, err, field)
		}
	}
}

func TestOnlyLoopbackIsLocal(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]bool{
		"localhost": true, "127.0.0.1:8080": true, "[::1]": true, "localhost@sandbox.example": false,
		"sandbox.example": false, "localhost.example": false, "127.0.0.1.example": false, "192.0.2.1": false, "": false,
	} {
		if IsLocal("http://"+host+"/") != want {
			t.Errorf("%q: want %v", host, want)
		}
	}
}
