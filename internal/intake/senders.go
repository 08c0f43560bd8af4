package intake

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/fault"
)

var errUnauthenticated = fault.Unauthenticated.New(
	"The source is unknown, or the request has neither its token nor a valid signature made in the last five minutes.")

// trustFor is how long withdrawn credentials may still work.
const trustFor = 500 * time.Millisecond

// senders spares the database a query for each request. It remembers only sources that exist.
type senders struct {
	app   *app.App
	known sync.Map
}

type knownSender struct {
	app.Sender

	readAt   time.Time
	renewing atomic.Bool
}

// find returns a source that the request proves to be. It refuses only on a fresh look, so that new
// credentials work at once.
func (s *senders) find(ctx context.Context, name string, proves func(app.Sender) bool) (app.Sender, error) {
	if cached, ok := s.known.Load(name); ok {
		known := cached.(*knownSender)
		// One request looks again early, so that a crowd does not all at once.
		age := time.Since(known.readAt)
		if age < trustFor && (age < trustFor/2 || known.renewing.Swap(true)) && proves(known.Sender) {
			return known.Sender, nil
		}
	}
	readAt := time.Now()
	sender, err := s.app.Sender(ctx, name)
	if err != nil {
		return sender, err
	}
	if sender.ID != 0 {
		s.known.Store(name, &knownSender{Sender: sender, readAt: readAt})
	}
	if !proves(sender) {
		return sender, errUnauthenticated
	}
	return sender, nil
}

// signatureHeaders gives a request's signature under the standard's names, or is nil.
func signatureHeaders(header http.Header) http.Header {
	for _, prefix := range []string{"webhook-", "svix-"} {
		if signature := header.Get(prefix + "signature"); signature != "" {
			standard := http.Header{}
			standard.Set(standardwebhooks.HeaderWebhookID, header.Get(prefix+"id"))
			standard.Set(standardwebhooks.HeaderWebhookTimestamp, header.Get(prefix+"timestamp"))
			standard.Set(standardwebhooks.HeaderWebhookSignature, signature)
			return standard
		}
	}
	return nil
}

func signedBy(sender app.Sender, header http.Header, body []byte) bool {
	return slices.ContainsFunc(sender.Secrets, func(secret string) bool {
		verifier, err := standardwebhooks.NewWebhook(secret)
		return err == nil && verifier.Verify(body, signatureHeaders(header)) == nil
	})
}
