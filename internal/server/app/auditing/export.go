package auditing

import (
	"context"
	"io"
	"slices"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
)

// casesAtOnce bounds the memory of an export. No transaction stays open while a slow reader downloads.
const casesAtOnce = 100

// Export logs an export, and then streams it.
func (s *Service) Export(ctx context.Context, actor auth.Actor, request export.Request, w io.Writer) error {
	if err := actor.Require(auth.Audit); err != nil {
		return err
	}
	if request.Scope.CaseID != "" {
		c, err := s.store.Case(ctx, request.Scope.CaseID)
		if err != nil {
			return err
		}
		request.Scope.CaseID = c.ID
	}
	if err := s.logExport(ctx, actor, request.Scope.String(), request.Format); err != nil {
		return err
	}
	if request.Format == export.Bundle {
		return s.writeBundle(ctx, actor, request.Scope, w)
	}
	ids, err := s.casesIn(ctx, request.Scope)
	if err != nil {
		return err
	}
	file, err := export.NewWriter(w, request)
	if err != nil {
		return err
	}
	defer file.Close()
	for some := range slices.Chunk(ids, casesAtOnce) {
		list, err := core.CasesByID(ctx, s.store.Queries, some)
		if err == nil {
			err = s.core.Advise(ctx, core.Each(list))
		}
		for i := 0; i < len(list) && err == nil; i++ {
			err = file.Write(&list[i])
		}
		if err != nil {
			return err
		}
	}
	if err := file.Finish(); err != nil {
		return err
	}
	_, err = w.Write(nil) // a download begins with its first write, even if it is empty
	return err
}

func (s *Service) logExport(ctx context.Context, actor auth.Actor, what string, format export.Format) error {
	return s.store.Atomically(ctx, func(tx *store.Tx) error {
		return s.core.Audit(ctx, tx, actor, audit.Event{Action: "exported", Target: what, Facts: map[string]string{"format": string(format)}})
	})
}

func (s *Service) casesIn(ctx context.Context, scope export.Scope) ([]string, error) {
	if scope.CaseID != "" {
		return []string{scope.CaseID}, nil
	}
	return s.store.CasesOfPeriod(ctx, scope.Period)
}

type DecisionQuery struct {
	// Action is empty for any.
	Action cases.Action
	Period cases.Period
}

// Decisions lists a page of decisions with their cases, oldest first, and the cursor of the next.
func (s *Service) Decisions(ctx context.Context, actor auth.Actor, query DecisionQuery, cursor string, limit int) (rows []export.Row, next string, err error) {
	if err := actor.Require(auth.Audit); err != nil {
		return nil, "", err
	}
	if query.Action != "" && !slices.Contains(cases.Actions, query.Action) {
		return nil, "", fault.Invalid.New("The action must be one of %v.", cases.Actions).With("field", "action")
	}
	err = s.store.AtOneMoment(ctx, func(q store.Queries) error {
		refs, err := q.DecisionsOfPeriod(ctx, query.Action, query.Period, cursor, limit+1)
		if err != nil {
			return err
		}
		if len(refs) > limit {
			refs, next = refs[:limit], refs[limit-1].ID
		}
		rows, err = core.DecisionRows(ctx, q, refs)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	return rows, next, s.core.AdviseRows(ctx, rows)
}

// ExportDecisions logs and streams all that a query selects, as CSV.
func (s *Service) ExportDecisions(ctx context.Context, actor auth.Actor, query DecisionQuery, w io.Writer) error {
	rows, next, err := s.Decisions(ctx, actor, query, "", casesAtOnce)
	if err != nil {
		return err
	}
	if err := s.logExport(ctx, actor, "decisions, "+query.Period.String(), export.CSV); err != nil {
		return err
	}
	table := export.NewCSV(w)
	defer table.Close()
	written := map[string]bool{}
	for {
		for _, row := range rows {
			row.Again, written[row.Case.ID] = written[row.Case.ID], true
			if err := table.Add(row); err != nil {
				return err
			}
		}
		if next == "" {
			return table.Finish()
		}
		if rows, next, err = s.Decisions(ctx, actor, query, next, casesAtOnce); err != nil {
			return err
		}
	}
}
