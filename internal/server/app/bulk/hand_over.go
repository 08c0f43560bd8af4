package bulk

import (
	"context"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
)

// handOverPatience ends a list before a proxy would end the request, since each decision may ask a receiver.
const handOverPatience = 15 * time.Second

// HandOver marks as handed over the next of a run's decisions that nothing is taking to their callers.
// [Service.HandedOver] lists them by the moment that it returns. No decision is ever in two such lists.
func (s *Service) HandOver(ctx context.Context, actor auth.Actor, id string) (at time.Time, err error) {
	if err := actor.Require(auth.Decide); err != nil {
		return at, err
	}
	run, err := s.store.Bulk(ctx, id)
	if err != nil {
		return at, err
	}
	unsent, err := s.store.BulkUnsent(ctx, run.ID, cases.HandOverLimit)
	if err != nil {
		return at, err
	}
	at, some := s.core.Now().Truncate(time.Microsecond), false
	for _, outgoing := range unsent {
		taken, err := s.desk.TakeToHandOver(ctx, actor, outgoing, at)
		if err != nil && !some {
			return at, err
		} else if err != nil {
			// Those that are marked will never be sent, so the person must get their list.
			s.core.Log.Warn("a hand-over broke off", "bulk", run.ID, "error", err)
			break
		}
		if some = some || taken; some && s.core.Now().Sub(at) > handOverPatience {
			break
		}
	}
	if !some {
		return at, fault.Invalid.New(
			"Nothing was handed over: no decision of this run is ready to be, or its receiver cannot be asked now.")
	}
	return at, nil
}

// HandedOver lists the decisions of a run that were handed over at one moment.
func (s *Service) HandedOver(
	ctx context.Context, actor auth.Actor, id string, at time.Time,
) (rows []export.Row, err error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	err = s.store.AtOneMoment(ctx, func(q store.Queries) error {
		run, err := q.Bulk(ctx, id)
		if err != nil {
			return err
		}
		refs, err := q.BulkHandedOver(ctx, run.ID, at)
		if err != nil {
			return err
		} else if len(refs) == 0 {
			return fault.NotFound.New("Nothing of this bulk decision was handed over then.")
		}
		rows, err = core.DecisionRows(ctx, q, refs)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, s.core.AdviseRows(ctx, rows)
}
