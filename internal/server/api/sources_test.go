package api_test

import (
	"strings"
	"testing"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestASourceKeepsItsSettingsAndItsRejectedRecordsAreReadAgain(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for field, settings := range map[string]Object{
		"format": {"format": "apache"}, "jq": {"jq": "{"}, "map": {"map": Object{"colour": "a"}}, "timezone": {"timezone": "Mars"},
		"provider_secret": {"format": "stripe-events", "provider_secret": "sk_live_1"}, "side": {"format": "stripe-events", "side": "caller"},
	} {
		Equal(t, "the field at fault", Decode[struct{ Field string }](s.Admin(422, "POST /sources", With(settings, Object{"name": "bad"}))).Field, field)
	}
	s.Source = s.NewSource(Object{"name": "own", "receiver": "sms", "map": []string{"key=/headers/token", "status=code", "event_id=order"}})
	tries := []Object{OwnShape("k", "a", 201), OwnShape("k", "b", 409), With(OwnShape("k2", "c", 201), Object{"at": "soon"})}
	Equal(t, "rejected", len(Decode[Receipt](s.Expect(422, s.Ingest(tries))).Rejected), 3)

	s.Admin(204, "PATCH /sources/own", Object{"disabled": true})
	s.Admin(204, "PATCH /sources/own", Object{"jq": `.time = .at`})
	listed := string(s.Admin(200, "GET /sources", nil).Body)
	if !strings.Contains(listed, `"disabled":true`) || !strings.Contains(listed, `"key":"/headers/token"`) || !strings.Contains(listed, `"jq":".time = .at"`) {
		t.Errorf("a change must leave the rest as it is: %s", listed)
	}
	s.Admin(204, "PATCH /sources/own", Object{"disabled": false})
	for _, want := range []string{`{"accepted":2,"duplicates":0,"rejected":1,"skipped":0}`, `{"accepted":0,"duplicates":0,"rejected":1,"skipped":0}`} {
		Equal(t, "read again", string(s.Admin(200, "POST /sources/own/read-again", nil).Body), want+"\n")
	}
	s.Settle()
	Equal(t, "cause", s.Cases("key=k")[0].Cause, "key_reused")
	left := Decode[struct{ Rejections []struct{ Message string } }](s.Admin(200, "GET /rejections?source=own", nil)).Rejections
	Equal(t, "what is left", len(left) == 1 && strings.Contains(left[0].Message, "must be a time"), true)
	Eventually(t, "the sender's retry counts once", func() bool {
		a := s.Ingest(tries)
		return a.Status == 200 && Decode[Receipt](a).Duplicates == 2
	})
}

func TestARemovedSourceLosesNothingAndFreesItsName(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Source = s.NewSource(Object{"name": "own", "receiver": "sms"})
	opened := s.Open(Conflict("a")...)
	s.Expect(422, s.Ingest(With(Unanswered("b"), Object{"receiver": "email"})))
	s.Admin(200, "POST /sources/own/rotate", Object{"overlap_seconds": 3600})

	s.Admin(204, "DELETE /sources/own", nil)
	s.Admin(404, "DELETE /sources/own", nil)
	Equal(t, "listed", strings.Contains(string(s.Admin(200, "GET /sources", nil).Body), `"own"`), false)
	s.NewSource(Object{"name": "own"})
	Eventually(t, "the old token stops", func() bool { return s.Ingest(Conflict("a")).Status == 401 })
	Equal(t, "the records of its case", len(s.Show(opened.ID).Records), len(Conflict("a")))
	again := s.Admin(200, "POST /sources/own/read-again", nil)
	Equal(t, "what it had rejected", Decode[struct{ Accepted int }](again).Accepted, 1)
	s.Settle()
	s.Check()
}
