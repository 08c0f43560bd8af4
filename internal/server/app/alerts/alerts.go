// Package alerts tells a team's own tools what needs attention.
package alerts

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core   *core.Core
	store  *store.Store
	sender *Sender
}

func New(c *core.Core, sender *Sender) *Service { return &Service{c, c.Store, sender} }

func (s *Service) AlertTargets(ctx context.Context, actor auth.Actor) ([]setup.AlertTarget, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	targets, err := s.store.AlertTargets(ctx)
	for i := 0; i < len(targets) && err == nil; i++ {
		targets[i].Waiting, err = s.store.CountWaitingAlerts(ctx, targets[i].Name)
	}
	return targets, err
}

// SetAlertTarget says where to post alerts, as "webhook" or "slack", and returns the signing secret.
// A target that exists keeps the format, URL or subscription that is not given.
func (s *Service) SetAlertTarget(ctx context.Context, actor auth.Actor, name, format, url string, to *analysis.Subscription) (secret string, err error) {
	name, url = strings.TrimSpace(name), strings.TrimSpace(url)
	event := audit.Event{Action: "alert_target_set", Target: name, Facts: map[string]string{}}
	if to != nil {
		event.Facts["events"], event.Facts["name_customers"] = strings.Join(to.Events, " "), strconv.FormatBool(to.NameCustomers)
	}
	err = s.core.Manage(ctx, actor, event, func(tx *store.Tx) error {
		target, err := s.changedTarget(ctx, tx, name, format, url)
		if err == nil && to != nil {
			err = to.Validate()
		}
		if err != nil {
			return err
		}
		event.Facts["host"], event.Facts["format"] = target.Host, target.Format
		sealed, err := tx.SaveAlertTarget(ctx, target)
		if err == nil && to != nil {
			err = tx.Subscribe(ctx, name, *to)
		}
		if err != nil {
			return err
		}
		secret, err = s.core.SealingKey().Open(sealed)
		return err
	})
	return secret, err
}

func (s *Service) changedTarget(ctx context.Context, tx *store.Tx, name, format, url string) (setup.AlertTarget, error) {
	if err := cmp.Or(core.CheckName(name), core.CheckWebhookURL("url", url)); err != nil {
		return setup.AlertTarget{}, err
	}
	target, err := tx.AlertTarget(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		secret := s.core.SealingKey().Seal(auth.NewSigningSecret())
		target = setup.AlertTarget{Name: name, Format: "webhook", Secret: secret}
		err = fault.RequireText("url", url, core.MaxURLBytes)
	}
	if err != nil {
		return target, err
	}
	if url != "" {
		target.Host, target.URL = delivery.Host(url), s.core.SealingKey().Seal(url)
	}
	if target.Format = cmp.Or(format, target.Format); target.Format != "webhook" && target.Format != "slack" {
		return target, fault.Invalid.New("The format must be webhook or slack.").With("field", "format")
	}
	return target, nil
}

func (s *Service) RemoveAlertTarget(ctx context.Context, actor auth.Actor, name string) error {
	return s.core.Manage(ctx, actor, audit.Event{Action: "alert_target_removed", Target: name}, func(tx *store.Tx) error {
		return tx.RemoveAlertTarget(ctx, name)
	})
}

// TestAlertTarget posts a test message, and returns why it was not taken if it was not.
func (s *Service) TestAlertTarget(ctx context.Context, actor auth.Actor, name string) (failure string, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return "", err
	}
	target, err := s.store.AlertTarget(ctx, name)
	if err != nil || target.Gone {
		return target.LastError, err
	}
	posting := s.sender.postAlert(ctx, target, cases.NewID(), analysis.TestAlert(s.core.PublicURL, s.core.Now()))
	if target, err = s.store.AlertTarget(ctx, name); err != nil || target.LastError != "" {
		return target.LastError, err
	}
	return "", posting
}
