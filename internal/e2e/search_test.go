package e2e

import (
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestTheSearchPageShowsACustomersNamesAndATextsOtherMeaning(t *testing.T) {
	t.Parallel()
	s, earlier := serve(t), time.Now().Add(-time.Hour)
	b := s.firstAdmin()
	strangers := s.Open(DoubleCharge("cus_9", "order-77", 12000, "eur", earlier)...)
	s.Admin(204, "POST /cases/"+strangers.ID+"/tickets",
		Object{"ticket": "https://help.example.com/tickets/4283?brand=1"})
	receipt := Object{
		"amount": 900, "currency": "eur", "receipt_email": "anna@example.com",
		"shipping": Object{"phone": "+4915112345678"},
	}
	s.Post(
		With(Charge("cus_1", "order-4283", "a", 900, "eur", earlier), Object{"material": receipt}),
		With(Charge("cus_8", "order-78", "a", 500, "eur", earlier), Object{"material": Object{"sku": "4283"}}),
		Text("parcel", "shipped", time.Minute, Sent("msg-1"), Object{"subject": "+4915112345678"}))
	s.Settle()

	for _, typed := range []string{"Anna <anna@example.com>", "anna@example.com.", "\u200e4915112345678", "cus_1"} {
		lookUp(b, typed)
		b.Shows("Their records also call them", "order-4283", "parcel-shipped", "+4915112345678")
		b.Lacks("€120.00", "order-78")
	}
	inspect(b, "search-names")

	lookUp(b, "#4283")
	b.Shows("Taken as an order", "order-4283", "“#4283” is also a ticket", "left out here: cus_8")
	b.Lacks("order-78")
	inspect(b, "search-two-meanings")
	b.Follow("Show it as a ticket")
	b.Shows("Taken as a ticket", "€120.00", "“#4283” is also an order")
}

func TestWhatTheSecondReleaseStoredIsFoundInTheNewWays(t *testing.T) {
	t.Parallel()
	s := serveReleased(t, "format2.sql",
		`UPDATE public.records SET material = '{"amount":4900,"currency":"usd","receipt_email":"anna@example.com"}'
		WHERE subject = 'cus_whole' AND material IS NOT NULL`,
		`INSERT INTO public.tickets SELECT id, 'https://crm.example.com/r/Case/5003X0/view', 'view'
		FROM public.cases LIMIT 1`)
	Equal(t, "by the receipt's email", s.Search("anna@example.com").Cases[0].Subject, "cus_whole")
	Equal(t, "by the ticket's number", len(s.Search("5003X0").Cases), 1)
}
