package proxy

import (
	"context"
	"net/http"
	"time"

	"github.com/samekey/samekey/internal/protocol"
)

// observe forwards a write as it came, and reports what the upstream made of it.
func (p *Proxy) observe(w http.ResponseWriter, r *http.Request) {
	record := p.describe(r)
	body, _, err := peek(&r.Body, maxObservedBytes)
	if err != nil {
		refuseUnreadable(w)
		return
	}
	p.noteContent(&record, r, body)

	ctx, stop := outliveClient(r.Context(), p.Timeout)
	defer stop()
	p.forward(ctx, w, r, hop{
		transport: p.transportForWrite(r),
		answered: func(answer *http.Response) error {
			report := func(body []byte) {
				protocol.NoteAnswer(&record, answer.StatusCode, answer.Header, decoded(body, answer.Header), p.ResultFrom)
				p.report(&record)
			}
			if answer.StatusCode == http.StatusSwitchingProtocols {
				report(nil)
			} else {
				answer.Body = &tap{ReadCloser: answer.Body, ended: report}
			}
			return nil
		},
		failed: func(f failure) {
			noteFailure(&record, w, f)
			p.report(&record)
		},
	})
}

// outliveClient ends a while after the client has gone. The answers that a client gave up on are
// the ones that the dashboard most needs to hear of.
func outliveClient(client context.Context, by time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(client))
	unwatch := context.AfterFunc(client, func() { time.AfterFunc(by, cancel) })
	return ctx, func() {
		unwatch()
		cancel()
	}
}

// refuseUnreadable avoids 400, which would tell the caller to give up on a request that was only cut short.
func refuseUnreadable(w http.ResponseWriter) {
	protocol.Refuse(w, http.StatusRequestTimeout, "body_unreadable", "The body did not arrive whole, and nothing was sent. Try again with the same key.")
}
