package intake

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
)

const (
	rejectionsPerSource = 1000
	// reasonsPerSource applies to its skipped items, and to its refusals of each status.
	reasonsPerSource = 50
)

// NoteRejected keeps a request's bad records for an admin to see, and to read again. Those of a sender
// that cannot skip are acknowledged and may have no other copy, so none of them makes room for another.
func (s *Service) NoteRejected(ctx context.Context, from Sender, rejected []ingest.Rejection) error {
	perSource := store.AllRejections
	if !from.CannotSkip() {
		perSource = rejectionsPerSource
	}
	kept, err := s.eraser.WithoutErasedRejections(ctx, rejected)
	if err != nil {
		return err
	}
	return s.store.AddRejections(ctx, from.ID, kept, perSource)
}

// NoteOnSource counts skipped items or refused requests for an admin to see.
func (s *Service) NoteOnSource(ctx context.Context, note setup.SourceNote) error {
	return s.store.AddSourceNote(ctx, note, reasonsPerSource)
}

// SourceNotes lists why sources' requests were refused and their items skipped, latest first.
func (s *Service) SourceNotes(ctx context.Context, actor auth.Actor) ([]setup.SourceNote, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.SourceNotes(ctx)
}

// Rejections lists bad records, newest first, and the cursor of the next page. Without a source's
// name they are those of all.
func (s *Service) Rejections(ctx context.Context, actor auth.Actor, source, cursor string, limit int) (list []setup.Rejection, next string, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, "", err
	}
	before, err := core.ParseCursor(cursor)
	if err != nil {
		return nil, "", err
	}
	if list, err = s.store.Rejections(ctx, source, before, limit+1); len(list) > limit {
		list, next = list[:limit], strconv.FormatInt(list[limit-1].ID, 10)
	}
	return list, next, err
}

func (s *Service) Rejection(ctx context.Context, actor auth.Actor, source string, id int64) (setup.Rejection, error) {
	list, _, err := s.Rejections(ctx, actor, source, strconv.FormatInt(id+1, 10), 1)
	if err != nil {
		return setup.Rejection{}, err
	}
	if len(list) == 0 || list[0].ID != id {
		return setup.Rejection{}, fault.NotFound.New("That rejected record is no longer kept, or has been read again.")
	}
	return list[0], nil
}

// Reread is what became of a source's rejected records.
type Reread struct {
	setup.Counts
	// NotKept counts those that there was no room for, and that only their sender can give again.
	NotKept int64 `json:"not_kept,omitzero"`
}

// ReadAgain reads a source's rejected records under its present settings. One leaves the list only
// once its records are stored, so this is safe to interrupt and to repeat.
func (s *Service) ReadAgain(ctx context.Context, actor auth.Actor, name string) (Reread, error) {
	var keys store.SourceKeys
	err := s.core.Manage(ctx, actor, audit.Event{Action: "rejections_read_again", Target: name}, func(tx *store.Tx) (err error) {
		if keys, err = tx.LockSource(ctx, name); err == nil && keys.Disabled {
			err = fault.Invalid.New("The source is disabled. Enable it first.")
		}
		return err
	})
	if err != nil {
		return Reread{}, err
	}
	sum, err := s.readAllAgain(ctx, name, keys)
	return Reread{sum.Counts, keys.NotKept}, err
}

func (s *Service) readAllAgain(ctx context.Context, name string, keys store.SourceKeys) (sum Imported, err error) {
	m := inUTF8(keys.Reading.Mapping)
	if err := m.Check(providers.Feeds); err != nil {
		return sum, err
	}
	options, err := s.ReadingOptions(ctx, keys.Binding())
	for before, more := int64(math.MaxInt64), true; more && err == nil; {
		const atATime = 50
		var list []setup.Rejection
		list, err = s.store.Rejections(ctx, name, before, atATime)
		for i := 0; i < len(list) && err == nil; i++ {
			before, err = list[i].ID, s.readOneAgain(ctx, keys.ID, list[i], m, options, &sum)
		}
		more = len(list) == atATime
	}
	return sum, err
}

func (s *Service) readOneAgain(ctx context.Context, source int32, r setup.Rejection, m ingest.Mapping, o ingest.Options, sum *Imported) error {
	batch, unreadable := m.ReadRequest(bytes.NewReader(r.Record), "application/json", "", o)
	if unreadable != nil {
		sum.Rejected++
		return ctx.Err()
	}
	if len(batch.Records) > 0 {
		duplicate, err := s.Receive(ctx, batch.Records, slices.Repeat([]int32{source}, len(batch.Records)))
		if err != nil {
			return err
		}
		sum.count(duplicate)
	}
	if len(batch.Rejected) > 0 {
		sum.Rejected++
		return s.store.RewordRejection(ctx, r.ID, batch.Rejected[0])
	}
	if len(batch.Records) == 0 {
		sum.Skipped++
	}
	return s.store.DropRejection(ctx, r.ID)
}
