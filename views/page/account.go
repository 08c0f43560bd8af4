package page

import (
	"github.com/samekey/samekey/internal/domain/account"
	"github.com/samekey/samekey/internal/domain/cases"
)

// lead says who a case is about, and what happened to them: "cus_7035 was charged €329.00 twice".
func lead(c *cases.Case, email string) string {
	return account.Of(c).Headline(Customer(c.Subject, email))
}

// Lead is the headline that the case has in the queue.
func (v Visit) Lead() string { return v.account().Headline(Customer(v.Detail.Subject, v.Email())) }

// Reply is a few words to send to a case's customer.
func Reply(v Visit) account.Reply { return v.account().Reply() }

func (v Visit) account() *account.Account { return account.Of(&v.Detail.Case) }
