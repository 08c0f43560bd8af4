package privacy

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// eraseCases empties the subject's own cases, and takes out of other customers' only what is the subject's.
func (s *sweep) eraseCases(ctx context.Context) error {
	// The findings are searched too, since a case outlives its records.
	inFinding := s.Known.Telling()
	if s.Known[0].Ordinary {
		inFinding = append(inFinding, erasure.NameOf(`"subject":"`+s.Known.Subjects()[0]+`"`))
	}
	ids, errFindings := s.q.CasesHolding(ctx, inFinding)
	texts, errTexts := s.q.TextsHolding(ctx, s.Known)
	if err := errors.Join(errFindings, errTexts); err != nil {
		return err
	}
	textsOn := map[string][]store.Text{}
	for _, text := range texts {
		textsOn[text.CaseID], ids = append(textsOn[text.CaseID], text), append(ids, text.CaseID)
	}
	if s.tx != nil {
		if err := s.tx.LockReceiversOf(ctx, ids, slices.Collect(maps.Keys(s.receivers))); err != nil {
			return err
		}
	}
	members, err := s.q.CaseUnits(ctx, s.units)
	if err != nil {
		return err
	}
	for _, member := range members {
		ids = append(ids, member.CaseID)
	}
	slices.Sort(ids)
	for some := range slices.Chunk(slices.Compact(ids), unitsPerRead) {
		if err := s.eraseSomeCases(ctx, some, textsOn); err != nil {
			return err
		}
	}
	if s.tx != nil {
		if err := s.tx.EraseBulkReasons(ctx, slices.Collect(maps.Keys(s.own))); err != nil {
			return err
		}
	}
	// These are on no case, or on one that was merged just now.
	for _, texts := range textsOn {
		if _, err := s.eraseMentions(ctx, texts, false); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) eraseSomeCases(ctx context.Context, ids []string, textsOn map[string][]store.Text) error {
	list, errCases := s.q.Cases(ctx, ids)
	held, errHeld := s.q.Held(ctx, ids)
	if err := errors.Join(errCases, errHeld); err != nil {
		return err
	}
	var changes []cases.Change
	var emptied []string
	for i := range list {
		c := &list[i]
		change := cases.Change{Case: c}
		changed, err := s.eraseCase(ctx, &change, textsOn[c.ID], slices.Contains(held, c.ID))
		if err != nil {
			return err
		}
		if delete(textsOn, c.ID); changed {
			changes = append(changes, change)
		}
		if s.own[c.ID] {
			emptied = append(emptied, c.ID)
		}
	}
	if s.tx == nil {
		return nil
	}
	return errors.Join(s.tx.SaveCases(ctx, changes...), s.tx.EraseTexts(ctx, emptied))
}

// eraseCase reports whether the case has to be saved.
func (s *sweep) eraseCase(ctx context.Context, change *cases.Change, texts []store.Text, held bool) (bool, error) {
	c := change.Case
	line := erasure.CaseLine{ID: c.ID, Subject: c.Subject, Headline: c.Headline}
	profile := s.ledger.config.Profile(c.Receiver)
	originalEvent := c.Original.Request.EventID
	own, changed := s.EraseJudgement(&c.Judgement, profile)
	inEvidence := slices.ContainsFunc(c.Evidence, func(ref cases.RecordRef) bool { return s.changed[ref.Digest] })
	if held && (changed || inEvidence) {
		s.receipt.Held = append(s.receipt.Held, c.ID)
	}
	if own {
		// What people wrote on it goes as a whole.
		texts = slices.DeleteFunc(texts, func(text store.Text) bool { return text.ByPerson })
	}
	mentioned, err := s.eraseMentions(ctx, texts, held)
	if err != nil || !changed && !mentioned {
		return false, err
	}
	if line.Own = own; len(s.receipt.Preview) < erasure.MostListed {
		s.receipt.Preview = append(s.receipt.Preview, line)
	}
	if err := s.eraseDecidedIDs(ctx, c, originalEvent); err != nil {
		return false, err
	}
	if own || mentioned {
		for _, id := range cases.FamilyOf(c) {
			s.logged[id] = true
		}
	}
	if own {
		if s.own[c.ID] = true; !c.State.Closed() {
			s.receipt.Unfinished = append(s.receipt.Unfinished, c.ID)
		}
		cases.StopAwaiting(c)
		change.Events = c.SettleAgain(s.core.Now())
		c.Version++
	} else {
		s.others[c.ID] = true
	}
	if s.tx == nil || !own {
		return changed, nil
	}
	return true, s.tx.RewriteReissues(ctx, c.ID, func(request *reconcile.Request) {
		s.EraseRequest(request, &c.Judgement, profile)
	})
}

// eraseDecidedIDs takes the erased ids out of a case's decisions and instructions.
func (s *sweep) eraseDecidedIDs(ctx context.Context, c *cases.Case, originalEvent string) error {
	if s.tx == nil {
		return nil
	}
	for i := range c.Decisions {
		d := &c.Decisions[i]
		s.EraseBasis(&d.Basis)
		if err := s.tx.SaveBasis(ctx, d); err != nil {
			return err
		}
	}
	return s.tx.ReplaceInInstructions(ctx, c.ID, "event_id", originalEvent, c.Original.Request.EventID)
}

// eraseMentions reports whether it changed any of the texts.
func (s *sweep) eraseMentions(ctx context.Context, texts []store.Text, held bool) (changed bool, err error) {
	for _, text := range texts {
		left := s.WithoutMentions(text.Value, s.Known, audit.ErasedText)
		if left != text.Value && held && text.ByPerson {
			s.receipt.Keep(erasure.InHeldCases, text.CaseID)
			continue
		}
		if s.Known.MayBeIn(left) {
			s.receipt.Keep(erasure.InUnsureTexts, text.CaseID)
		}
		if left == text.Value {
			continue
		}
		changed = true
		if s.receipt.Mentions++; s.tx != nil {
			if err := s.tx.RewriteText(ctx, text, left); err != nil {
				return false, err
			}
		}
	}
	return changed, nil
}
