// Package delivery posts signed messages, as Standard Webhooks, to the endpoints that an admin set.
package delivery

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/samekey/samekey/internal/base/retryafter"
)

// Timeout is how long an endpoint has to answer.
const Timeout = 10 * time.Second

// An Endpoint is where to post, and the secrets to sign with: two during a rotation.
type Endpoint struct {
	URL     string
	Secrets []string
}

// An Answer is how a post ended.
type Answer struct {
	// Status is zero if no answer came, and Error then says why.
	Status int
	Error  string
	// TurnedAway is set only when the endpoint certainly did not take the message.
	TurnedAway bool
	RetryAfter time.Duration
	// Code is that of a problem document, as the kit sends one.
	Code string
}

// Taken reports whether the endpoint accepted the message.
func (a Answer) Taken() bool { return a.Status/100 == 2 }

var client = NewClient(Timeout)

// NewClient follows no redirect. It uses no proxy, since that would dial in its place and pass by the
// check of addresses.
func NewClient(timeout time.Duration) *http.Client {
	return &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:     (&net.Dialer{Control: refuseLinkLocal}).DialContext,
			IdleConnTimeout: 30 * time.Second,
		},
	}
}

// Post sends one message. Every try of it has the same id and body.
func Post(ctx context.Context, to Endpoint, id string, body []byte) Answer {
	request, err := signed(ctx, to, id, body)
	if err != nil {
		return Answer{Error: "The request could not be made.", TurnedAway: true}
	}
	response, err := client.Do(request)
	if err != nil {
		return failure(err)
	}
	defer func() { _ = response.Body.Close() }()
	var problem struct {
		Code string `json:"code"`
	}
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // read also so that the connection can be used again
	_ = json.Unmarshal(text, &problem)                           // most answers are no such document

	class := response.StatusCode / 100
	return Answer{
		Status: response.StatusCode, RetryAfter: retryafter.In(response.Header), Code: problem.Code,
		// After a 5xx or a timeout the endpoint may have acted all the same.
		TurnedAway: class == 3 || class == 4 && response.StatusCode != http.StatusRequestTimeout,
	}
}

func signed(ctx context.Context, to Endpoint, id string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now, signatures := time.Now(), make([]string, len(to.Secrets))
	for i, secret := range to.Secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		if signatures[i], err = signer.Sign(id, now, body); err != nil {
			return nil, err
		}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Samekey")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// failure leaves the URL out, since its path or query may be a credential.
func failure(err error) Answer {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		if err = wrapped.Err; wrapped.Timeout() {
			return Answer{Error: "No answer within " + Timeout.String() + "."}
		}
	}
	dialing, ok := errors.AsType[*net.OpError](err)
	return Answer{Error: strings.ToValidUTF8(err.Error(), "?"), TurnedAway: ok && dialing.Op == "dial"}
}

// Backoff is how long to wait after a try, given how many came before it. It starts short, for a
// restart, and levels off at about four hours.
func Backoff(earlierTries int) time.Duration {
	wait := min(2*time.Second<<min(earlierTries, 16), 4*time.Hour)
	return wait - rand.N(wait/5)
}

// Failure says why the post was not taken, and is empty if it was.
func (a Answer) Failure() string {
	switch {
	case a.Taken():
		return ""
	case a.Error != "":
		return a.Error
	}
	return "It answered " + strconv.Itoa(a.Status) + "."
}
