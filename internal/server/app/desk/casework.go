package desk

import (
	"cmp"
	"context"
	"slices"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
)

// AddNote adds a person's words to a case's history.
func (s *Service) AddNote(ctx context.Context, actor auth.Actor, caseID, text string) error {
	text = s.core.Typed(text)
	if err := cmp.Or(actor.Require(auth.Decide), cases.RequireText("note", text)); err != nil {
		return err
	}
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		ids, err := tx.LockCases(ctx, caseID)
		if err != nil {
			return err
		}
		return s.note(ctx, tx, actor, ids[0], text)
	})
}

func (s *Service) note(ctx context.Context, tx *store.Tx, actor auth.Actor, caseID, text string) error {
	if err := tx.AddEvents(ctx, s.core.Event(actor, caseID, cases.EventNote, text)); err != nil {
		return err
	}
	return s.core.Audit(ctx, tx, actor, audit.Event{Action: "noted", Target: caseID, Private: map[string]string{"note": text}})
}

// Assign gives cases to a colleague or, without one, to nobody.
func (s *Service) Assign(ctx context.Context, actor auth.Actor, caseIDs []string, personID string) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	to, err := s.assignee(ctx, actor, personID)
	if err != nil {
		return err
	}
	text := "Assigned to " + cmp.Or(to.Name, "nobody") + "."
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		ids, err := tx.LockCases(ctx, caseIDs...)
		if err != nil {
			return err
		}
		if ids, err = tx.AssignCases(ctx, ids, to); err != nil || len(ids) == 0 {
			return err
		}
		events, entries := make([]cases.Event, len(ids)), make([]audit.Event, len(ids))
		for i, id := range ids {
			events[i] = s.core.Event(actor, id, cases.EventAssigned, text)
			entries[i] = audit.Event{Action: "assigned", Target: id, Facts: map[string]string{"to": to.Name}}
		}
		if err := tx.AddEvents(ctx, events...); err != nil {
			return err
		}
		return s.core.Audit(ctx, tx, actor, entries...)
	})
}

func (s *Service) assignee(ctx context.Context, actor auth.Actor, personID string) (cases.Person, error) {
	if personID == "" {
		return cases.Person{}, nil
	}
	colleagues, err := s.identity.Colleagues(ctx, actor)
	if err != nil {
		return cases.Person{}, err
	}
	i := slices.IndexFunc(colleagues, func(p cases.Person) bool { return p.ID == personID })
	if i < 0 {
		return cases.Person{}, fault.Invalid.New("Cases can only be assigned to someone who may decide them.").With("field", "assignee")
	}
	return colleagues[i], nil
}

// Reopen takes back the decision on a resolved case.
func (s *Service) Reopen(ctx context.Context, actor auth.Actor, caseID, reason string) error {
	reason = s.core.Typed(reason)
	if err := cmp.Or(actor.Require(auth.Decide), cases.RequireText("reason", reason)); err != nil {
		return err
	}
	return s.WithCase(ctx, caseID, func(c HeldCase) error {
		if err := cases.Reopen(c.Case); err != nil {
			return err
		}
		if err := c.Save(ctx, s.core.Event(actor, c.ID, cases.EventReopened, reason)); err != nil {
			return err
		}
		return s.core.Audit(ctx, c.Tx, actor, audit.Event{Action: "reopened", Target: c.ID, Private: map[string]string{"reason": reason}})
	})
}
