package insight

import (
	"context"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
)

func (s *Service) trendStart(ctx context.Context, q store.Queries) (time.Time, error) {
	latest, err := q.LatestCaseDay(ctx, s.core.Now())
	return analysis.TrendStart(s.core.Now(), latest), err
}

// Problems lists a page of the problems in a status, or without one of those that are not repaired.
func (s *Service) Problems(ctx context.Context, actor auth.Actor, status analysis.Status, cursor string, limit int) (list []analysis.Problem, next string, err error) {
	err = s.tallied(ctx, actor, func(q store.Queries) (err error) {
		statuses := []analysis.Status{analysis.Regressed, analysis.Active}
		if status != "" {
			if status != analysis.Repaired && !slices.Contains(statuses, status) {
				return fault.Invalid.New("The status must be active, regressed or repaired.").With("field", "status")
			}
			statuses = []analysis.Status{status}
		}
		if list, err = q.Problems(ctx, statuses, cursor, limit+1); err != nil {
			return err
		}
		return s.describe(ctx, q, list)
	})
	if len(list) > limit {
		list, next = list[:limit], list[limit-1].ID
	}
	return list, next, err
}

// describe adds each problem's trend, and what only one of its cases can tell.
func (s *Service) describe(ctx context.Context, q store.Queries, list []analysis.Problem) error {
	var ids, needExample []string
	for i := range list {
		if ids = append(ids, list[i].ID); list[i].NeedsExample() {
			needExample = append(needExample, list[i].ID)
		}
	}
	start, err := s.trendStart(ctx, q)
	if err != nil {
		return err
	}
	trends, err := q.ProblemTrends(ctx, ids, start)
	if err != nil {
		return err
	}
	examples, err := latestCases(ctx, q, needExample, 1)
	for i := range list {
		list[i].Trend = trends[list[i].ID]
		if at := slices.IndexFunc(examples, func(c cases.Case) bool { return cases.ProblemOf(&c.Judgement.Case) == list[i].ID }); at >= 0 {
			list[i].Describe(&examples[at])
		}
	}
	return err
}

func latestCases(ctx context.Context, q store.Queries, problems []string, each int) ([]cases.Case, error) {
	ids, err := q.LatestCaseIDs(ctx, problems, each)
	if err != nil {
		return nil, err
	}
	return core.CasesByID(ctx, q, ids)
}

// Problem returns a problem with what an engineer needs to fix it.
func (s *Service) Problem(ctx context.Context, actor auth.Actor, id string) (d analysis.Diagnosis, err error) {
	const shown = 10
	err = s.tallied(ctx, actor, func(q store.Queries) error {
		problem, err := q.Problem(ctx, id)
		if err != nil {
			return err
		}
		one := []analysis.Problem{problem}
		if err := s.describe(ctx, q, one); err != nil {
			return err
		}
		d.Problem = one[0]
		if d.Money, err = q.Money(ctx, cases.Period{}, id); err != nil {
			return err
		}
		if d.Builds, err = q.ProblemBuilds(ctx, id, shown); err != nil {
			return err
		}
		if d.Latest, err = latestCases(ctx, q, []string{id}, shown); len(d.Latest) > 0 {
			d.Repair, d.Clues = d.Latest[0].Repair, analysis.SharedClues(d.Latest)
		}
		return err
	})
	if err == nil {
		err = s.core.Surround(ctx, core.Each(d.Latest))
	}
	d.WriteBrief(s.core.PublicURL)
	return d, err
}

// MarkRepaired says that a problem's bug is fixed, or takes that back.
func (s *Service) MarkRepaired(ctx context.Context, actor auth.Actor, id string, repaired bool) error {
	if err := actor.Require(auth.Decide); err != nil {
		return err
	}
	if err := s.store.Tally(ctx); err != nil {
		return err
	}
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		err, action := tx.LockProblems(ctx), "problem_repaired"
		if err == nil && repaired {
			err = tx.MarkRepaired(ctx, id, actor.Name, s.core.Now())
		} else if err == nil {
			err, action = tx.UnmarkRepaired(ctx, id), "problem_unrepaired"
		}
		if err != nil {
			return err
		}
		return s.core.Audit(ctx, tx, actor, audit.Event{Action: action, Target: id})
	})
}
