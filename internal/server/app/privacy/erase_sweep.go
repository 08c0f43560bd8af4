package privacy

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// unitsPerRead bounds the records, or the cases, that an erasure holds at once.
const unitsPerRead = 500

// A sweep is one pass of an erasure through all that is stored.
type sweep struct {
	*erasure.Census

	core *core.Core
	q    store.Queries
	// tx is nil in a preview, which writes nothing.
	tx     *store.Tx
	ledger ledger

	// units may hold the subject, and changed are the records in them that did.
	units     []cases.Unit
	changed   map[reconcile.Digest]bool
	receivers map[string]bool
	// own and others are the receipt's two lists of cases, and logged those whose reasons may have changed.
	own, others, logged map[string]bool
	receipt             erasure.Receipt
}

func (e *Eraser) newSweep(q store.Queries, tx *store.Tx, t *erasure.Tombstone, names ...string) *sweep {
	return &sweep{
		Census: erasure.NewCensus(t, names...), core: e.core, q: q, tx: tx,
		changed: map[reconcile.Digest]bool{}, receivers: map[string]bool{},
		own: map[string]bool{}, others: map[string]bool{}, logged: map[string]bool{},
		receipt: erasure.Receipt{Pseudonym: t.Pseudonym},
	}
}

// run goes through all that is stored. The cases come late, since their lock holds up the judges.
func (s *sweep) run(ctx context.Context) error {
	return s.take(ctx, s.findUnits, s.learn, s.eraseRecords, s.eraseRejections, s.eraseUploads, s.countLog, s.eraseCases)
}

func (s *sweep) take(ctx context.Context, steps ...func(context.Context) error) error {
	current, err := s.core.ReadConfiguration(ctx, s.q)
	if err != nil {
		return err
	}
	s.ledger.q, s.ledger.config = s.q, current.File.Engine
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.receipt.Cases, s.receipt.Others = slices.Sorted(maps.Keys(s.own)), slices.Sorted(maps.Keys(s.others))
	return nil
}

func (s *sweep) findUnits(ctx context.Context) error {
	found, err := s.ledger.Holding(ctx, s.Known)
	s.units = append(s.units, found...)
	return err
}

// learn lets the tombstone know all of the customer's names, keys and results, before any is rewritten.
func (s *sweep) learn(ctx context.Context) (err error) {
	if s.units, err = erasure.Take(ctx, s.Census, s.ledger, s.units); err != nil {
		return err
	}
	slices.Sort(s.units)
	s.receipt.Names, s.receipt.Shared = s.Known.Subjects()[1:], s.Shared
	return nil
}

func (s *sweep) eraseRecords(ctx context.Context) error {
	var concerned []cases.Unit
	for some := range slices.Chunk(s.units, unitsPerRead) {
		var erased []reconcile.Record
		var rewritten []cases.Unit
		var outdated []store.UnitLink
		err := s.ledger.Read(ctx, some, func(unit cases.Unit, records []reconcile.Record, profile reconcile.Profile) {
			before, known := len(erased), s.Knows(&records[0])
			erased = append(erased, s.eraseUnit(records, profile)...)
			if len(erased) > before {
				rewritten = append(rewritten, unit)
				for _, link := range links.LostContacts(records, erased[before:], &profile) {
					outdated = append(outdated, store.UnitLink{Link: s.ledger.q.Link(link), Unit: unit})
				}
			}
			if len(erased) > before || known {
				concerned, s.receivers[records[0].Receiver] = append(concerned, unit), true
			}
		})
		if err == nil && s.tx != nil && len(erased) > 0 {
			err = errors.Join(s.tx.RewriteRecords(ctx, erased), s.tx.RemoveLinks(ctx, outdated),
				s.tx.AddPendingWithLinks(ctx, store.LaneRejudge, rewritten...), s.tx.NoteForgotten(ctx, rewritten))
		}
		if err != nil {
			return err
		}
	}
	s.units, s.receipt.Records = concerned, len(s.changed)
	return nil
}

// eraseUnit returns the records that it changed.
func (s *sweep) eraseUnit(records []reconcile.Record, profile reconcile.Profile) (erased []reconcile.Record) {
	for _, r := range records {
		content := s.Erase(&r, profile)
		if mentions := s.EraseMentions(&r, s.Known, profile); content || mentions {
			erased, s.changed[r.Digest] = append(erased, r), true
		}
		if place := s.Known.Remains(&r); place != "" {
			s.receipt.Keep(place, "")
		}
	}
	return erased
}

func (s *sweep) eraseRejections(ctx context.Context) error {
	rejections, err := s.q.RejectionsHolding(ctx, s.Known)
	for _, rejection := range rejections {
		text := string(rejection.Record)
		left := s.WithoutMentions(text, s.Known, s.Pseudonym)
		switch {
		case s.OwnsUnread(erasure.ReadUnread(text)):
			left = ""
			s.receipt.Rejected++
		case left != text:
			s.receipt.Mentions++
		}
		if s.tx != nil && left != text {
			if err := s.tx.RewriteRejection(ctx, rejection.ID, left); err != nil {
				return err
			}
		}
	}
	return err
}

func (s *sweep) eraseUploads(ctx context.Context) error {
	ids, err := s.q.UploadIDs(ctx)
	for _, id := range ids {
		name, content, err := s.core.OpenUpload(ctx, s.q, id)
		if core.UnlessNotFound(err) != nil {
			return err
		}
		if err != nil || !s.Known.MayBeInFile(name, content) {
			continue
		}
		if s.receipt.Uploads++; s.tx != nil {
			if err := s.tx.DropUploads(ctx, id, time.Time{}); err != nil {
				return err
			}
		}
	}
	return err
}

func (s *sweep) countLog(ctx context.Context) error {
	names := s.Known.Telling()
	if len(names) == 0 {
		return nil
	}
	entries, err := s.q.LogEntriesHolding(ctx, names)
	for _, entry := range entries {
		if names.MayBeIn(entry) {
			s.receipt.Keep(erasure.InAuditLog, "")
		}
	}
	return err
}

// caseEvents account, in the log, for the reasons that are no longer as they were logged.
func (s *sweep) caseEvents(erasureID string) (events []audit.Event) {
	for _, id := range slices.Sorted(maps.Keys(s.logged)) {
		events = append(events, audit.Event{Action: audit.CaseErased, Target: id, Facts: map[string]string{"erasure": erasureID}})
	}
	return events
}
