package analysis_test

import (
	"cmp"
	"testing"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

func TestWhatNamesACustomer(t *testing.T) {
	for _, row := range []struct {
		typed, stored string
		same          bool
	}{
		{"Bob@Example.com", "bob@example.com", true},
		{"bob@example.com", "BOB@example.com", true},
		{"ann@example.com", "joann@example.com", false},
		{"cus_ab12", "cus_AB12", false},
		{"(415) 555-0100", "+14155550100", true},
		{"1-415-555-0100", "+14155550100", true},
		{"+1 415 555 0100", "415.555.0100", true},
		{"415\u00a0555\u20110100", "whatsapp:+14155550100", true},
		{"07700 900123", "+447700900123", true},
		{"0044 7700 900123", "+447700900123", true},
		{"+44 (0)7700 900123", "+447700900123", true},
		{"4915112345678", "+4915112345678", true},
		{"+49 151 12345678", "4915112345678", true},
		{"3712345", "+3712345", false},
		{"555-0100", "+14155550100", false},
		{"(202) 555-0100", "+14155550100", false},
		{"+44 415 555 0100", "+14155550100", false},
		{"012345678", "12345678", false},
	} {
		if got := analysis.NewQuery(row.typed).Names(row.stored); got != row.same {
			t.Errorf("%q names %q: got %v", row.typed, row.stored, got)
		}
		if row.same && links.Alias(row.typed) != links.Alias(row.stored) {
			t.Errorf("the index does not lead from %q to %q", row.typed, row.stored)
		}
	}
}

func TestWhatRefersToARequest(t *testing.T) {
	request := reconcile.Request{
		Key: "order-7-charge", EventID: "invoice_2001",
		Material: `{"amount":12000,"order_id":1041,"booking":"QXKFZP","note":"Cart #88213","day":"2026-10-01",
			"zip":"4283","trace":"t-0b9e77aa-4283-4a1c-9000-5d2f6c8e1a33","items":[{"sku":"55555"}]}`,
	}
	indexed := map[string]bool{}
	for _, link := range links.Spoken(&reconcile.Record{Key: request.Key, EventID: request.EventID, Material: request.Material}) {
		indexed[link.Term] = true
	}
	for typed, want := range map[string]bool{
		"order-7": true, "Order 7": true, "#2001": true, "#1041": true, "order 1041": true, "Order no. 1041": true,
		"order nr 7":          true,
		"Bestellnummer: 1041": true, "No. 2001": true, "order number #2001": true, "qxkfzp": true, "88213": true,
		"order-77": false, "104": false, "12000": false, "2026": false, "charge": false, "order-2001": false,
		"4283": false, "55555": false,
	} {
		q := analysis.NewQuery(typed)
		found := analysis.Findings{Sends: []reconcile.Send{{Request: request}}}.Pick(q, analysis.AsOrder)
		terms := q.AllTerms()
		if got := len(found.Requests) == 1; got != want || want && !indexed[terms[len(terms)-1]] {
			t.Errorf("%q: picked is %v by the terms %q, want %v", typed, got, terms, want)
		}
	}
}

func TestWhatPastingBringsAlongIsLeftOut(t *testing.T) {
	const anna = "anna@example.com"
	for typed, want := range map[string]string{
		"Anna <anna@example.com>": anna, `"Meier, Anna" <anna@example.com>;`: anna, "Anna (anna@example.com)": anna,
		"mailto:anna@example.com?subject=Hi": anna, "anna@example.com<mailto:anna@example.com>": anna,
		"anna@example.com.": anna, "It is anna@example.com, thanks": anna, "\u200eanna@example.com\u200b": anna,
		"\u202a+49 151 12345678\u202c": "+49 151 12345678", "tel:+4915112345678": "+4915112345678",
		"“#1041”.": "#1041", "(415) 555-0100": "(415) 555-0100", "welcome:anna@example.com": "welcome:anna@example.com",
		"anna@example.com bob@example.com": "anna@example.com bob@example.com", "...": "...",
	} {
		readings := analysis.Readings(typed)
		if readings[0].Text != want || readings[len(readings)-1].Text != typed {
			t.Errorf("%q is read as %v, want %q and then as typed", typed, readings, want)
		}
	}
}

func TestASentenceIsLastReadAsTheOneNumberThatItNames(t *testing.T) {
	for typed, want := range map[string]string{
		"Hi, I was charged twice for order #4283": "order #4283",
		"Charged 49.00 twice (Order no. A-4283).": "Order no. A-4283",
		"About order 4283, yes #4283!":            "order 4283",
		"Is it order 4283 or order 4284?":         "",
		"Call my number 415 555 0100":             "",
		"We met at the border 4283 times":         "",
	} {
		readings := analysis.Readings(typed)
		if got := readings[len(readings)-1].Text; got != cmp.Or(want, typed) {
			t.Errorf("%q is last read as %q, want %q", typed, got, want)
		}
	}
}
