package desk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/connections"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
)

// Decide makes a decision on a case. Repeating it under the same key returns the first answer.
func (s *Service) Decide(ctx context.Context, actor auth.Actor, caseID, idempotencyKey string, choice cases.Choice) (cases.Decision, error) {
	if err := actor.Require(auth.Decide); err != nil {
		return cases.Decision{}, err
	}
	choice.Reason = s.core.Typed(choice.Reason)
	if err := fault.RequireText("Idempotency-Key", idempotencyKey, ingest.MaxNameBytes); err != nil {
		return cases.Decision{}, err
	}
	if err := choice.Validate(); err != nil {
		return cases.Decision{}, err
	}
	submitted := s.submitted(actor, caseID, idempotencyKey, choice)
	answer, err := firstAnswer(ctx, s.store.Queries, submitted)
	if !errors.Is(err, store.ErrNotFound) {
		return answer, err
	}

	asked, err := s.asker.Afresh(ctx, caseID, choice.Action)
	if err != nil {
		return answer, err
	}
	err = s.withCaseEvenUnjudged(ctx, caseID, func(c HeldCase) (err error) {
		asked.Update(&c.In.Asking)
		// The first try may have committed while this one waited for the lock.
		if answer, err = firstAnswer(ctx, c.Tx.Queries, submitted); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if err := cmp.Or(c.allows(choice.Action), c.Guard(choice, c.In)); err != nil {
			return err
		}
		d := c.Decide(cases.NewID(), choice, core.PersonOf(actor), NeedsApproval(c.Case, choice, c.In, c.current), c.In)
		err = s.commit(ctx, c, d, !d.NeedsApproval, func() error { return c.Tx.AddDecision(ctx, d, submitted) })
		if err != nil {
			return err
		}
		answer = d.FirstAnswer()
		return s.auditDecision(ctx, c.Tx, actor, audit.Decided, c.Case, d)
	})
	if store.IsDuplicate(err) {
		// The same key was used at the same moment on a case under another lock.
		if _, conflict := firstAnswer(ctx, s.store.Queries, submitted); cases.IdempotencyConflict.Is(conflict) {
			return answer, conflict
		}
	}
	return answer, err
}

func (s *Service) submitted(actor auth.Actor, caseID, idempotencyKey string, choice cases.Choice) store.Submitted {
	key := s.core.Master.Key("decision idempotency")
	risks := slices.Compact(slices.Sorted(slices.Values(choice.Acknowledge)))
	return store.Submitted{
		Key:     key.Digest(actor.PersonID, idempotencyKey),
		Request: key.Digest(strings.ToLower(caseID), string(choice.Action), choice.Reason, choice.Keep, fmt.Sprint(choice.CaseVersion, risks)),
	}
}

// firstAnswer gives [store.ErrNotFound] for a key that has not been used.
func firstAnswer(ctx context.Context, q store.Queries, repeat store.Submitted) (cases.Decision, error) {
	first, err := q.SubmittedUnder(ctx, repeat.Key)
	if err != nil {
		return cases.Decision{}, err
	}
	if !bytes.Equal(first.Request, repeat.Request) {
		return cases.Decision{}, cases.IdempotencyConflict.New("This Idempotency-Key was already used for a different decision.").With("decision_id", first.ID)
	}
	c, err := q.Case(ctx, first.CaseID)
	if err != nil {
		return cases.Decision{}, err
	}
	return c.Decision(first.ID).FirstAnswer(), nil
}

