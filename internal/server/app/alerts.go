package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/store"
)

// AlertTargets lists where alerts go.
func (a *App) AlertTargets(ctx context.Context, actor auth.Actor) ([]setup.AlertTarget, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return a.store.AlertTargets(ctx)
}

// SetAlertTarget says where to post alerts, as "webhook" or "slack", and returns the signing secret.
// Without a subscription, the target keeps the one that it has.
func (a *App) SetAlertTarget(ctx context.Context, actor auth.Actor, name, format, url string, to *analysis.Subscription) (secret string, err error) {
	name, url, format = strings.TrimSpace(name), strings.TrimSpace(url), cmp.Or(format, "webhook")
	target := setup.AlertTarget{
		Name: name, Format: format, Host: delivery.Host(url), URL: a.sealingKey().Seal(url), Secret: a.sealingKey().Seal(auth.NewSigningSecret()),
	}
	event := audit.Event{Action: "alert_target_set", Target: name, Facts: map[string]string{"host": target.Host, "format": format}}
	if to != nil {
		event.Facts["events"], event.Facts["name_customers"] = strings.Join(to.Events, " "), strconv.FormatBool(to.NameCustomers)
	}
	err = a.manage(ctx, actor, event, func(tx *store.Tx) error {
		if err := cmp.Or(checkName(name), fault.RequireText("url", url, maxURLBytes), checkWebhookURL("url", url)); err != nil {
			return err
		} else if format != "webhook" && format != "slack" {
			return fault.Invalid.New("The format must be webhook or slack.").With("field", "format")
		}
		sealed, err := tx.SaveAlertTarget(ctx, target)
		if err == nil && to != nil {
			err = cmp.Or(to.Validate(), tx.Subscribe(ctx, name, *to))
		}
		if err != nil {
			return err
		}
		secret, err = a.sealingKey().Open(sealed)
		return err
	})
	return secret, err
}

// RemoveAlertTarget stops alerts to a target.
func (a *App) RemoveAlertTarget(ctx context.Context, actor auth.Actor, name string) error {
	return a.manage(ctx, actor, audit.Event{Action: "alert_target_removed", Target: name}, func(tx *store.Tx) error {
		return tx.RemoveAlertTarget(ctx, name)
	})
}

// RaiseAlerts enqueues an alert for each problem, silence and failure that has not had one.
func (a Background) RaiseAlerts(ctx context.Context) error {
	if err := a.store.NotePauses(ctx); err != nil {
		return err
	}
	return a.store.Atomically(ctx, func(tx *store.Tx) error {
		if err := tx.LockProblems(ctx); err != nil {
			return err
		}
		alerts, err := a.freshAlerts(ctx, tx)
		if err != nil || len(alerts) == 0 {
			return err
		}
		targets, err := tx.AlertTargets(ctx)
		for _, target := range targets {
			for _, alert := range alerts {
				if err := tx.QueueAlert(ctx, analysis.WaitingAlert{ID: cases.NewID(), Target: target.Name, Alert: alert}); err != nil {
					return err
				}
			}
		}
		return err
	})
}

func (a *App) freshAlerts(ctx context.Context, tx *store.Tx) (alerts []analysis.Alert, err error) {
	silent, failing, err := a.outages(ctx, tx.Queries)
	if err != nil {
		return nil, err
	}
	standing := map[string]analysis.Alert{}
	for _, silence := range silent {
		standing["silent "+silence.Source] = silence.Alert(a.PublicURL(), a.Now())
	}
	for _, failure := range failing {
		standing["failing "+failure.Caller] = failure.Alert(a.PublicURL(), a.Now())
	}
	begun, err := tx.StandAlerts(ctx, slices.Collect(maps.Keys(standing)))
	if err != nil {
		return nil, err
	}
	for _, name := range begun {
		alerts = append(alerts, standing[name])
	}
	problems, err := tx.AnnounceProblems(ctx)
	for _, problem := range problems {
		alerts = append(alerts, problem.Alert(a.PublicURL(), a.Now()))
	}
	return alerts, err
}

const (
	// mostAlertTries gives a target about two days to take an alert.
	mostAlertTries = 25
	// alertLease outlasts a post, so it runs out only for a server that has gone.
	alertLease = 3 * delivery.Timeout
)

// SendAlert posts one alert that is due, and reports whether there was any. A post that fails is
// shown on its target, and tried again later.
func (a Background) SendAlert(ctx context.Context) (bool, error) {
	leasedUntil := a.Now().Add(alertLease)
	waiting, err := a.store.ClaimAlert(ctx, a.Now(), leasedUntil)
	if err != nil {
		return false, unlessNotFound(err)
	}
	// A post that is under way is seen through, so that stopping the server does not repeat it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), alertLease)
	defer cancel()
	var again *time.Time
	if err := a.sendAlert(ctx, waiting); err != nil && waiting.Tries < mostAlertTries {
		again = new(a.Now().Add(delivery.Backoff(waiting.Tries - 1)))
	}
	return true, a.store.ReleaseAlert(ctx, waiting, leasedUntil, again)
}

func (a *App) sendAlert(ctx context.Context, waiting analysis.WaitingAlert) error {
	target, err := a.store.AlertTarget(ctx, waiting.Target)
	if err != nil || target.Gone {
		return unlessNotFound(err)
	}
	alert, err := a.named(ctx, waiting.Alert, target)
	if err != nil {
		return err
	}
	return a.postAlert(ctx, target, waiting.ID, alert)
}

func (a *App) postAlert(ctx context.Context, target setup.AlertTarget, id string, alert analysis.Alert) error {
	unsealed, err := a.unseal(target.URL, target.Secret)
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
	target.LastTriedAt, target.LastError = new(a.Now()), ""
	if answer.Taken() {
		// Failing now would send it twice.
		_ = a.store.NoteAlert(ctx, target)
		return nil
	}
	if answer.Status == http.StatusGone {
		target.Gone, target.LastError = true, "It answered 410 Gone, so it gets no more alerts until it is saved again."
		return a.store.NoteAlert(ctx, target)
	}
	if answer.RetryAfter > 0 {
		target.PausedUntil = new(a.Now().Add(answer.RetryAfter))
	}
	target.LastError = answer.Failure()
	return errors.Join(errors.New(target.LastError), a.store.NoteAlert(ctx, target))
}
