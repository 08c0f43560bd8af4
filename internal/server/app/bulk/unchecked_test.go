package bulk_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/connection"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

func TestARunSkipsACaseWithTooManyResultsToRead(t *testing.T) {
	t.Parallel()
	s := shoptest.Start(t)
	s.Pay("storm", 26, time.Hour)
	s.Pay("pair", 2, time.Hour)
	s.Connect()
	run := draft(s.Server, "open")
	preview := run.preview("compensate")
	Equal(t, "promised, and left out", fmt.Sprint(preview.WillDecide, len(preview.Unacknowledged)), "1 1")

	done := run.finish("compensate")
	Equal(t, "decided, and skipped", fmt.Sprint(done.Decided, len(done.Skipped)), "1 1")
	Equal(t, "whose", done.Skipped[0].Subject, "cus_storm")
	Equal(t, done.Skipped[0].Detail, strings.HasPrefix(done.Skipped[0].Detail, "The case has more results than"), true)
}

func TestARunSkipsWhatItsReceiverCannotTellOfAndWaitsOnlyForAnOutage(t *testing.T) {
	t.Parallel()
	s := StartWith(t, "receivers: {sms: {lookup: '/keys/{key}', retention: 5d}}")
	var odd, down atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		if down.Load() {
			status = http.StatusServiceUnavailable
		} else if odd.Load() {
			_, _ = fmt.Sscanf(r.URL.Path, "/keys/answers-%d", &status)
		}
		w.WriteHeader(status)
		fmt.Fprint(w, `{"data":[]}`)
	}))
	t.Cleanup(receiver.Close)
	s.Post(Unanswered("answers-404"), Unanswered("answers-409"), Unanswered("answers-500"), Unanswered("answers-200"))
	s.Settle()
	s.Admin(200, "PUT /connections/sms", Object{"provider": "generic", "url": receiver.URL, "read_key": "a-token"})
	s.WorkConnections()
	odd.Store(true)

	down.Store(true)
	run := draft(s, "open")
	run.start("reissue")
	Drain(t, AppOf(s).Background.Bulk.RunBulk)
	waiting := run.read("")
	Equal(t, "in an outage", fmt.Sprintln(waiting.State, waiting.Decided, len(waiting.Skipped)), "running 0 0\n")

	down.Store(false)
	s.Skip(time.Minute)
	done := run.finish("reissue")
	Equal(t, "decided, and skipped", fmt.Sprint(done.Decided, len(done.Skipped)), "1 3")
	why := map[string]string{"404": "answered 404", "409": "still in flight", "500": "fails on this key"}
	for _, skip := range done.Skipped {
		want := why[strings.TrimPrefix(skip.Subject, "customer-of-answers-")]
		Equal(t, skip.Detail+" says "+want, want != "" && strings.Contains(skip.Detail, want), true)
	}
	Equal(t, "the connection's failure", Decode[connection.State](s.Admin(200, "GET /connections/sms", nil)).Failure,
		"")

	c := s.Show(done.Skipped[0].CaseID)
	_, cookie := s.Colleague("Olga", "operator")
	form := url.Values{"reason": {"By hand."}, "case_version": {fmt.Sprint(c.Version)}, "idempotency_key": {"k"}}
	refused := s.Form(cookie, "/cases/"+c.ID+"/decide/reissue", form)
	Equal(t, "the risk can be ticked by hand", strings.Contains(string(refused.Body), `value="not_checked"`), true)
}