// commit stores a decision with its case and, if it is to come into force, with its new key and
// its instruction. The schema wants the case first, then the key, the decision and the instruction.
func (s *Service) commit(ctx context.Context, c HeldCase, d *cases.Decision, enact bool, storeDecision func() error) error {
	var instruction []byte
	var newIssue *cases.Issue
	if enact {
		instruction, newIssue = c.Enact(d, s.core.IssuingKey(), c.In)
		if err := c.Tx.AddTopics(ctx, c.Case, c.TopicsOf(d, c.In.Profile), c.In.Now); err != nil {
			return err
		}
	}
	if err := c.Save(ctx); err != nil {
		return err
	}
	if newIssue != nil {
		err := c.Tx.AddReissue(ctx, c.Case, *newIssue)
		if store.IsDuplicate(err) {
			return cases.AlreadyIssued.New("A new event was already issued for this request, under the key %s.", d.NewKey).With("key", d.NewKey)
		} else if err != nil {
			return err
		}
	}
	if err := storeDecision(); err != nil || instruction == nil {
		return err
	}
	if err := c.Tx.AddInstruction(ctx, d, instruction); err != nil {
		return err
	}
	return c.Tx.AddRefunds(ctx, c.Receiver, d, c.In.Now)
}

// Approve puts another person's proposal in force.
func (s *Service) Approve(ctx context.Context, actor auth.Actor, decisionID string) (cases.Decision, error) {
	return s.review(ctx, actor, decisionID, true, "")
}

// Reject turns a proposal down, which returns its case to the queue. Any reason becomes a note.
func (s *Service) Reject(ctx context.Context, actor auth.Actor, decisionID, reason string) (cases.Decision, error) {
	if err := cases.CheckText("reason", reason); err != nil {
		return cases.Decision{}, err
	}
	return s.review(ctx, actor, decisionID, false, s.core.Typed(reason))
}

func (s *Service) review(ctx context.Context, actor auth.Actor, decisionID string, approve bool, reason string) (answer cases.Decision, err error) {
	var asked connections.Asked
	if approve && actor.May(auth.Decide) {
		if asked, err = s.asker.AfreshFor(ctx, decisionID); err != nil {
			return answer, err
		}
	}
	err = s.withDecision(ctx, actor, decisionID, func(c HeldCase, d *cases.Decision) error {
		asked.Update(&c.In.Asking)
		defer func() { answer = *d }()
		if repeat := d.Reviewer.ID == actor.PersonID && approve != (d.Status == cases.Rejected); repeat {
			return nil
		}
		if err := c.Review(d, core.PersonOf(actor), approve, c.In); err != nil {
			return err
		}
		if err := s.commit(ctx, c, d, approve, func() error { return c.Tx.SaveReview(ctx, d) }); err != nil {
			return err
		}
		if approve {
			return s.auditDecision(ctx, c.Tx, actor, audit.Approved, c.Case, d)
		}
		d.Ending = cases.Ending{How: d.ReviewEnding(), By: d.Reviewer.Name, At: d.ReviewedAt, Reason: reason}
		if reason != "" {
			if err := s.note(ctx, c.Tx, actor, c.ID, d.Ending.How.Note(reason)); err != nil {
				return err
			}
		}
		if d.LoggedWithdrawn {
			return s.auditDecision(ctx, c.Tx, actor, audit.Withdrawn, c.Case, d)
		}
		return s.auditDecision(ctx, c.Tx, actor, audit.Rejected, c.Case, d)
	})
	return answer, err
}

func (s *Service) withDecision(ctx context.Context, actor auth.Actor, id string, change func(HeldCase, *cases.Decision) error) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	caseID, err := s.store.CaseOfDecision(ctx, id)
	if err != nil {
		return err
	}
	return s.withCaseEvenUnjudged(ctx, caseID, func(c HeldCase) error {
		d := c.Decision(strings.ToLower(id))
		if d == nil {
			return store.ErrNotFound
		}
		if err := c.allows(d.Action); err != nil {
			return err
		}
		return change(c, d)
	})
}

// auditDecision logs the making, answer or withdrawal of a decision, as it has just been stored.
func (s *Service) auditDecision(ctx context.Context, tx *store.Tx, actor auth.Actor, action string, c *cases.Case, d *cases.Decision) error {
	if action == audit.Decided {
		if err := tx.AddEvidence(ctx, d.ID, c.Evidence); err != nil {
			return err
		}
	}
	return s.core.Audit(ctx, tx, actor, audit.DecisionEvent(action, c, d))
}
