package refunding

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/internal/server/app/desk"
	"github.com/samekey/samekey/internal/server/store"
)

// begin makes the refund one that may have been sent, or says what it has to wait for.
func (s *step) begin(ctx context.Context, c desk.HeldCase) error {
	r, now := &s.refund, s.core.Now()
	refunder, able := s.line.Account.(provider.Refunder)
	allowed, err := c.Tx.MayRefund(ctx, s.line.Name, s.line.Version)
	if err != nil {
		return err
	}
	others, err := c.Tx.RefundsOf(ctx, s.line.Name, slices.Collect(maps.Keys(s.results)))
	if err != nil {
		return err
	}
	inDoubt := func(other store.Refund) bool {
		return other.Status == cases.RefundUnsure && (other.DecisionID != r.DecisionID || other.Position != r.Position)
	}
	switch {
	case !able || !allowed:
		return &provider.Failure{Message: "Refunds were paused, or the connection was changed."}
	case slices.ContainsFunc(others, inDoubt):
		return &provider.Failure{Message: "It is not known yet what came of another refund for this order."}
	case now.Sub(s.readAt) > freshFor:
		return &provider.Failure{Message: "Checking the case took too long to rely on what was read."}
	}
	amount, errAmount := c.In.Profile.InMinorUnits(r.Money)
	aim, errAim := c.AimOf(c.Decision(r.DecisionID), s.holdings(), c.In.Profile)
	if errAmount != nil || errAim != nil {
		return &provider.Failure{Message: "The amount is not one that can be refunded."}
	}
	if r.Key == "" {
		r.Key = cases.RefundKey(r.Payment, amount, func(key string) bool {
			ended := func(other store.Refund) bool { return other.Key == key && other.Tries > 0 }
			return s.results[r.Payment].Refunds[key] != "" || slices.ContainsFunc(others, ended)
		})
		r.Call = refunder.Draft(r.Payment, amount, r.Key)
	}
	r.Status, r.Aim, r.Tries, r.TriedAt, r.Answer, r.NextAt = cases.RefundUnsure, aim, r.Tries+1, now, 0, now
	return nil
}

// send makes the try that is stored. Whatever it fails to store of the answer, the next step reads at the provider.
func (s *step) send(ctx context.Context) error {
	r := &s.refund
	receipt := s.line.Account.(provider.Refunder).Refund(ctx, r.Call)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), freshFor)
	defer cancel()
	keyFailure := ""
	if receipt.Failure != nil && receipt.Failure.Setting == "refund_key" {
		keyFailure = receipt.Failure.Message
	}
	if receipt.Failure == nil || keyFailure != "" {
		if err := s.store.NoteRefundKey(ctx, &s.line.Connection, keyFailure); err != nil {
			return err
		}
	}
	refusal := s.line.Connector().Title + " refused it: " + receipt.Why + "."
	switch r.Answer = receipt.Status; {
	case receipt.ID != "":
		r.Status, r.ID, r.Failure = cases.RefundMade, receipt.ID, ""
		return s.conclude(ctx, receipt)
	case receipt.Refusal != "" && r.Tries == 1:
		r.Status, r.Failure, r.NextAt = cases.RefundRefused, refusal, time.Time{}
		return s.conclude(ctx, receipt)
	case receipt.Refusal != "":
		// A provider may refuse a request before it looks at the key, and so says nothing of the earlier tries.
		s.waitOutDoubt(refusal)
		return s.stop(ctx)
	case receipt.NotTaken && r.Tries == 1:
		r.Status, r.Aim, r.Tries, r.TriedAt = cases.RefundWaiting, cases.Aim{}, 0, time.Time{}
	}
	s.putOff(receipt.Failure)
	return s.save(ctx, s.store.Queries)
}

// conclude stores a definite answer: its record first, so that the refund is never settled without one.
func (s *step) conclude(ctx context.Context, receipt provider.Receipt) error {
	record := s.lastTry()
	record.State, record.ErrorCode = receipt.State, receipt.Refusal
	if err := s.asker.Report(ctx, record); err != nil {
		return err
	}
	if s.refund.Status == cases.RefundMade {
		return s.save(ctx, s.store.Queries)
	}
	return s.stop(ctx)
}

// stop stores the refund, and withdraws its instruction.
func (s *step) stop(ctx context.Context) error {
	return s.desk.WithCase(ctx, s.refund.CaseID, func(c desk.HeldCase) error {
		c.Decision(s.refund.DecisionID).StopRefunding()
		return s.saveWith(ctx, c)
	})
}
