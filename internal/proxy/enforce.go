package proxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/protocol"
	"github.com/samekey/samekey/reconcile"
)

// codeOtherCredentials is not a conflict, which would invite a new key and so a second effect.
const codeOtherCredentials = "idempotency_other_credentials"

// credentialHeaders say whose key it is when no header names the tenant.
var credentialHeaders = []string{"Authorization", "Cookie", "X-Api-Key"}

// An exchange is one write on its way through the ledger. It is reported once, before it is answered.
type exchange struct {
	*Proxy
	w       http.ResponseWriter
	r       *http.Request
	record  reconcile.Record
	attempt attempt
}

func (p *Proxy) enforce(w http.ResponseWriter, r *http.Request) {
	e := &exchange{Proxy: p, w: w, r: r, record: p.describe(r)}
	e.record.RequestID = newRequestID()
	if !e.read() {
		return
	}
	// From here on the attempt runs to its end, whether or not the client waits for it.
	ctx := context.WithoutCancel(r.Context())
	sending, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	earlier, err := p.ledger.claim(ctx, e.attempt)
	switch {
	case err != nil:
		p.Log.Error("Cannot write to the ledger", "error", err)
		e.refuse(reconcile.OutcomeRejected, http.StatusServiceUnavailable, "unavailable",
			"The ledger is away, and nothing was sent. Try again with the same key.")
		e.logUnsettled(p.ledger.free(ctx, e.attempt)) // the claim may have committed all the same
	case earlier != nil:
		e.answerRepeat(earlier)
	default:
		// What is kept must suit every repeat, whichever encodings that accepts.
		r.Header.Del("Accept-Encoding")
		r.Header.Del("Upgrade")
		p.forward(sending, w, r, hop{
			transport: p.unpooled,
			answered:  func(answer *http.Response) error { return e.answered(ctx, answer) },
			failed:    func(f failure) { e.failed(ctx, f) },
		})
	}
}

// read prepares the attempt, or refuses the request.
func (e *exchange) read() bool {
	var body []byte
	var whole bool
	if e.r.ContentLength <= maxEnforcedBytes {
		var err error
		if body, whole, err = peek(&e.r.Body, maxEnforcedBytes); err != nil {
			refuseUnreadable(e.w)
			return false
		}
	}
	e.noteContent(&e.record, e.r, body)
	switch key, err := protocol.Key(e.r.Header, e.KeyHeader); {
	case err != nil:
		e.refuse(reconcile.OutcomeRejected, http.StatusBadRequest, protocol.CodeKeyInvalid, err.Error())
	case key == "":
		e.refuse(reconcile.OutcomeRejected, http.StatusBadRequest, protocol.CodeKeyMissing,
			"Send the "+e.KeyHeader+" header, with the same value on every retry.")
	case !whole:
		e.refuse(reconcile.OutcomeRejected, http.StatusRequestEntityTooLarge, "body_too_large",
			fmt.Sprintf("The limit is %d bytes, and nothing was sent.", maxEnforcedBytes))
	default:
		e.attempt = e.attemptWith(body)
		return true
	}
	return false
}

func (e *exchange) attemptWith(body []byte) attempt {
	content := protocol.Fingerprint(e.Profile.Material, body, e.r.Header.Get("Content-Type"), e.Profile.Ignore...)
	owner := []string{e.record.Key}
	if e.record.Account == "" {
		for _, name := range credentialHeaders {
			owner = append(owner, strings.Join(e.r.Header.Values(name), "\n"))
		}
	}
	unanswered := e.record
	unanswered.Outcome = reconcile.OutcomeUnknown
	return attempt{
		record:      &e.record,
		owner:       digestOf(owner...),
		fingerprint: digestOf(e.record.Operation, e.r.URL.RawQuery, content.String()),
		unanswered:  ingest.AppendJSON(nil, &unanswered),
		id:          e.record.RequestID,
		timeout:     e.Timeout,
	}
}

func (e *exchange) answerRepeat(earlier *entry) {
	sameContent := bytes.Equal(earlier.fingerprint, e.attempt.fingerprint)
	refusal := reconcile.OutcomeRejected
	if !sameContent {
		refusal = reconcile.OutcomeConflict
	}
	switch {
	case !bytes.Equal(earlier.owner, e.attempt.owner):
		e.refuse(refusal, http.StatusConflict, codeOtherCredentials,
			"This key was first used with other credentials. If that request was yours, it may have taken effect: check before you use a new key.")
	case earlier.state == stateRunning:
		e.refuse(reconcile.OutcomeInFlight, http.StatusConflict, protocol.CodeInProgress,
			"The first request with this key is still running. Try again with the same key.")
	case earlier.state == stateUnknown:
		e.refuse(reconcile.OutcomeInFlight, http.StatusConflict, protocol.CodeInProgress,
			"The first request with this key may have taken effect, and its answer was lost. The key is held until a person has checked. Do not use a new key.")
	case !sameContent:
		e.refuseConflict(earlier)
	default:
		e.replay(earlier.answer)
	}
}

