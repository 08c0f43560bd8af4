package kit

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/samekey/samekey/internal/keyhttp"
)

// maxBodyBytes bounds a body that must be held in memory to be compared.
const maxBodyBytes = 16 << 20

// errDeclined rolls back a request that its handler answered with an error status.
var errDeclined = errors.New("kit: the handler declined the request")

// Handler serves HTTP requests through handle, once for each key.
//
// handle writes through tx, and its answer is held back until that has committed. An answer of
// 400 or above, or a panic, rolls tx back and leaves the key free. A repeat gets the first status,
// headers (except cookies) and body with Idempotent-Replayed: true. The key may be bare or quoted.
// The refusals are:
//
//	400 idempotency_key_missing
//	400 idempotency_key_invalid  two keys, or one over 1,024 bytes or not in UTF-8
//	408 body_unreadable          the body did not arrive whole
//	409 idempotency_conflict     other content, method, path or query under the key
//	409 idempotency_in_progress  the first request is still running; with Retry-After: 1
//	413 body_too_large           over 16 MiB
//	503 unavailable              the work could not be committed
//
// account names the tenant that a request is from; nil means that there is only one. Authenticate
// requests before they get here, since a repeat is answered without calling handle.
func (r *Receiver) Handler(account func(*http.Request) string, handle func(http.ResponseWriter, *http.Request, *sql.Tx)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		a, ok := r.read(w, request)
		if !ok {
			return
		}
		if account != nil {
			a.Account = account(request)
		}
		w.Header().Set(keyhttp.RequestIDHeader, a.id)
		held := &heldResponse{header: http.Header{}}
		given, err := r.once(request.Context(), a, func(tx *sql.Tx) (answer, error) {
			again := *request
			again.Body = io.NopCloser(bytes.NewReader(a.Body))
			handle(held, &again, tx)
			return held.answer(cmp.Or(r.ResultFrom, keyhttp.DefaultResultFrom))
		})
		if err != nil && !errors.Is(err, errDeclined) {
			r.refuse(w, request, err)
			return
		}
		maps.Copy(w.Header(), given.header)
		maps.Copy(w.Header(), held.header)
		if given.Replayed {
			w.Header().Set(keyhttp.ReplayedHeader, "true")
		}
		w.WriteHeader(cmp.Or(given.status, http.StatusOK))
		_, _ = w.Write(given.Body)
	})
}

func (r *Receiver) read(w http.ResponseWriter, request *http.Request) (a arrival, ok bool) {
	name := cmp.Or(r.KeyHeader, keyhttp.KeyHeader)
	key, err := keyhttp.Key(request.Header, name)
	if err != nil {
		keyhttp.Refuse(w, http.StatusBadRequest, keyhttp.CodeKeyInvalid, err.Error())
		return a, false
	}
	if key == "" {
		keyhttp.Refuse(w, http.StatusBadRequest, keyhttp.CodeKeyMissing, "Send an "+name+" header, with the same value on every retry.")
		return a, false
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxBodyBytes))
	if tooLarge, is := errors.AsType[*http.MaxBytesError](err); is {
		keyhttp.Refuse(w, http.StatusRequestEntityTooLarge, "body_too_large", fmt.Sprintf("The limit is %d bytes.", tooLarge.Limit))
		return a, false
	}
	if err != nil {
		// Not 400, which would tell the caller to give up on a request that was only cut short.
		keyhttp.Refuse(w, http.StatusRequestTimeout, "body_unreadable", "The body did not arrive whole. Send it again with the same key.")
		return a, false
	}
	path, query, _ := strings.Cut(targetOf(request), "?")
	a = arrive(Request{Key: key, Operation: request.Method + " " + path, Body: body, ContentType: request.Header.Get("Content-Type")})
	a.query = query
	return a, true
}

// targetOf is the path and query as the caller sent them, before any router stripped a prefix.
func targetOf(request *http.Request) string {
	if strings.HasPrefix(request.RequestURI, "/") {
		return request.RequestURI
	}
	return request.URL.RequestURI()
}

func (r *Receiver) refuse(w http.ResponseWriter, request *http.Request, err error) {
	switch {
	case errors.Is(err, ErrConflict):
		keyhttp.Refuse(w, http.StatusConflict, keyhttp.CodeConflict, "This key was used for a different request. A new request needs a new key.")
	case errors.Is(err, ErrInProgress):
		keyhttp.Refuse(w, http.StatusConflict, keyhttp.CodeInProgress, "The first request with this key is still running. Try again with the same key.")
	default:
		logger(r.Logger).ErrorContext(request.Context(), "kit: could not complete a request", "error", err)
		keyhttp.Refuse(w, http.StatusServiceUnavailable, "unavailable", "The request could not be completed. Try again with the same key.")
	}
}

// A heldResponse keeps a handler's answer from the client until it is true.
type heldResponse struct {
	header http.Header
	status int
	body   []byte
}

func (h *heldResponse) Header() http.Header { return h.header }

func (h *heldResponse) WriteHeader(status int) {
	if h.status == 0 && status >= http.StatusOK {
		h.status = status
	}
}

func (h *heldResponse) Write(p []byte) (int, error) {
	h.WriteHeader(http.StatusOK)
	h.body = append(h.body, p...)
	return len(p), nil
}

func (h *heldResponse) answer(resultFrom string) (answer, error) {
	h.WriteHeader(http.StatusOK)
	given := answer{Result: Result{Body: h.body}, status: h.status, header: h.header.Clone()}
	if h.status >= http.StatusBadRequest {
		return given, errDeclined
	}
	given.header.Del("Set-Cookie") // a credential is neither stored nor replayed
	given.ID = keyhttp.TextAt(h.body, resultFrom)
	return given, nil
}
