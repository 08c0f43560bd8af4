package e2e

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/providers/stripe/standin"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

// nodeScript runs a script of testdata that imports an npm package.
func nodeScript(t testing.TB, npmPackage, script string, args ...string) *exec.Cmd {
	skiptest.NPMPackage(t, npmPackage)
	return exec.Command(skiptest.Program(t, "node"), append([]string{"testdata/" + script}, args...)...)
}

// A stripeShop runs jobs with Stripe's own SDK, through a proxy that is told only the receiver's name.
type stripeShop struct {
	*server

	stripe *standin.Stripe
	proxy  *front
}

// The grace is how long the case takes to open, and also how soon the job must run again.
func newStripeShop(t *testing.T) stripeShop {
	s, stripe := serve(t, withConfig(t, "grace: 15s")), standin.Start(t)
	return stripeShop{s, stripe, startProxy(t, stripe.URL, append(s.reporting(), "--receiver", "stripe")...)}
}

func (s stripeShop) job(resource string, parameters, options Object) *exec.Cmd {
	return nodeScript(s.T, "stripe", "stripe-job.mjs", s.proxy.url, resource, string(Must(json.Marshal(parameters))), string(Must(json.Marshal(options))))
}

func (s stripeShop) create(resource string, parameters, options Object) string {
	return string(Must(s.job(resource, parameters, options).Output()))
}

func payment(customer, card string) Object {
	return Object{"amount": 12000, "currency": "eur", "customer": customer, "payment_method": card, "confirm": true}
}

// impatient is long enough for an answer that is not held back, also on a busy machine.
var impatient = Object{"timeout": 2000}

func TestADoubleChargeByStripesSDKIsFoundDecidedAndResolvedByARefund(t *testing.T) {
	t.Parallel()
	s := newStripeShop(t)

	// The SDK's own retries, which share a key.
	resume := s.stripe.Stall()
	defer resume()
	retrying := launch(t, s.job("paymentIntents", payment("cus_patient", "pm_card_visa"), With(impatient, Object{"maxNetworkRetries": 20})))
	Eventually(t, "the SDK has timed out and retried", func() bool { return s.Settle().Records > 0 })
	resume()
	<-retrying.ended
	Equal(t, "the SDK's retry", retrying.printed(), "pi_1")
	// A decline and then another card, the same purchase twice, and one key on two Connect accounts.
	Equal(t, "a decline", s.create("paymentIntents", payment("cus_declined", "pm_card_chargeDeclined"), nil), "StripeCardError")
	for range 2 {
		s.create("paymentIntents", payment("cus_declined", "pm_card_visa"), nil)
	}
	for _, account := range []string{"acct_north", "acct_south"} {
		payout := s.create("payouts", Object{"amount": 5000, "currency": "eur"}, Object{"stripeAccount": account, "idempotencyKey": "payout-of-monday"})
		Equal(t, "a payout", payout[:3], "po_")
	}

	// The SDK gives up, and the job runs again under a key that the SDK makes afresh.
	resume = s.stripe.Stall()
	defer resume()
	Equal(t, "the first run fails", strings.HasSuffix(s.create("paymentIntents", payment("cus_twice", "pm_card_visa"), impatient), "Error"), true)
	known := s.create("paymentIntents", payment("cus_twice", "pm_card_visa"), nil)
	resume()
	Equal(t, "charged", s.stripe.Charged("cus_twice"), 24000)

	var c Case
	Eventually(t, "the double charge is a case", func() bool {
		found := s.Cases("kind=possible_duplicate")
		if len(found) > 0 {
			c = found[0]
		}
		return c.Recommended == "review"
	})
	s.Settle()
	Equal(t, "cases that are not resolved", len(s.Cases("state=open")), 1)
	b := s.firstAdmin()
	b.Visit("/queue")
	b.Shows("cus_twice", "€120.00")
	b.Lacks("cus_patient", "cus_declined", "payout-of-monday")
	b.Visit("/cases/" + c.ID)
	inspect(b, "stripe-double-charge")
	b.Follow("Refund €120.00…")
	inspect(b, "stripe-keep-one")
	b.Toggle("may be separate requests")
	b.Fill("Reason", "The customer ordered once.")
	b.Follow("Refund €120.00")

	decided := Decode[struct {
		Decisions []struct {
			Keep    string
			Reverse []string
		}
	}](s.Admin(http.StatusOK, "GET /cases/"+c.ID, nil)).Decisions[0]
	Equal(t, "kept", decided.Keep, known)
	Equal(t, "reversed", len(decided.Reverse), 1)
	Equal(t, "resolved before the refund", s.Show(c.ID).State == "resolved", false)
	s.create("refunds", Object{"payment_intent": decided.Reverse[0]}, nil)
	s.AwaitState(c.ID, "resolved")
	Equal(t, "charged", s.stripe.Charged("cus_twice"), 12000)
	Equal(t, "secrets held", len(s.DumpHolds("sk_test_stand_in", "_secret_stand_in")), 0)
}

func TestTheProbePrintsTheConfigurationUnderWhichExpressIdempotencyPasses(t *testing.T) {
	t.Parallel()
	url := launch(t, nodeScript(t, "express-idempotency", "express-server.mjs")).await(`(http\S+)\n`)
	data := "--data=" + writeFile(t, "body.json", `{"to":"+15550100","text":"Your order has shipped"}`)
	printed := run(t, 1, "probe", url, data)
	_, settings, found := strings.Cut(printed, "\nreceivers:")
	if !found {
		t.Fatalf("the probe printed %s", printed)
	}
	t.Log(printed)
	report := Decode[struct{ Checks []struct{ Grade string } }](Answer{Body: []byte(run(t, 0, "probe", url, data, "--json", withConfig(t, "receivers:"+settings)))})
	for _, check := range report.Checks {
		Equal(t, "grade", check.Grade, "pass")
	}
}
