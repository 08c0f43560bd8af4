// Package auditing gives auditors what they can verify.
package auditing

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/app/counting"
	"github.com/samekey/samekey/internal/server/app/judging"
	"github.com/samekey/samekey/internal/server/app/privacy"
	"github.com/samekey/samekey/internal/server/store"
)

type Service struct {
	core     *core.Core
	store    *store.Store
	redactor *privacy.Redactor
	eraser   *privacy.Eraser
	queue    *judging.Queue
	sums     *counting.Sums
}

func New(
	c *core.Core, redactor *privacy.Redactor, eraser *privacy.Eraser, queue *judging.Queue, sums *counting.Sums,
) *Service {
	return &Service{c, c.Store, redactor, eraser, queue, sums}
}

// Checkpoint returns the log's latest checkpoint, and the key that checks it.
func (s *Service) Checkpoint(ctx context.Context, actor auth.Actor) (audit.Checkpoint, audit.PublicKey, error) {
	if err := actor.Require(auth.Audit); err != nil {
		return audit.Checkpoint{}, audit.PublicKey{}, err
	}
	head, err := s.core.LogHead(ctx, s.store.Queries)
	return head, s.core.AuditKeys.Public, err
}

// AuditEntries lists entries, newest first.
func (s *Service) AuditEntries(ctx context.Context, actor auth.Actor, filter audit.Filter, cursor string, limit int) (entries []audit.Entry, next string, err error) {
	if err := actor.Require(auth.Audit); err != nil {
		return nil, "", err
	}
	before, err := core.ParseCursor(cursor)
	if err != nil {
		return nil, "", err
	}
	leaves, err := s.store.FindLeaves(ctx, filter, before, limit+1)
	if err != nil {
		return nil, "", err
	}
	if len(leaves) > limit {
		leaves = leaves[:limit]
		next = strconv.FormatInt(leaves[limit-1].Index, 10)
	}
	entries = make([]audit.Entry, len(leaves))
	for i, leaf := range leaves {
		if entries[i], err = audit.ParseEntry(leaf.Text); err != nil {
			return nil, "", err
		}
	}
	return entries, next, nil
}

// AuditChoices lists the people and the actions that the log can be filtered by.
func (s *Service) AuditChoices(ctx context.Context, actor auth.Actor) (people, actions []string, err error) {
	if err := actor.Require(auth.Audit); err != nil {
		return nil, nil, err
	}
	if people, err = s.store.LoggedPeople(ctx); err != nil {
		return nil, nil, err
	}
	actions, err = s.store.LoggedActions(ctx)
	return people, actions, err
}

// submissionsNamed is how many of the latest imports and verifications the log shows by name.
const submissionsNamed = 1000

// AuditTargets looks up what entries name by id. The log itself holds nothing that could be a customer's.
func (s *Service) AuditTargets(ctx context.Context, actor auth.Actor, entries []audit.Entry) (analysis.Targets, error) {
	found := analysis.Targets{
		Cases: map[string]*cases.Case{}, Problems: map[string]analysis.Problem{}, Bulks: map[string]cases.Bulk{},
		Submissions: map[string]string{}, Verifications: map[string]*cases.Case{},
	}
	if err := actor.Require(auth.Audit); err != nil {
		return found, err
	}
	submissions, err := s.store.Submissions(ctx, submissionsNamed)
	if err != nil {
		return found, err
	}
	verified := map[string]string{}
	for _, submission := range submissions {
		target := "submission " + strconv.FormatInt(submission.ID, 10)
		if submission.CaseID() == "" {
			found.Submissions[target] = submission.Name
		} else if slices.ContainsFunc(entries, func(entry audit.Entry) bool { return entry.Target == target }) {
			verified[target] = submission.CaseID()
		}
	}
	byID, err := s.store.CasesNowOf(ctx, slices.Collect(maps.Values(verified)))
	if err != nil {
		return found, err
	}
	for target, id := range verified {
		found.Verifications[target] = byID[id]
	}
	seen := map[string]bool{}
	for _, entry := range entries {
		if !seen[entry.Target] {
			seen[entry.Target] = true
			if err := core.UnlessNotFound(s.lookUpTarget(ctx, entry, found)); err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

func (s *Service) lookUpTarget(ctx context.Context, entry audit.Entry, found analysis.Targets) error {
	switch {
	case strings.HasPrefix(entry.Action, "problem_"):
		problem, err := s.store.Problem(ctx, entry.Target)
		if err == nil {
			found.Problems[entry.Target] = problem
		}
		return err
	case strings.HasPrefix(entry.Action, "bulk_"):
		run, err := s.store.Bulk(ctx, entry.Target)
		if err == nil {
			found.Bulks[entry.Target] = run
		}
		return err
	}
	c, err := s.store.Case(ctx, strings.TrimPrefix(entry.Target, "case "))
	if err == nil {
		found.Cases[entry.Target] = &c
	}
	return err
}
