package insight_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

// finds sums a search up: its sense, the events of its sends, its cases, and the names and senses beside them.
func finds(s *Server, text string) string {
	found := Decode[struct {
		As    string
		Sends []struct {
			Request struct {
				EventID string `json:"event_id"`
			}
		}
		Cases           []Case
		Aliases, Others []string
		Also            []struct{ As string }
	}](s.Admin(200, "GET /search?q="+url.QueryEscape(text), nil))
	var events []string
	for _, send := range found.Sends {
		events = append(events, send.Request.EventID)
	}
	slices.Sort(events)
	slices.Sort(found.Aliases)
	return strings.TrimSpace(fmt.Sprintf("%s %v, %d cases, aliases %v, others %v, also %v",
		found.As, slices.Compact(events), len(found.Cases), found.Aliases, found.Others, found.Also))
}

func paid(customer, order string, more Object) Object {
	material := With(Object{"amount": 900, "currency": "eur"}, more)
	return With(Charge(customer, order, "a", 900, "eur", time.Now().Add(-time.Hour)), Object{"material": material})
}

func told(subject, event string, more ...Object) Object {
	return Text(event, "x", time.Hour, Sent("msg-"+event), Object{"subject": subject, "event_id": event},
		With(Object{}, more...))
}

func TestAnOrderWinsAndATextThatMeansTwoThingsShowsBoth(t *testing.T) {
	t.Parallel()
	s := Start(t)
	twice := func(customer, order string, more Object, key string) Case {
		first := paid(customer, order, more)
		return s.Open(With(first, Under(key)),
			With(first, Under("again-"+order), Object{"result_id": "pi_again" + order}))
	}
	twice("cus_uuid", "order-11", nil, "retry-0b9e77aa-4283-4a1c-9000-5d2f6c8e1a33")
	twice("cus_zip", "order-12", Object{"shipping": Object{"address": Object{"postal_code": "4283"}}}, "k12")
	stranger := twice("cus_sku", "order-13", Object{"sku": "4283"}, "k13")
	Equal(t, "without the order", finds(s, "#4283"), "[], 0 cases, aliases [], others [cus_sku], also []")
	Equal(t, "a mere detail", finds(s, "4283"), "detail [order-13], 1 cases, aliases [], others [], also []")

	s.Post(paid("cus_own", "4283", nil), told("+14155550100", "order-4283-shipped"))
	s.Settle()
	for _, typed := range []string{"#4283", "4283", "order no. 4283", "Order #4283."} {
		Equal(t, typed, finds(s, typed),
			"order [4283 order-4283-shipped], 0 cases, aliases [], others [cus_sku], also []")
	}
	Equal(t, "the UUID", finds(s, "0b9e77aa-4283-4a1c-9000-5d2f6c8e1a33"),
		"order [order-11], 1 cases, aliases [], others [], also []")

	s.Admin(204, "POST /cases/"+stranger.ID+"/tickets",
		Object{"ticket": "https://help.example.com/tickets/4283?brand=1"})
	s.Post(told("4283", "welcome"), told("cus_dot", "ends.", Under("key.")))
	s.Settle()
	for typed, want := range map[string]string{
		"#4283":       "order [4283 order-4283-shipped], 0 cases, aliases [], others [cus_sku], also [{ticket}]",
		"ticket 4283": "ticket [], 1 cases, aliases [], others [], also [{order}]",
		"4283":        "customer [welcome], 0 cases, aliases [], others [], also [{order} {ticket}]",
		"key.":        "order [ends.], 0 cases, aliases [], others [], also []",
	} {
		Equal(t, typed, finds(s, typed), want)
	}
}

