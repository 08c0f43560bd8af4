package receivertest

import (
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http2"
)

// A Resetter takes requests and answers none. Over HTTP/2 it resets the stream in a way that makes
// Go's client send it again. Over HTTP/1.1 it hangs up, except on a request for [Answered].
type Resetter struct {
	*httptest.Server

	// Requests counts those that it took and did not answer.
	Requests atomic.Int32
}

// Answered is the path by which a client gets an HTTP/1.1 connection that it will reuse.
const Answered = "/answered"

// StartResetter serves TLS, with HTTP/2 or without. The server's Client trusts it.
func StartResetter(t testing.TB, withHTTP2 bool) *Resetter {
	r := new(Resetter)
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if request.URL.Path != Answered {
			r.Requests.Add(1)
			panic(http.ErrAbortHandler)
		}
	}))
	if r.EnableHTTP2 = withHTTP2; withHTTP2 {
		r.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
		r.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": r.resetStreams}
	}
	r.StartTLS()
	t.Cleanup(func() {
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

func (r *Resetter) resetStreams(_ *http.Server, conn *tls.Conn, _ http.Handler) {
	if _, err := io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface))); err != nil {
		return
	}
	framer := http2.NewFramer(conn, conn)
	for err := framer.WriteSettings(); err == nil; {
		var frame http2.Frame
		frame, err = framer.ReadFrame()
		if headers, ok := frame.(*http2.HeadersFrame); ok {
			r.Requests.Add(1)
			err = framer.WriteRSTStream(headers.StreamID, http2.ErrCodeProtocol)
		}
	}
}
