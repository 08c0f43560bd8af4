package alerts

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/store"
)

const (
	// mostAlertTries gives a target about two days to take an alert.
	mostAlertTries = 25
	// alertLease outlasts a post, so it runs out only for a server that has gone.
	alertLease = 3 * delivery.Timeout
)

var errGone = errors.New("It answered 410 Gone, so its alerts wait until it is saved again.")

type Sender struct {
	core  *core.Core
	store *store.Store
}

func NewSender(c *core.Core) *Sender { return &Sender{c, c.Store} }

// SendAlert posts one alert that is due, and reports whether there was any. A post that fails is
// shown on its target, and tried again later.
func (s *Sender) SendAlert(ctx context.Context) (bool, error) {
	leasedUntil := s.core.Now().Add(alertLease)
	waiting, err := s.store.ClaimAlert(ctx, s.core.Now(), leasedUntil)
	if err != nil {
		return false, core.UnlessNotFound(err)
	}
	// A post that is under way is seen through, so that stopping the server does not repeat it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), alertLease)
	defer cancel()
	var again *time.Time
	switch failure := s.sendAlert(ctx, waiting); {
	case failure == nil:
	case errors.Is(failure, errGone):
		again = new(s.core.Now())
	case waiting.Tries < mostAlertTries:
		again = new(s.core.Now().Add(delivery.Backoff(waiting.Tries - 1)))
	default:
		err = s.store.NoteAlertGivenUp(ctx, waiting.Target)
	}
	return true, errors.Join(err, s.store.ReleaseAlert(ctx, waiting, leasedUntil, again))
}

func (s *Sender) sendAlert(ctx context.Context, waiting analysis.WaitingAlert) error {
	target, err := s.store.AlertTarget(ctx, waiting.Target)
	if err != nil {
		return core.UnlessNotFound(err)
	} else if target.Gone {
		return errGone
	}
	alert, err := s.named(ctx, waiting.Alert, target)
	if err != nil {
		return err
	}
	return s.postAlert(ctx, target, waiting.ID, alert)
}

func (s *Sender) postAlert(ctx context.Context, target setup.AlertTarget, id string, alert analysis.Alert) error {
	unsealed, err := s.core.Unseal(target.URL, target.Secret)
	if err != nil {
		return err
	}
	var message any = alert
	if target.Format == "slack" {
		message = alert.ForSlack()
	}
	body, err := json.Marshal(message, json.Deterministic(true))
	if err != nil {
		return err
	}
	answer := delivery.Post(ctx, delivery.Endpoint{URL: unsealed[0], Secrets: unsealed[1:]}, id, body)
	target.LastTriedAt, target.LastError = new(s.core.Now()), ""
	if answer.Taken() {
		// Failing now would send it twice.
		_ = s.store.NoteAlert(ctx, target)
		return nil
	}
	if answer.Status == http.StatusGone {
		target.Gone, target.LastError = true, errGone.Error()
		return errors.Join(errGone, s.store.NoteAlert(ctx, target))
	}
	if answer.RetryAfter > 0 {
		target.PausedUntil = new(s.core.Now().Add(answer.RetryAfter))
	}
	target.LastError = answer.Failure()
	return errors.Join(errors.New(target.LastError), s.store.NoteAlert(ctx, target))
}

// named adds the customer to a case's alert, as the case stands now, for a target that is set to have it.
func (s *Sender) named(ctx context.Context, alert analysis.Alert, target setup.AlertTarget) (analysis.Alert, error) {
	if alert.Data.Case == "" || !target.Cases.NameCustomers {
		return alert, nil
	}
	c, err := s.store.Case(ctx, alert.Data.Case)
	if err != nil {
		return alert, core.UnlessNotFound(err) // the case may have been removed while its alert waited
	}
	return alert.Naming(&c), nil
}
