package links_test

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

var message = reconcile.Record{
	Type: reconcile.TypeAttempt, Receiver: "messagehop", Key: "order-1041-shipped", EventID: "order-1041-shipped", Subject: "+14155550100", Status: 202,
	Material: `{"recipient":"+14155550100","template":"shipped","sent_at":"2026-10-01T09:00:00Z","variables":{"name":"Ada","order":1041,"total":3400}}`,
}

func TestAnOrdinaryMessageCostsSearchTwoLinks(t *testing.T) {
	got := links.Spoken(&message)
	if len(got) != 2 || got[0].Term != "phone 5550100" || got[1].Term != "word 1041" {
		t.Errorf("got %v", got)
	}
}

func BenchmarkSpoken(b *testing.B) {
	for b.Loop() {
		links.Spoken(&message)
	}
}

func TestOnlyACustomersOwnContactsAndRealReferencesCostALink(t *testing.T) {
	type record = reconcile.Record
	for want, r := range map[string]record{
		"word 12345678": {
			Subject:  "cus_1",
			Material: `{"from":"shop@example.com","reply_to_email":"help@example.com","to":"12345678"}`, Key: "k",
		},
		"anna@example.com": {Subject: "cus_1", Email: "Anna@example.com"},
		"bob@example.com": {
			Subject: "cus_1", Material: "amount=900&receipt_email=bob%40example.com",
			ContentType: "application/x-www-form-urlencoded",
		},
		"phone 2345678": {
			Subject:  "cus_1",
			Material: `{"shipping":{"phone":"+49 151 12345678","address":{"postal_code":"4283","city":"Ward 123"}}}`,
		},
		"word 0b9e77aa": {Key: "retry-0b9e77aa-4283-4a1c-9000-5d2f6c8e1a33"},
		"": {
			Subject: "cleo@example.com", Email: "Cleo@example.com",
			Material: `{"to":["cleo@example.com"]}`,
		},
	} {
		var terms []string
		for _, link := range links.Spoken(&r) {
			terms = append(terms, link.Term)
		}
		if got := strings.Join(terms, ", "); got != want {
			t.Errorf("%+v: got %q, want %q", r, got, want)
		}
	}
}

func TestAPhoneNumberIsKnownHoweverItIsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"+49 151 12345678": "+4915112345678", "(415) 555-0100": "4155550100", "(+1) 415.555/0100": "+14155550100",
		"WhatsApp:+14155550100": "+14155550100", "415\u00a0555\u20110100": "4155550100",
		"order 4155550100": "", "415+5550100": "", ":4155550100": "", "a1:4155550100": "", "555 010": "",
	} {
		if got := links.PhoneNumber(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
