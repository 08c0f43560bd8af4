package ingest_test

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/reconcile"
)

func TestLateFieldsAreReadWhereTheyFitAndKeptEitherWay(t *testing.T) {
	t.Parallel()
	for members, want := range map[string]string{
		`"amount":12.50,"currency":"eur","instance":"web-1"`:    "|12.50|eur|web-1",
		`"amount":"12","instance":7`:                            "|12||7",
		`"amount":{"value":1},"currency":"euros","instance":[]`: "|||",
		`"response":true,"amount":"1,200.00"`:                   "|||",
		`"response":{"id":"r"}`:                                 `{"id":"r"}|||`,
		`"response":"<a>b</a>"`:                                 "<a>b</a>|||",
	} {
		batch := post(t, asJSON, with(members), options)
		if len(batch.Records) != 1 {
			t.Fatalf("%s: %+v", members, batch.Rejected)
		}
		r := batch.Records[0]
		if got := strings.Join([]string{string(r.Response), r.Amount, r.Currency, r.Instance}, "|"); got != want || string(r.Extra) != "{"+members+"}" {
			t.Errorf("%s: got %s and %s, want %s", members, got, r.Extra, want)
		}
		if again := post(t, asJSON, string(ingest.AppendJSON(nil, &r)), options).Records[0]; again != r {
			t.Errorf("%s: read back as %+v", members, again)
		}
	}
}

func TestLateFieldsSetInCodeAreWrittenAndAResponseIsRedacted(t *testing.T) {
	t.Parallel()
	r := reconcile.Record{Time: ten, Receiver: "stripe", Amount: "1.50", Response: `{"id":"pi_1","client_secret":"hush"}`, Extra: `{"x":1}`}
	got := post(t, asJSON, string(ingest.AppendJSON(nil, &r)), options).Records[0]
	if got.Amount != "1.50" || !strings.Contains(string(got.Response), "pi_1") || strings.Contains(string(got.Response+got.Extra), "hush") {
		t.Errorf("got %+v", got)
	}
}

func TestAStateMayBeGivenByItsResponseAlone(t *testing.T) {
	t.Parallel()
	batch := post(t, asLines, with(`"type":"state","response":{"id":"r","status":"failed"}`)+"\n"+with(`"type":"state","response":{"id":"r"}`), options)
	if len(batch.Records) != 1 || len(batch.Rejected) != 1 || batch.Rejected[0].Field != "state" {
		t.Errorf("got %+v", batch)
	}
}

func TestAMappingsWordForALateFieldIsCheckedLikeAnyOther(t *testing.T) {
	t.Parallel()
	err := ingest.Mapping{Words: ingest.Words{"livemode": {"sandbox": "test"}}}.Check(options.Feeds)
	if err == nil || !strings.Contains(err.Error(), "must be true or false") {
		t.Errorf("got %v", err)
	}
}
