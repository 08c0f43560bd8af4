package reconcile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile/material"
)

// What fields are usually called, in the form that nameOfField gives. A route's traffic can overrule most of these.
var (
	namesPurchase = regexp.MustCompile(`^(merchant|shop|store|client)?(order|invoice|booking|reservation)` +
		`(id|no|number|ref|reference|code)?$`)
	namesThing = regexp.MustCompile(`(order|invoice|booking|reservation|payout|payment|charge|refund|transfer|` +
		`transaction|shipment|ticket|cart|basket|checkout|subscription|event|job|task|reference|ref|external)` +
		`(intent)?(id|uuid|no|num|number|ref|reference|code)?$`)
	namesPerson = regexp.MustCompile(`^to$|(customer|user|recipient|subscriber|member|client|patient|employee|payee|` +
		`payer|beneficiary|account|wallet|destination|device|push|chat|email|phone|mobile|msisdn|iban)` +
		`(id|uuid|no|number|address|token|name)?$`)
	namesMeasure = regexp.MustCompile(`amount|total|price|^sum$|^value$|cents|currency|quantity|^qty$`)
	namesKind    = regexp.MustCompile(`(sku|product|plan|template|type|kind|campaign|version|last4|zip)(id)?$`)

	namesPaymentToken = regexp.MustCompile(`^(source(id)?|paymentmethod(id)?|` +
		`(card|payment|paymentmethod|source|stripe)?(token|nonce))$`)
	namesTry = regexp.MustCompile(`attempt|^retr(y|ies)|^(ts|timestamp)$|` +
		`(sent|created|requested|submitted|generated|updated|queued|received)(at|on|time)$`)
	namesToken = regexp.MustCompile(`token|nonce|^[ug]uid$|signature|idempoten|dedup|` +
		`(request|message|delivery|batch|run|execution|session)id$`)

	namesMessage   = regexp.MustCompile(`^(error|result|status|failure|response)(message|msg|reason|description)$`)
	namesState     = regexp.MustCompile(`^(status|state)$`)
	namesAnotherID = regexp.MustCompile(`request|trace|correlation|span|paid$|valid$`)
	namesID        = regexp.MustCompile(`(id|number|code)$`)
)

var squashName = strings.NewReplacer("_", "", "-", "")

// nameOfField is a path's last name in lower case, without "_" or "-". "/order/id" is "orderid", and "/to/0" is "to".
func nameOfField(pointer string) string {
	segments := slices.DeleteFunc(strings.Split(pointer, "/"), func(segment string) bool {
		return strings.Trim(segment, "0123456789") == ""
	})
	name := ""
	for _, segment := range slices.Backward(segments) {
		if name = strings.ToLower(squashName.Replace(segment)) + name; name != "id" && name != "number" {
			break
		}
	}
	return name
}

// paysWith is true of a field that says how a payment is made, which a customer may enter anew.
func (p *Profile) paysWith(pointer, name string) bool {
	return namesPaymentToken.MatchString(name) ||
		slices.ContainsFunc(p.PaidWith, func(path string) bool { return material.Covers(path, pointer) })
}

// What routes are usually called.
var (
	routeThatPolls = regexp.MustCompile(`(?i)\b(poll|heartbeat|beat|ping|keep-?alive|lease|health|status|search|query|` +
		`metric|telemetry|lookup|validate)s?\b`)
	routeOfAsset   = regexp.MustCompile(`(?i)\.(m?js|css|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|html?|pdf)$`)
	routeThatSends = regexp.MustCompile(`(?i)(\b|_)(re)?(send|submit|create|add|pay|charge|capture|refund|transfer|` +
		`withdraw|confirm|approve|accept|redeem|trigger|notify|publish|cancel|delete|unsubscribe|run|execute)` +
		`(sms|mail|message|msg)?(\b|_)`)
)
