package cases

import (
	"cmp"
	"strings"
)

// Names are those by which a sentence speaks of a case's customer and caller. To a support desk a "caller"
// is the customer on the phone, so no sentence for an operator has that word. Either name may be empty.
type Names struct{ Customer, Service string }

// Fill puts the names into a wording, in place of $Customer, $customer and $service.
func (n Names) Fill(wording string) string {
	return strings.NewReplacer(
		"$Customer", cmp.Or(n.Customer, "The customer"), "$customer", cmp.Or(n.Customer, "the customer"),
		"$service", cmp.Or(n.Service, "the sender"),
	).Replace(wording)
}

// say names the service alone, since what a case stores in words is out of erasure's reach.
func (c *Case) say(wording string) string { return Names{Service: c.Caller}.Fill(wording) }
