// Package forms makes a form that is sent twice count once.
//
// Each drawing of a page gives its forms a new value, by the component postForm. The first request with a given
// value, address and content claims a row and runs to its end, even if the browser hangs up. A repeat, on any
// server, waits and gets the same answer; after an hour it is only told that the form was sent. A refused form
// gives up its claim. Handlers do nothing for this, since package web wraps them.
package forms

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core  *core.Core
	store *store.Store
}

func New(c *core.Core) *Service { return &Service{c, c.Store} }

const (
	// formPatience is how long a repeat waits for the first answer, which a server that crashed never gives.
	formPatience = 2 * time.Minute
	formPoll     = 50 * time.Millisecond
)

var alreadySent = fault.Code{Name: "already_sent", Status: http.StatusConflict}

type Form struct {
	// Content tells it from every other: the page that it was on, where it went and what was in it.
	Content []string
	// Session is the sender's cookie, without which the answer cannot be read again.
	Session string
}

func (s *Service) formKeys(form Form) (digest []byte, sealing secret.Key) {
	return s.core.Master.Key("sent forms").Digest(form.Content...), s.core.Master.Key("form answers").Digest(append([]string{form.Session}, form.Content...)...)
}

// Once runs handle for the first sending of a form, on whichever server, and gives every sending the
// same answer. A repeat that comes meanwhile waits for it. If handle reports that it refused the form,
// and so did nothing, the form can be sent again. Where the first answer is lost, a repeat is refused.
func (s *Service) Once(ctx context.Context, form Form, handle func() (answer []byte, refused bool)) ([]byte, error) {
	digest, sealing := s.formKeys(form)
	// A double click breaks off the first request, which must not leave a claim that nobody answers.
	lasting := context.WithoutCancel(ctx)
	for {
		first, err := s.store.ClaimForm(lasting, digest)
		if err != nil {
			return nil, err
		} else if first {
			break
		}
		if answer, err := s.FirstAnswerTo(ctx, form); !errors.Is(err, store.ErrNotFound) {
			return answer, err
		}
	}
	answer, refused := handle()
	var err error
	if refused {
		err = s.store.ReleaseForm(lasting, digest)
	} else {
		err = s.store.AnswerForm(lasting, digest, sealing.Seal(string(answer)))
	}
	if err != nil {
		s.core.Log.Warn("could not keep the answer to a form", "error", err)
	}
	return answer, nil
}

// FirstAnswerTo waits for the answer to a form that was sent before, and fails for one that was not.
func (s *Service) FirstAnswerTo(ctx context.Context, form Form) ([]byte, error) {
	digest, sealing := s.formKeys(form)
	sent, err := s.store.SentForm(ctx, digest, formPatience)
	for err == nil && sent.UnderWay {
		time.Sleep(formPoll)
		sent, err = s.store.SentForm(ctx, digest, formPatience)
	}
	if err != nil {
		return nil, err
	}
	answer, err := sealing.Open(sent.Answer)
	if err != nil {
		return nil, alreadySent.New("This form was sent before, so it was not acted on again. Its answer is no longer kept: look whether it took effect.")
	}
	return []byte(answer), nil
}