func (e *exchange) refuseConflict(earlier *entry) {
	e.record.Stored = &reconcile.Stored{ResultID: earlier.resultID, Time: earlier.began}
	if e.r.URL.RawQuery != "" {
		// The difference may lie in the query, and two equal bodies would pass for a harmless retry.
		e.record.Material, e.record.ContentType = "", ""
	}
	e.refuse(reconcile.OutcomeConflict, http.StatusConflict, protocol.CodeConflict,
		"This key was used for a different request. A new request needs a new key.")
}

func (e *exchange) refuse(outcome reconcile.Outcome, status int, code, detail string) {
	e.record.Outcome, e.record.Status, e.record.ErrorCode = outcome, status, code
	e.report(&e.record)
	e.w.Header().Set(protocol.RequestIDHeader, e.record.RequestID)
	protocol.Refuse(e.w, status, code, detail)
}

func (e *exchange) replay(kept answer) {
	e.record.Outcome, e.record.Status, e.record.ResultID = reconcile.OutcomeReplayed, kept.status, kept.resultID
	e.report(&e.record)
	maps.Copy(e.w.Header(), kept.header)
	e.w.Header().Set(protocol.RequestIDHeader, e.record.RequestID)
	e.w.Header().Set(protocol.ReplayedHeader, "true")
	e.w.WriteHeader(kept.status)
	_, _ = e.w.Write(kept.body)
}

func (e *exchange) answered(ctx context.Context, given *http.Response) error {
	body, whole, err := peek(&given.Body, maxEnforcedBytes)
	if err != nil {
		return err
	}
	protocol.NoteAnswer(&e.record, given.StatusCode, given.Header, decoded(body, given.Header), e.ResultFrom)
	given.Header.Set(protocol.RequestIDHeader, cmp.Or(given.Header.Get(protocol.RequestIDHeader), e.record.RequestID))
	e.record.Outcome = outcomeOf(given.StatusCode)
	e.report(&e.record)

	switch e.record.Outcome {
	case reconcile.OutcomeRejected:
		err = e.ledger.free(ctx, e.attempt)
	case reconcile.OutcomeUnknown:
		err = e.hold(ctx, fmt.Sprintf("the receiver answered %d", given.StatusCode))
	default:
		kept := answer{given.StatusCode, given.Header.Clone(), body, e.record.ResultID}
		for _, name := range []string{"Set-Cookie", "Date", "X-Request-Id"} {
			kept.header.Del(name)
		}
		if !whole {
			kept = substitute(given.StatusCode, "", fmt.Sprintf("Its answer was longer than the %d bytes that are kept.", maxEnforcedBytes))
		}
		err = e.ledger.complete(ctx, e.attempt, kept, e.Retention)
	}
	e.logUnsettled(err)
	return nil
}

func (e *exchange) failed(ctx context.Context, f failure) {
	noteFailure(&e.record, e.w, f)
	e.report(&e.record)
	switch {
	case f.nothingSent():
		e.logUnsettled(e.ledger.free(ctx, e.attempt))
	case f.code == codeTimeout:
		e.logUnsettled(e.hold(ctx, "no answer came in time"))
	default:
		e.logUnsettled(e.hold(ctx, "the connection broke"))
	}
}

func (e *exchange) hold(ctx context.Context, reason string) error {
	e.Log.Warn(`A request's effect is unknown, and its key is held; see "dashboard release"`, "request_id", e.attempt.id, "reason", reason)
	return e.ledger.hold(ctx, e.attempt, reason)
}

// logUnsettled is all that can be done: the client's answer is true, and the key stays held.
func (e *exchange) logUnsettled(err error) {
	if err != nil {
		e.Log.Error("Cannot write an attempt's end to the ledger; its key may stay held", "request_id", e.attempt.id, "error", err)
	}
}

// outcomeOf reads the status of a receiver that knows nothing of keys.
func outcomeOf(status int) reconcile.Outcome {
	switch {
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return reconcile.OutcomeUnknown
	case status >= http.StatusBadRequest, status == http.StatusTemporaryRedirect, status == http.StatusPermanentRedirect:
		return reconcile.OutcomeRejected
	}
	return reconcile.OutcomeAccepted
}

// substitute is replayed for a request that took effect, and whose own answer is not at hand.
func substitute(status int, resultID, why string) answer {
	body, _ := json.Marshal(struct {
		ID     string `json:"id,omitzero"`
		Code   string `json:"code"`
		Detail string `json:"detail"`
	}{resultID, "answer_not_kept", "The first request with this key took effect. " + why})
	return answer{status, http.Header{"Content-Type": {"application/json"}}, body, resultID}
}
