// Package probe tests an endpoint's idempotency by sending it real requests, and repeating them.
package probe

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/protocol"
	"github.com/samekey/samekey/reconcile"
)

// A Target is an endpoint, with a request that it accepts.
type Target struct {
	URL, Method string
	Header      http.Header
	Body        string
	// Changed is another request that it would accept, or empty if none could be made.
	Changed string

	Receiver              string
	Config                reconcile.Config
	KeyHeader, ResultFrom string
	// Wait is how long a key must be honoured. Zero leaves that unchecked.
	Wait    time.Duration
	Timeout time.Duration
}

// A Report is what a probe found.
type Report struct {
	Passed    bool                `json:"passed"`
	Requests  int                 `json:"requests"`
	Checks    []reconcile.Measure `json:"checks"`
	Cases     []reconcile.Case    `json:"cases"`
	Scorecard []reconcile.Score   `json:"scorecard"`
}

// Requests is how many a probe sends at most, apart from repeats of one that is still in progress.
func (t Target) Requests() (n int) {
	for _, c := range t.checks() {
		n += c.requests
	}
	return n
}

// Run makes each check under keys of its own.
func Run(ctx context.Context, target Target) (Report, error) {
	p := &prober{Target: target, profile: target.Config.Profile(target.Receiver)}
	report := Report{Passed: true}
	for i, c := range target.checks() {
		measure := reconcile.Measure{Grade: reconcile.GradeUnmeasured, Finding: "The control failed, so this would show nothing."}
		if i == 0 || report.Checks[0].Grade == reconcile.GradePass {
			measure = c.run(p, ctx)
		}
		measure.Name = c.name
		report.Checks, report.Passed = append(report.Checks, measure), report.Passed && measure.Grade != reconcile.GradeFail
	}
	judged := reconcile.Reconcile(p.records, target.Config, time.Now())
	report.Requests, report.Cases, report.Scorecard = len(p.records), judged.Cases, judged.Scorecard()
	return report, ctx.Err()
}

type prober struct {
	Target

	profile reconcile.Profile
	mutex   sync.Mutex
	records []reconcile.Record
}

// An attempt is a record with how the receiver's profile reads it.
type attempt struct {
	reconcile.Record

	outcome reconcile.Outcome
	failure error
}

func newKey() string { return uuid.NewString() }

// send makes one attempt. Each key stands for an event of its own.
func (p *prober) send(ctx context.Context, key, body string, how manner) attempt {
	a := attempt{Record: reconcile.Record{
		Time: time.Now(), Caller: "probe", Receiver: p.Receiver, Operation: p.Method, Key: key, EventID: key,
		Material: reconcile.Body(body), ContentType: p.Header.Get("Content-Type"), ID: newKey(),
	}}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, p.Method, p.URL, strings.NewReader(body))
	if a.failure = err; err == nil {
		request.Header = p.Header.Clone()
		request.Header.Set(p.KeyHeader, key)
		a.failure = how.exchange(request, func(response *http.Response, answer []byte) {
			protocol.NoteAnswer(&a.Record, response.StatusCode, response.Header, answer, p.ResultFrom)
		})
	}
	ingest.Seal(&a.Record)
	a.outcome = p.profile.Outcome(&a.Record)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.records = append(p.records, a.Record)
	return a
}

// settle repeats a request for as long as the receiver says that it is in progress.
func (p *prober) settle(ctx context.Context, key, body string) attempt {
	deadline := time.Now().Add(p.Timeout)
	for pause := 100 * time.Millisecond; ; pause *= 2 {
		a := p.send(ctx, key, body, manner{})
		if a.outcome != reconcile.OutcomeInFlight || time.Now().Add(pause).After(deadline) || !sleep(ctx, pause) {
			return a
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
