package cases

import (
	"testing"

	"github.com/samekey/samekey/reconcile"
)

func TestTheOrdersNumberIsOneThatACustomerCouldReadOut(t *testing.T) {
	const id = `"3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b"`
	for body, want := range map[string]string{
		`{"variables":{"order":5022}}`:                   "5022",
		`amount=100&metadata[order_id]=SO-7`:             "SO-7",
		`{"order_id":` + id + `,"orderNumber":"#1041"}`:  "#1041",
		`{"order_id":` + id + `}`:                        "",
		`{"order":"desc","border":5,"order_total":3000}`: "",
		`{"items":[{"order":1},{"order":2}]}`:            "",
		``:                                               "",
	} {
		var c Case
		if c.Incoming.Material = reconcile.Body(body); body != "" && body[0] != '{' {
			c.Incoming.ContentType = "application/x-www-form-urlencoded"
		}
		if got := OrderNumber(&c); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestACaseTakesNoOtherCustomersEmail(t *testing.T) {
	of := func(subject, email string, own bool) StoredRecord {
		return StoredRecord{Record: reconcile.Record{Subject: subject, Email: email}, Own: own}
	}
	for name, c := range map[string]struct {
		records []StoredRecord
		want    string
	}{
		"theirs":               {[]StoredRecord{of("cus_2", "b@x.test", true), of("cus_1", "a@x.test", false)}, "a@x.test"},
		"of the request":       {[]StoredRecord{of("", "ada@x.test", true)}, "ada@x.test"},
		"of a request near it": {[]StoredRecord{of("", "bob@x.test", false)}, ""},
		"two":                  {[]StoredRecord{of("", "ada@x.test", true), of("", "bob@x.test", true)}, ""},
	} {
		var about Case
		about.Subject = "cus_1"
		if got := EmailIn(&about, c.records); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
