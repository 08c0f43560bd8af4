package ledgertest

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/testing/skiptest"
	"github.com/samekey/samekey/reconcile"
)

// An sdk is a provider's own npm package. Its type declarations are read as text, and nothing is run.
type sdk struct {
	receiver, npmPackage string
	// read lists the states of each object, by the name that the package gives it.
	read func(folder string) map[string][]string
	// results has an id or an operation for each object with a kind of its own.
	results map[string]string
	// notStates are words that read finds and that say nothing of how far a result has come.
	notStates []string
}

var sdks = []sdk{
	{
		receiver: "stripe", npmPackage: "stripe", read: stripeSDKStates,
		results: map[string]string{
			"payment_intent": "pi_1", "charge": "ch_1", "refund": "re_1", "checkout.session": "cs_1",
			"subscription": "sub_1", "subscription_schedule": "sub_sched_1", "invoice": "in_1", "payout": "po_1",
			"setup_intent": "seti_1", "topup": "tu_1", "quote": "qt_1", "credit_note": "cn_1", "dispute": "du_1",
			"invoice_payment": "inpay_1", "issuing.dispute": "idp_1", "source": "src_1",
			"treasury.outbound_payment": "obp_1", "treasury.outbound_transfer": "obt_1",
		},
		notStates: []string{"result"},
	},
	{
		receiver: "adyen", npmPackage: "@adyen/api-library", read: adyenSDKStates,
		results: map[string]string{
			"paymentResponse": "POST /v71/payments", "paymentDetailsResponse": "POST /v71/payments/details",
			"paymentResult":                   "POST /Payment/v68/authorise",
			"paymentCaptureResponse":          "POST /v71/payments/P1/captures",
			"paymentRefundResponse":           "POST /v71/payments/P1/refunds",
			"paymentCancelResponse":           "POST /v71/payments/P1/cancels",
			"paymentReversalResponse":         "POST /v71/payments/P1/reversals",
			"paymentAmountUpdateResponse":     "POST /v71/payments/P1/amountUpdates",
			"standalonePaymentCancelResponse": "POST /v71/cancels",
			"paymentLinkResponse":             "POST /v71/paymentLinks",
			"sessionResultResponse":           "GET /v71/sessions/S1",
			"balanceCheckResponse":            "POST /v71/paymentMethods/balance", "createOrderResponse": "POST /v71/orders",
			"payoutResponse": "POST /Payout/v68/payout", "transfer": "POST /btl/v4/transfers",
		},
		notStates: []string{"undefined"},
	},
	{
		receiver: "paypal", npmPackage: "@paypal/paypal-server-sdk", read: paypalSDKStates,
		results: map[string]string{
			"order": "POST /v2/checkout/orders", "capture": "POST /v2/payments/authorizations/A1/capture",
			"authorization": "POST /v2/payments/authorizations/A1/reauthorize",
			"refund":        "POST /v2/payments/captures/C1/refund",
			"subscription":  "POST /v1/billing/subscriptions", "subscriptionPlan": "POST /v1/billing/plans",
			// These become the state of their order.
			"captureOfOrder": "POST /v2/checkout/orders/O1/capture", "authorizationOfOrder": "POST /v2/checkout/orders",
		},
	},
	{
		receiver: "square", npmPackage: "square", read: squareSDKStates,
		results: map[string]string{
			"Payment": "POST /v2/payments", "PaymentRefund": "POST /v2/refunds",
			"TerminalCheckout": "POST /v2/terminals/checkouts", "TerminalRefund": "POST /v2/terminals/refunds",
			"InvoiceStatus": "POST /v2/invoices", "SubscriptionStatus": "POST /v2/subscriptions",
			"OrderState": "POST /v2/orders",
		},
	},
	{
		receiver: "modern-treasury", npmPackage: "modern-treasury", read: statusUnions,
		results: map[string]string{
			"PaymentOrder": "POST /api/payment_orders", "Reversal": "POST /api/payment_orders/1/reversals",
			"ReturnObject": "POST /api/returns", "Invoice": "POST /api/invoices",
			"ExpectedPayment":         "POST /api/expected_payments",
			"LedgerAccountSettlement": "POST /api/ledger_account_settlements",
			"LedgerTransaction":       "POST /api/ledger_transactions", "LedgerEntry": "PATCH /api/ledger_entries/1",
			"LedgerTransactionVersion": "GET /api/ledger_transactions/1/versions",
		},
	},
	{
		receiver: "increase", npmPackage: "increase", read: statusUnions,
		results: map[string]string{
			"ACHTransfer": "ach_transfer_1", "WireTransfer": "wire_transfer_1", "SwiftTransfer": "swift_transfer_1",
			"CheckTransfer": "check_transfer_1", "CheckDeposit": "check_deposit_1", "CardDispute": "card_dispute_1",
			"WireDrawdownRequest": "wire_drawdown_request_1", "ACHPrenotification": "ach_prenotification_1",
		},
	},
	{
		receiver: "twilio", npmPackage: "twilio", read: twilioSDKStates,
		results: map[string]string{"Message": "SM1", "Call": "CA1"},
	},
}

