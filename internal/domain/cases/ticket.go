package cases

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/samekey/samekey/internal/base/fault"
)

const (
	maxTicketLength = 500
	// MaxTickets is how many one case can have.
	MaxTickets = 20
)

// CheckTicket refuses what is not one reference, such as ZD-4411, or one address.
func CheckTicket(ticket string) error {
	if strings.ContainsFunc(ticket, unicode.IsControl) {
		return fault.Invalid.New("Give one ticket at a time.").With("field", "ticket")
	}
	return fault.RequireWords("ticket", ticket, maxTicketLength)
}

// TicketURL is the address of a ticket that is given as one, and otherwise nil.
func TicketURL(ticket string) *url.URL {
	address, err := url.Parse(ticket)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil
	}
	return address
}

// TicketHandle is what search finds a ticket by. For an address that is the last part of its path.
func TicketHandle(ticket string) string {
	if address := TicketURL(ticket); address != nil && len(address.Path) > 1 && address.RawQuery+address.Fragment == "" {
		ticket = path.Base(address.Path)
	}
	return strings.ToLower(strings.TrimPrefix(ticket, "#"))
}
