package ingest

import (
	"testing"
	"time"
)

func TestAmountsAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	const asked = "?"
	for _, c := range []struct{ text, mark, currency, want string }{
		{text: "49.90", want: "49.90"},
		{text: "49,90", want: "49.90"},
		{text: "12,5", want: "12.5"},
		{text: "0,250", want: "0.250"},
		{text: "1250,000", want: "1250.000"},
		{text: "1.234,56", want: "1234.56"},
		{text: "1,234.56", want: "1234.56"},
		{text: "1.234.567", want: "1234567"},
		{text: "12,34,567.00", want: "1234567.00"},
		{text: "1\u202f234,56\u00a0€", want: "1234.56"},
		{text: "CHF 1’234.50", want: "1234.50"},
		{text: "＄４９．９０", want: "49.90"},
		{text: "-$5", want: "-5"},
		{text: "($5.00)", want: "-5.00"},
		{text: "5.00-", want: "-5.00"},
		{text: ".5", want: "0.5"},
		{text: "1.250", want: asked},
		{text: "1,250", currency: "JPY", want: asked},
		{text: "1.250", currency: "kwd", want: "1.250"},
		{text: "1.250", mark: ",", want: "1250"},
		{text: "1,250", mark: ",", want: "1.250"},
		{text: "1,250", mark: ".", want: "1250"},
		{text: "12.50", mark: ",", want: "12.50"},
		{text: "1,2,3", want: "1,2,3"},
		{text: "07.12.2026", want: "07.12.2026"},
		{text: "free", want: "free"},
	} {
		got, err := (&amountReader{mark: c.mark, asks: true}).plain(c.text, c.currency)
		if err != nil {
			got = asked
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnExportsTimeIsInTheZoneThatItNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, zone, want string }{
		{"2026-12-07 08:00:00 PST", "UTC", "16:00"},
		{"2026-10-25 02:30:00 CEST", "UTC", "00:30"},
		{"2026-10-25 02:30:00 CET", "UTC", "01:30"},
		{"2026-12-07 08:00 UTC", "Asia/Tokyo", "08:00"},
		{"2026-12-07T08:00:00+01:00 UTC", "UTC", "07:00"},
		{"12/07/2026 8:00:00 PM Europe/Berlin", "UTC", "19:00"},
		{"12/07/2026 08:00:00 GMT+05:30", "UTC", "02:30"},
		{"2026-12-07 08:00:00", "Asia/Tokyo", "23:00"},
		{"2026-12-07 08:00:00 IST", "Asia/Kolkata", "02:30"},
		{"2026-12-07 08:00:00 IST", "UTC", ""},
	} {
		now := time.Date(2026, 12, 31, 0, 0, 0, 0, time.UTC)
		got, err := clock{now: now, zone: zoneNamed(c.zone), dateOrder: "mdy", namesZones: true}.parse(c.text)
		if (err != nil) != (c.want == "") || err == nil && got.Format("15:04") != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}
