package proxy

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/protocol"
	"github.com/samekey/samekey/internal/secret"
	"github.com/samekey/samekey/reconcile"
)

// secretHeader matches the names of headers whose values may be credentials.
var secretHeader = regexp.MustCompile(`(?i)auth|cookie|key|token|secret|pass|session|credential|signature|jwt|bearer`)

// describe begins a request's record. It leaves out the query, which may hold a credential.
func (p *Proxy) describe(r *http.Request) reconcile.Record {
	key, err := protocol.Key(r.Header, p.KeyHeader)
	if err != nil {
		key = standIn(r.Header.Values(p.KeyHeader)...)
	}
	return reconcile.Record{
		Time: time.Now().UTC(), Side: reconcile.SideReceiver, Receiver: p.Receiver, Account: p.account(r),
		Operation: fitName(r.Method + " " + r.URL.EscapedPath()), Key: key,
	}
}

func (p *Proxy) account(r *http.Request) string {
	if p.ScopeHeader == "" {
		return ""
	}
	value := strings.Join(r.Header.Values(p.ScopeHeader), ", ")
	if value != "" && secretHeader.MatchString(p.ScopeHeader) {
		return standIn(value)
	}
	return fitName(value)
}

// noteContent gives a fingerprint in place of a body that is too large or may hold a secret.
// Redacting here would not do: the digests would differ from those in the caller's records.
func (p *Proxy) noteContent(record *reconcile.Record, r *http.Request, body []byte) {
	contentType := r.Header.Get("Content-Type")
	switch {
	case len(body) == 0:
	case protocol.Reportable(body) && protocol.HoldsNoSecret(body, contentType, p.Profile.Redact...):
		record.Material, record.ContentType = reconcile.Body(body), fitName(contentType)
	default:
		ignored := slices.Concat(p.Profile.Ignore, p.Profile.Redact)
		record.MaterialHash = protocol.Fingerprint(p.Profile.Material, body, contentType, ignored...).String()
	}
}

// noteFailure gives the client the record's request id, by which its own record can be settled.
func noteFailure(record *reconcile.Record, w http.ResponseWriter, f failure) {
	record.Status, record.ErrorCode, record.Outcome = f.status, f.code, reconcile.OutcomeUnknown
	if f.nothingSent() {
		record.Outcome = reconcile.OutcomeRejected
	}
	record.RequestID = cmp.Or(record.RequestID, newRequestID())
	w.Header().Set(protocol.RequestIDHeader, record.RequestID)
}

func (p *Proxy) report(record *reconcile.Record) {
	if p.reports != nil {
		p.reports.add(ingest.AppendJSON(make([]byte, 0, 512+len(record.Material)), record))
	}
}

func newRequestID() string { return "req_" + rand.Text() }

// fitName keeps a record from being rejected for a name that the dashboard would not take.
func fitName(name string) string {
	if protocol.CheckName("", name) != nil {
		return standIn(name)
	}
	return name
}

func standIn(values ...string) string { return fmt.Sprintf("sha256-%x", digestOf(values...)[:16]) }

func digestOf(parts ...string) []byte {
	digest := sha256.Sum256(secret.AppendParts(nil, parts...))
	return digest[:]
}
