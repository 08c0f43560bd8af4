package stripe

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/samekey/samekey/internal/providers/provider"
)

// keyInMetadata is where a refund keeps its key for good. Stripe itself forgets one after a day.
const keyInMetadata = "samekey_refund"

func (account) Draft(payment string, amount int64, key string) provider.Call {
	form := url.Values{
		"amount": {strconv.FormatInt(amount, 10)}, "reason": {"duplicate"}, "metadata[" + keyInMetadata + "]": {key},
	}
	if strings.HasPrefix(payment, "pi_") {
		form.Set("payment_intent", payment)
	} else {
		form.Set("charge", payment)
	}
	return provider.Call{
		Operation: "POST /v1/refunds", Key: key, ContentType: "application/x-www-form-urlencoded", Body: form.Encode(),
	}
}

var refusalsInWords = map[string]string{
	"balance_insufficient":    "the account's balance is too low",
	"charge_already_refunded": "the payment has already been refunded",
	"charge_disputed":         "the payment is disputed with the bank",
	"refund_disputed_payment": "the payment is disputed with the bank",
	"charge_not_refundable":   "this payment cannot be refunded",
	"amount_too_large":        "the sum is more than is left of the payment",
	"resource_missing":        "it does not know the payment",
	"rate_limit":              "it was getting too many requests",
	"lock_timeout":            "it was busy with the payment",
}

func (a account) Refund(ctx context.Context, call provider.Call) provider.Receipt {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.URL+"/v1/refunds", strings.NewReader(call.Body))
	if err != nil {
		return provider.Receipt{NotTaken: true, Failure: &provider.Failure{Message: "The address cannot be used.", Setting: "url"}}
	}
	// Without a way to read the body again, Go's client cannot resend it unasked, and so unchecked.
	request.Header, request.GetBody = header(a.RefundKey), nil
	request.Header.Set("Content-Type", call.ContentType)
	request.Header.Set(provider.KeyHeader, call.Key)

	reply, failure := a.Send(request)
	receipt := provider.Receipt{Status: reply.Status, Failure: failure, NotTaken: reply.Status == http.StatusTooManyRequests}
	var made object
	switch refusal := errorOf(reply); {
	case failure != nil:
	case reply.Status == http.StatusOK && json.Unmarshal(reply.Body, &made) == nil && made.text("id") != "":
		receipt.ID, receipt.State = made.text("id"), made.text("status")
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		receipt.NotTaken, receipt.Failure = true, a.refusal(reply.Status, "refund_key", "Write", mayCharges)
	case reply.Status != http.StatusConflict && (refusal.Type == "invalid_request_error" || refusal.Type == "card_error"):
		receipt.Refusal = cmp.Or(plainCode.FindString(refusal.Code), refusal.Type)
		receipt.Why = cmp.Or(refusalsInWords[receipt.Refusal], "the logs in its dashboard say why")
	default:
		receipt.Failure = a.Unexpected(reply.Status)
	}
	if receipt.Failure != nil && reply.Status == http.StatusOK {
		receipt.Status = 0 // a success that names no refund is no answer
	}
	return receipt
}

var plainCode = regexp.MustCompile(`^[a-z_]{1,64}$`)

type apiError struct{ Type, Code string }

func errorOf(reply provider.Reply) apiError {
	var body struct{ Error apiError }
	_ = json.Unmarshal(reply.Body, &body) // anything else has no type
	return body.Error
}
