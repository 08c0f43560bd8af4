package cases

import (
	"cmp"
	"net/url"
	"regexp"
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

// TicketHandle is what search finds a ticket by. For an address that is the ticket's number within it.
func TicketHandle(ticket string) string {
	if address := TicketURL(ticket); address != nil {
		ticket = cmp.Or(numberIn(address), ticket)
	}
	return strings.ToLower(strings.TrimPrefix(ticket, "#"))
}

const ticketNumber = `([\w-]*\d[\w-]*)`

var (
	// Help desks put the number in a parameter or after a word of their own. Both may have other numbers beside.
	ticketParameter = regexp.MustCompile(`(?i)[?&](?:selectedIssue|(?:ticket|case|issue|sys)_?(?:id|number)?)=` +
		ticketNumber)
	afterTicketWord = regexp.MustCompile(`(?i)/(?:tickets?|cases?|requests?|issues?|browse)/` + ticketNumber)
	idParameter     = regexp.MustCompile(`(?i)[?&](?:id|number)=` + ticketNumber)
	lastWithDigit   = regexp.MustCompile(`^.*/([^/]*\d[^/]*)`)
)

func numberIn(address *url.URL) string {
	// A page that routes in the browser has its path after the #.
	route, _, _ := strings.Cut(address.Fragment, "?")
	path, query := address.Path, "?"+address.RawQuery
	if strings.Contains(route, "/") {
		path += "/" + route
	}
	for _, place := range []struct {
		pattern *regexp.Regexp
		text    string
	}{{afterTicketWord, path}, {ticketParameter, query}, {idParameter, query}, {lastWithDigit, path}} {
		if found := place.pattern.FindStringSubmatch(place.text); found != nil {
			return found[1]
		}
	}
	return ""
}
