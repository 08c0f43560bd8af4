package reconcile

import (
	"regexp"
	"slices"
	"strings"
)

// The objects that the engine tells by itself. A profile's kinds name the others.
const (
	ObjectRefund  = "refund"
	ObjectMessage = "message"
	// ObjectReversal takes back a transfer or the like, and so gives its customer nothing.
	ObjectReversal = "reversal"
)

// objectOf is what a request makes, or is empty.
func (ns *namespace) objectOf(r *request, operation string) string {
	switch kind := ns.profile.kindOf(r.result, operation); {
	case namesAny(operation, []string{"reversal"}):
		return ObjectReversal
	case r.reverses != "" && ns.money(r).known():
		return ObjectRefund
	case kind.Name != "":
		return kind.Name
	case namesAny(operation, []string{"refund"}):
		return ObjectRefund
	case sendsMessage(operation):
		return ObjectMessage
	}
	return ""
}

var (
	payingOut  = []string{"refund", "reversal", "payout", "transfer", "payment_order"}
	messaging  = []string{"message", "email", "mail", "sms", "text", "notification", "receipt"}
	wordOfName = regexp.MustCompile(`[A-Z]?[a-z]+`)
)

// partsOfName are a path's whole segments, or the words of a name such as "CreatePayout".
func partsOfName(operation string) []string {
	_, path := splitOperation(operation)
	if parts := strings.Split(strings.TrimSuffix(path, ".json"), "/"); len(parts) > 1 {
		return parts
	}
	return wordOfName.FindAllString(operation, -1)
}

func isOneOf(part string, nouns []string) bool {
	part = strings.ToLower(part)
	return slices.Contains(nouns, part) || slices.Contains(nouns, strings.TrimSuffix(part, "s"))
}

func namesAny(operation string, nouns []string) bool {
	return slices.ContainsFunc(partsOfName(operation), func(part string) bool { return isOneOf(part, nouns) })
}

func namesPayingOut(operation string) bool { return namesAny(operation, payingOut) }

// sendsMessage goes by the last noun alone, since "/email/subscriptions" may well take money.
func sendsMessage(operation string) bool {
	for _, part := range slices.Backward(partsOfName(operation)) {
		if !isOneOf(part, []string{"", "send", "batch"}) {
			return isOneOf(part, messaging)
		}
	}
	return false
}
