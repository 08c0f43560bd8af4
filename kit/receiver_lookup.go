package kit

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/samekey/samekey/internal/keyhttp"
)

// selectKeyFate takes a key's id, and whether its lock was free just before.
const selectKeyFate = `
	SELECT coalesce(k.result_id, '') AS result, CASE
		WHEN k.status IS NOT NULL THEN 'done'
		WHEN pg_is_in_recovery() THEN 'unknown'
		WHEN k.id IS NOT NULL OR NOT $2 THEN 'running'
		WHEN EXISTS (SELECT FROM samekey_removed_keys WHERE prefix = substring(asked.id FOR 8)) THEN 'removed'
		ELSE 'absent' END AS fate
	FROM (SELECT $1::bytea AS id) asked LEFT JOIN samekey_keys k USING (id)`

// Lookup tells whether a key has taken effect, for a caller or a dashboard that never got the answer.
//
// To GET …?key=KEY it answers 200 with {"data":[{"id":RESULT_ID}]} if the key's work has committed, and
// with {"data":[]} only if it has not and is not running. It answers 409 while the key is in flight, 410
// idempotency_key_expired once the key has been removed, and 503 if the database cannot tell or is a
// standby. It never uses a key up.
//
// The table samekey_removed_keys keeps 8 bytes of each removed key's hash for good, from when it was
// created. A service that serves no look-ups may empty it.
//
// account is as for [Receiver.Handler]. Authenticate requests before they get here.
func (r *Receiver) Lookup(account func(*http.Request) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		asked, ok := readLookup(w, request)
		if !ok {
			return
		}
		if account != nil {
			asked.Account = account(request)
		}
		result, fate, err := r.fateOf(request.Context(), asked)
		switch {
		case err != nil:
			r.refuse(w, request, err)
		case fate == "done":
			writeFound(w, foundResult{result})
		case fate == "absent":
			writeFound(w)
		case fate == "running":
			keyhttp.Refuse(w, http.StatusConflict, keyhttp.CodeInProgress, "A request with this key is still running.")
		case fate == "removed":
			keyhttp.Refuse(w, http.StatusGone, "idempotency_key_expired", "What became of this key is no longer kept.")
		default:
			keyhttp.Refuse(w, http.StatusServiceUnavailable, "unavailable", "A standby database cannot tell.")
		}
	})
}

func readLookup(w http.ResponseWriter, request *http.Request) (asked Request, ok bool) {
	switch keys := request.URL.Query()["key"]; {
	case request.Method != http.MethodGet:
		w.Header().Set("Allow", http.MethodGet)
		keyhttp.Refuse(w, http.StatusMethodNotAllowed, "method_not_allowed", "A look-up is a GET.")
	case len(keys) == 0 || keys[0] == "":
		keyhttp.Refuse(w, http.StatusBadRequest, keyhttp.CodeKeyMissing, "Name the key in the query, as in ?key=KEY.")
	case len(keys) > 1 || keyhttp.CheckName("", keys[0]) != nil:
		keyhttp.Refuse(w, http.StatusBadRequest, keyhttp.CodeKeyInvalid, "Name one key, of at most 1024 bytes of UTF-8.")
	default:
		return Request{Key: keys[0]}, true
	}
	return Request{}, false
}

// fateOf tries the key's lock before it reads the rows, so a request is seen in one or the other.
func (r *Receiver) fateOf(ctx context.Context, asked Request) (result, fate string, err error) {
	if err := errors.Join(r.check(), asked.check()); err != nil {
		return "", "", err
	}
	// At a stricter level the rows would be read as they were before the lock was tried.
	tx, err := r.DB.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return "", "", err
	}
	defer tx.Rollback()
	k := r.keyOf(arrival{Request: asked})
	var idle bool
	if err := tx.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock_shared($1)`, k.lock()).Scan(&idle); err != nil {
		return "", "", err
	}
	err = tx.QueryRowContext(ctx, selectKeyFate, k.id, idle).Scan(&result, &fate)
	return result, fate, err
}

type foundResult struct {
	ID string `json:"id"`
}

func writeFound(w http.ResponseWriter, results ...foundResult) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string][]foundResult{"data": append([]foundResult{}, results...)})
}
