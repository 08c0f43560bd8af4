package kit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/samekey/samekey/internal/keyhttp"
)

const (
	fetchPause = 2 * time.Second
	// maxInstructionBytes holds the largest record that the dashboard takes, with room to spare.
	maxInstructionBytes = 4 << 20
)

// Webhook returns the endpoint to which the dashboard posts this caller's instructions. secret is
// the signing secret that the dashboard gave when the endpoint's URL was set.
//
// Each instruction is obeyed once. One that is not signed with the secret gets 401. One that is
// past its not_after, or that the outbox's own rows show to be unsafe, gets 422 and the reason:
// it was overtaken by a later decision, is about a request that the outbox does not hold, or would
// reissue one that has gone through since.
//
// A retry past 90% of the key's retention makes one attempt only. A decision that calls an earlier
// one off stops that one's reissue, if it is still pending.
func (o *Outbox) Webhook(secret string) (http.Handler, error) {
	signer, err := webhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("kit: the signing secret is not one that the dashboard gave; those begin with whsec_")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxInstructionBytes))
		if err == nil {
			err = signer.Verify(body, r.Header)
		}
		if err != nil {
			keyhttp.Refuse(w, http.StatusUnauthorized, "bad_signature", err.Error())
			return
		}
		in, err := readInstruction(body)
		if err == nil {
			err = o.obey(r.Context(), in)
		}
		o.acknowledge(w, r, in, err)
	}), nil
}

func (o *Outbox) acknowledge(w http.ResponseWriter, r *http.Request, in instruction, err error) {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	logger(o.Logger).WarnContext(r.Context(), "kit: did not obey an instruction", "decision_id", in.Data.DecisionID, "error", err)
	if refusal, refused := errors.AsType[refusalError](err); refused {
		keyhttp.Refuse(w, http.StatusUnprocessableEntity, "instruction_refused", refusal.Error())
	} else if errors.Is(err, ErrInProgress) {
		keyhttp.Refuse(w, http.StatusConflict, keyhttp.CodeInProgress, "The request is being sent right now.")
	} else {
		keyhttp.Refuse(w, http.StatusServiceUnavailable, "unavailable", "The instruction could not be stored.")
	}
}

// fetch obeys the instructions that wait at the dashboard. One that is refused is not
// acknowledged, so its case returns to the queue, and it does not hold up the others.
func (o *Outbox) fetch(ctx context.Context) (more bool, err error) {
	status, body, err := keyhttp.Source(*o.Dashboard).Call(ctx, http.MethodGet, "/instructions", nil)
	if err != nil {
		return false, err
	}
	var waiting struct {
		Instructions []json.RawMessage `json:"instructions"`
	}
	if status != http.StatusOK || json.Unmarshal(body, &waiting) != nil {
		return false, keyhttp.Unexpected(status, body)
	}
	var failures []error
	for _, body := range waiting.Instructions {
		failures = append(failures, o.obeyFetched(ctx, body))
	}
	return len(failures) > 0, errors.Join(failures...)
}

func (o *Outbox) obeyFetched(ctx context.Context, body []byte) error {
	in, err := readInstruction(body)
	if err != nil {
		return err
	}
	if err := o.obey(ctx, in); err != nil {
		return fmt.Errorf("decision %s: %w", in.Data.DecisionID, err)
	}
	path := "/instructions/" + url.PathEscape(in.Data.DecisionID) + "/ack"
	status, answer, err := keyhttp.Source(*o.Dashboard).Call(ctx, http.MethodPost, path, nil)
	if err == nil && status/100 != 2 {
		return keyhttp.Unexpected(status, answer)
	}
	return err
}