func TestEveryStateInAProvidersSDKIsPlaced(t *testing.T) {
	for _, s := range sdks {
		t.Run(s.receiver, func(t *testing.T) {
			folder := skiptest.NPMPackage(t, s.npmPackage)
			objects, placed := s.read(folder), 0
			for object := range s.results {
				if len(objects[object]) == 0 {
					t.Errorf("found no states of %s: has the package changed its layout?", object)
				}
			}
			for object, states := range objects {
				for _, state := range states {
					if placesItself(s.receiver, s.results[object], state) {
						placed++
					} else if !slices.Contains(s.notStates, state) {
						t.Errorf("%s can be %q, which neither its kind nor the profile places", object, state)
					}
				}
			}
			t.Logf("%d states of %d objects are placed", placed, len(objects))
		})
	}
}

func TestAStateIsNotPlacedByAnotherKindsList(t *testing.T) {
	if placesItself("stripe", "pi_1", "trialing") || !placesItself("stripe", "sub_1", "trialing") {
		t.Error(`"trialing" must be placed for a subscription, and not for a payment`)
	}
}

// placesItself adds two kinds that disagree about the state, so that it cannot be borrowed from other kinds.
func placesItself(receiver, result, state string) bool {
	p := providers.Config().Profile(receiver)
	word := []string{strings.ToLower(state)}
	p.Kinds = append(p.Kinds,
		reconcile.ObjectKind{Prefix: "no such id", States: reconcile.States{Settled: word}},
		reconcile.ObjectKind{Prefix: "no such id", States: reconcile.States{Undone: word}})
	return p.StageOf(resultIn(result, state)) != reconcile.StageUnrecognised
}

// resultIn takes either an operation or an id for the result.
func resultIn(result, state string) *reconcile.Record {
	if strings.Contains(result, "/") {
		return &reconcile.Record{Operation: result, ResultID: "1", State: state}
	}
	return &reconcile.Record{ResultID: cmp.Or(result, "1"), State: state}
}

// declarations reads the files that match the patterns, which leave out the extension.
func declarations(folder string, patterns ...string) (names, texts []string) {
	for _, pattern := range patterns {
		for _, path := range must(filepath.Glob(filepath.Join(folder, pattern+".d.ts"))) {
			names = append(names, strings.TrimSuffix(filepath.Base(path), ".d.ts"))
			texts = append(texts, string(must(os.ReadFile(path))))
		}
	}
	return names, texts
}

