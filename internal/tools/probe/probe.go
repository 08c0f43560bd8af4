// Package probe tests an endpoint's idempotency by repeating real requests.
package probe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A Target is an endpoint, with a request that it accepts.
type Target struct {
	URL, Method string
	Header      http.Header
	Body        string
	// Changed is another request that it would accept, or empty if none could be made.
	Changed string

	Receiver string
	Config   reconcile.Config
	// KeyHeader and ResultFrom, unless they are empty, replace what the profile says of those.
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
	Fit       *Fit                `json:"fit,omitzero"`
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
	p := &prober{Target: target, profile: keyhttp.Adjusted(target.Config.Profile(target.Receiver), target.KeyHeader, target.ResultFrom)}
	if address, err := url.Parse(p.URL); err == nil {
		p.profile.Key = p.profile.KeyOf(p.Method + " " + address.EscapedPath())
	}
	for _, body := range []string{p.Body, cmp.Or(p.Changed, p.Body)} {
		if _, placed := keyhttp.WithKey([]byte(body), p.contentType(), p.profile.Key, newKey()); !placed {
			return Report{}, fmt.Errorf("nothing was sent: the body has no place for a key at %s, where the profile puts it",
				cmp.Or(p.profile.Key.Path, "@"+p.profile.Key.Directive))
		}
	}
	p.redactionKey = rand.Text()
	report := Report{Passed: true}
	var verdicts []verdict
	for i, c := range target.checks() {
		judge := unmeasured("The control failed, so this would show nothing.")
		if i == 0 || report.Checks[0].Grade == reconcile.GradePass {
			judge = c.run(p, ctx)
		}
		measure := judge(&p.profile)
		measure.Name = c.name
		verdicts, report.Checks = append(verdicts, judge), append(report.Checks, measure)
		report.Passed = report.Passed && measure.Grade != reconcile.GradeFail
	}
	if report.Checks[0].Grade == reconcile.GradePass {
		report.Fit = p.fit(verdicts)
	}
	judged := reconcile.Reconcile(p.records, target.Config, time.Now())
	var scoring reconcile.Scoring
	scoring.Add(judged)
	report.Requests, report.Cases, report.Scorecard = len(p.records), judged.Cases, scoring.ScorecardOfATest()
	return report, ctx.Err()
}

type prober struct {
	Target

	profile      reconcile.Profile
	redactionKey string
	// overlapping are repeats that may have come while their first request ran.
	overlapping []exchange
	// refusedContent is the refusal of other content under a used key, where the key was at fault.
	refusedContent *exchange

	mutex   sync.Mutex
	records []reconcile.Record
}

// An exchange is a request and what came of it, which any profile can read.
type exchange struct {
	request reconcile.Record
	answer  keyhttp.Answer
	failure error
}

// An attempt is an exchange as one profile reads it.
type attempt struct {
	reconcile.Record

	outcome reconcile.Outcome
	failure error
}

func (x exchange) read(profile *reconcile.Profile) attempt {
	a := attempt{Record: x.request, failure: x.failure}
	if x.answer.Status != 0 {
		x.answer.Note(&a.Record, *profile)
	}
	a.outcome = profile.Outcome(&a.Record)
	return a
}

func newKey() string { return uuid.NewString() }

func (t Target) contentType() string { return t.Header.Get("Content-Type") }

// send makes one attempt. Each key stands for an event of its own.
func (p *prober) send(ctx context.Context, key, body string, how manner) exchange {
	keyed, _ := keyhttp.WithKey([]byte(body), p.contentType(), p.profile.Key, key)
	x := exchange{request: reconcile.Record{
		Time: time.Now(), Caller: "probe", Receiver: p.Receiver, Operation: p.Method, Key: key, EventID: key,
		Material: reconcile.Body(keyed), ContentType: p.contentType(), ID: newKey(),
	}}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, p.Method, p.URL, bytes.NewReader(keyed))
	if x.failure = err; err == nil {
		request.Header = p.Header.Clone()
		keyhttp.SetKeyHeader(request.Header, p.profile.Key, key)
		keyhttp.AcceptReadable(request.Header)
		x.answer, x.failure = how.exchange(request)
	}

	// The report prints these records, so no secret may be in them.
	record := x.read(&p.profile).Record
	record.Material = reconcile.Body(material.Redactor{Paths: p.profile.Redact, Key: []byte(p.redactionKey)}.Body(string(keyed)))
	ingest.Seal(&record)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.records = append(p.records, record)
	return x
}

// settle repeats a request for as long as the receiver says that it is in progress.
func (p *prober) settle(ctx context.Context, key, body string) exchange {
	tries := p.persist(ctx, key, body, func(a attempt) bool { return a.outcome == reconcile.OutcomeInFlight })
	return tries[len(tries)-1]
}

// persist repeats a request while its answer is worth waiting out, and returns every try.
func (p *prober) persist(ctx context.Context, key, body string, mayPass func(attempt) bool) (tries []exchange) {
	deadline := time.Now().Add(p.Timeout)
	for pause := 100 * time.Millisecond; ; pause *= 2 {
		x := p.send(ctx, key, body, manner{})
		tries = append(tries, x)
		if !mayPass(x.read(&p.profile)) || time.Now().Add(pause).After(deadline) || !sleep(ctx, pause) {
			return tries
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