func TestACustomersNamesLeadToOnePageUnlessTheyAreShared(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Post(
		paid("cus_1", "paid", Object{"receipt_email": "anna@example.com"}), paid("cus_1", "renewed", nil),
		told("Anna <anna@example.com>", "mailed"), told("+4915112345678", "texted"),
		told("cus_1", "called", Object{"material": Object{"to": "+4915112345678", "from": "+4930123456789"}}),
		paid("cus_2", "his", Object{"receipt_email": "family@example.com"}), paid("cus_2", "his-other", nil),
		paid("cus_3", "hers", Object{"receipt_email": "family@example.com"}),
		paid("cus_4", "own", Object{"receipt_email": "dana@example.com"}),
		paid("cus_4", "gift", Object{"receipt_email": "friend@example.com"}), told("friend@example.com", "friends"),
		paid("42", "numbered", Object{"email": "eve@example.com"}), paid("42", "numbered-other", nil),
		told("42", "strangers"))
	s.Settle()
	const annas = "customer [called mailed paid renewed texted], 0 cases, aliases "
	for typed, want := range map[string]string{
		"cus_1":                     annas + "[+4915112345678 anna@example.com], others []",
		"mailto:Anna@example.com":   annas + "[+4915112345678 cus_1], others []",
		"\u202a4915112345678\u202c": annas + "[anna@example.com cus_1], others []",
		"family@example.com":        "customer [hers his his-other], 0 cases, aliases [cus_2 cus_3], others []",
		"cus_2":                     "customer [his his-other], 0 cases, aliases [], others [family@example.com]",
		"cus_4":                     "customer [gift own], 0 cases, aliases [], others [dana@example.com friend@example.com]",
		"friend@example.com":        "customer [friends gift], 0 cases, aliases [], others [cus_4]",
		"eve@example.com":           "customer [numbered numbered-other], 0 cases, aliases [42], others []",
	} {
		Equal(t, typed, finds(s, typed), want+", also []")
	}

	sends := Decode[struct{ Sends []struct{ Record string } }](s.Admin(200, "GET /search?q=%2B4915112345678", nil)).Sends
	for _, send := range sends {
		s.Admin(201, "POST /cases", Object{"q": "Anna <anna@example.com>", "record": send.Record})
	}
}

func TestThePaymentsEmailFindsItsCustomerUntilTheyAreErased(t *testing.T) {
	t.Parallel()
	s := shoptest.Start(t)
	s.Pay("order-1", 2, time.Hour)
	s.Connect()
	const email = "order-1@example.com"
	Equal(t, email, finds(s.Server, email), "customer [order-1], 1 cases, aliases [cus_order-1], others [], also []")
	s.SQL(`CREATE TABLE links_before AS SELECT * FROM links`)
	s.Erase("cus_order-1")
	s.Settle()
	Equal(t, "once erased", finds(s.Server, email), "[], 0 cases, aliases [], others [], also []")
	s.SQL(`CREATE TABLE terms_gone AS SELECT term FROM links_before EXCEPT SELECT term FROM links`)
	Equal(t, "terms that left the index, which is the email alone", CountRows(s.Server, "terms_gone"), 1)
}

func TestANameThatStandsForManyIsNotTiedToOneOfThem(t *testing.T) {
	t.Parallel()
	s := Start(t)
	const placeholder = "none@shop.example"
	s.Post(told("+4915112345678", "texted", Object{"material": Object{"email": placeholder}}))
	for i := range 6 {
		s.Post(paid(fmt.Sprint("cus_", i), fmt.Sprint("strangers-", i), Object{"receipt_email": placeholder}))
	}
	s.Settle()
	Equal(t, "by phone", finds(s, "+4915112345678"),
		"customer [texted], 0 cases, aliases [], others ["+placeholder+"], also []")
}

func TestANameIsSharedEvenIfOnlyAnOldRequestShowsIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	family := Object{"receipt_email": "family@example.com"}
	records := []Object{With(paid("cus_3", "hers", family), Object{"time": Ago(48 * time.Hour)})}
	for i := range 50 {
		records = append(records, paid("cus_2", fmt.Sprint("his-", i), With(family, Object{"amount": 100 + i})))
	}
	s.Post(records...)
	s.Settle()
	_, names, _ := strings.Cut(finds(s, "cus_2"), "aliases ")
	Equal(t, "his names", names, "[], others [family@example.com], also []")
}