// captured lists what a pattern's group matches throughout a text.
func captured(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func firstCaptured(pattern, text string) string { return cmp.Or(captured(pattern, text)...) }

func quotedIn(text string) []string { return captured(`["']([^"']+)["']`, text) }

// statusComment is the comment on the status of a file's object, where its type is only "string".
func statusComment(text string) string {
	const member = `(?m)^    status\??: string`
	at := regexp.MustCompile(member).FindStringIndex(text)
	if at == nil {
		return ""
	}
	return text[strings.LastIndex(text[:at[0]], "/**"):at[0]]
}

func stripeSDKStates(folder string) map[string][]string {
	objects := map[string][]string{}
	_, texts := declarations(folder+"/esm/resources", "*", "*/*", "*/*/*")
	for _, text := range texts {
		object := firstCaptured(`(?m)^    object: '(.*)';`, text)
		states := captured("`(\\w+)`", statusComment(text))
		if owner := firstCaptured(`(?m)^    status\??: (\w+)\.Status\b`, text); owner != "" {
			_, namespace, _ := strings.Cut(text, "export declare namespace "+owner+" {")
			states = append(states, quotedIn(firstCaptured(`(?m)^    type Status = (.*);`, namespace))...)
		}
		if object != "" && len(states) > 0 {
			objects[object] = states
		}
	}
	return objects
}

func adyenSDKStates(folder string) map[string][]string {
	objects := map[string][]string{}
	names, texts := declarations(folder+"/lib/src/typings",
		"checkout/*Response", "payment/paymentResult", "payout/*Response", "transfers/transfer")
	for i, name := range names {
		if states := quotedIn(firstCaptured(`enum (?:ResultCode|Status)Enum \{([^}]*)`, texts[i])); len(states) > 0 {
			objects[name] = states
		}
	}
	// This is a member of a payment's answer, and no answer itself.
	delete(objects, "paymentValidationsNameResponse")
	return objects
}

func paypalSDKStates(folder string) map[string][]string {
	objects := map[string][]string{}
	for _, object := range []string{
		"order", "capture", "authorization", "refund", "subscription", "subscriptionPlan",
		"orderTracker", "paymentToken",
	} {
		_, texts := declarations(folder+"/dist/esm/types/models", object+"Status")
		objects[object] = captured(`= "(\w+)"`, strings.Join(texts, ""))
	}
	objects["captureOfOrder"], objects["authorizationOfOrder"] = objects["capture"], objects["authorization"]
	return objects
}

func squareSDKStates(folder string) map[string][]string {
	objects := map[string][]string{}
	names, texts := declarations(folder+"/api/types",
		"Payment", "PaymentRefund", "TerminalCheckout", "TerminalRefund",
		"InvoiceStatus", "SubscriptionStatus", "OrderState")
	for i, name := range names {
		objects[name] = slices.Concat(
			captured(`\b([A-Z_]{4,})\b`, statusComment(texts[i])), captured(`readonly \w+: "(\w+)"`, texts[i]))
	}
	return objects
}

// statusUnions reads the packages of Modern Treasury and Increase, which one generator writes.
func statusUnions(folder string) map[string][]string {
	objects := map[string][]string{}
	_, texts := declarations(folder+"/resources", "*", "*/*")
	for _, declaration := range captured(`(?ms)^export interface (.*?)^\}`, strings.Join(texts, "")) {
		name := firstCaptured(`^(\w+)`, declaration)
		states := quotedIn(firstCaptured(`(?m)^    status\??: (.*);`, declaration))
		if len(states) > 0 && !strings.HasSuffix(name, "Params") && !strings.HasSuffix(name, "CreateRequest") {
			objects[name] = states
		}
	}
	return objects
}

func twilioSDKStates(folder string) map[string][]string {
	objects := map[string][]string{}
	_, texts := declarations(folder+"/lib/rest/api/v2010", "account", "account/*", "account/*/*")
	for _, object := range []string{
		"Message", "Call", "Conference", "Participant", "Recording", "Transcription", "Account",
	} {
		unions := captured(`export type `+object+`Status = (.*);`, strings.Join(texts, ""))
		objects[object] = quotedIn(strings.Join(unions, " "))
	}
	return objects
}
