package intake

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

const importBatch = 2000

// Imported counts what became of a file's records.
type Imported struct {
	// Submission is what an admin voids to take the import back. It is zero if nothing was valid.
	Submission int64 `json:"submission,omitzero"`
	setup.Counts
	// Replaced counts the records that were voided, since the same lines were imported before under another mapping.
	Replaced int `json:"-"`
}

func (sum *Imported) count(duplicate []bool) {
	for _, again := range duplicate {
		if again {
			sum.Duplicates++
		} else {
			sum.Accepted++
		}
	}
}

// An Input is a file to import.
type Input struct {
	Name    string
	File    *ingest.File
	Mapping ingest.Mapping
	// Reopen is nil for one that can be read only once.
	Reopen Opener
}

// Import stores a file's records a batch at a time, and shows each batch to progress.
// What was stored before an error stays, and importing the file again adds only the rest.
func (s *Service) Import(ctx context.Context, actor auth.Actor, in Input, progress func(ingest.Batch)) (Imported, error) {
	var sum Imported
	if err := actor.Require(auth.Manage); err != nil {
		return sum, err
	}
	past, err := s.store.OtherReadings(ctx, store.SourceImport, in.Mapping)
	if err != nil {
		return sum, err
	}
	var replacer *Replacer
	if in.Reopen != nil {
		open := func(by store.PastReading) (*ingest.File, error) { return in.Reopen(by.Mapping) }
		replacer = s.replacer(store.SourceImport, "imported files", store.PastReading{Mapping: in.Mapping}, past, open)
	}
	defer replacer.Stop()
	for batch, err := range in.File.Batches(importBatch) {
		if err != nil {
			return sum, &core.FileError{Cause: err}
		}
		if len(batch.Records) > 0 {
			// Those that are not handed back are there already, as they were read before.
			sum.Duplicates += len(batch.Records)
			replaced, err := replacer.Around(ctx, batch.Records, sum.Submission, func(records []reconcile.Record) error {
				sum.Duplicates -= len(records)
				return s.importBatch(ctx, actor, in, records, &sum)
			})
			if sum.Replaced += replaced; err != nil {
				return sum, err
			}
		}
		sum.Rejected += len(batch.Rejected)
		for _, items := range batch.Skipped {
			sum.Skipped += items
		}
		if err := s.store.CountSubmission(ctx, sum.Submission, sum.Counts); err != nil {
			return sum, err
		}
		progress(batch)
	}
	return sum, nil
}

func (s *Service) importBatch(ctx context.Context, actor auth.Actor, in Input, records []reconcile.Record, sum *Imported) error {
	if sum.Submission == 0 {
		name := strings.ToValidUTF8(strings.ReplaceAll(in.Name, "\x00", ""), "?")
		err := s.core.Manage(ctx, actor, audit.Event{Action: "imported", Target: name}, func(tx *store.Tx) (err error) {
			sum.Submission, err = tx.AddSubmission(ctx, setup.Submission{Kind: store.KindImport, Name: name, SubmittedBy: actor.Name, SubmittedAt: s.core.Now()})
			if err != nil {
				return err
			}
			return tx.NoteReading(ctx, store.SourceImport, store.PastReading{Mapping: in.Mapping, Until: s.core.Now()})
		})
		if err != nil {
			return err
		}
	}
	duplicates, err := s.Add(ctx, store.Arrivals{
		Records: records, Sources: slices.Repeat([]int32{store.SourceImport}, len(records)), Submission: sum.Submission,
	})
	if err != nil {
		return err
	}
	var again []reconcile.Record
	for i, duplicate := range duplicates {
		if duplicate {
			again = append(again, records[i])
		}
	}
	sum.count(duplicates)
	return s.store.AddResubmissions(ctx, sum.Submission, again)
}

// Submissions lists the latest imports and verifications.
func (s *Service) Submissions(ctx context.Context, actor auth.Actor) ([]setup.Submission, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.Submissions(ctx, 100)
}

// Void stops the records of an import or a verification from counting, until they arrive again.
func (s *Service) Void(ctx context.Context, actor auth.Actor, submission int64, reason string) error {
	reason = s.core.Typed(reason)
	if err := cmp.Or(actor.Require(auth.Manage), cases.RequireText("reason", reason)); err != nil {
		return err
	}
	// All that the connection read from then on would be voided too, unnoticed.
	if reading, err := s.store.IsBeingRead(ctx, submission); err != nil {
		return err
	} else if reading {
		return fault.Invalid.New("A connection is still reading into this. Remove the connection first.")
	}
	return s.core.Manage(ctx, actor, core.Voiding(submission, reason), func(tx *store.Tx) error { return s.core.Void(ctx, tx, actor, submission) })
}

// MaxUploadBytes bounds a file that is held in memory. The import command streams any size.
const MaxUploadBytes = 16 << 20

// KeepUpload holds a file while an admin settles how to read it.
func (s *Service) KeepUpload(ctx context.Context, actor auth.Actor, name string, content []byte) (id string, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return "", err
	}
	key, id := s.core.Master.PresentKey("uploads"), cases.NewID()
	return id, s.store.AddUpload(ctx, id, store.Upload{Name: key.Seal(name), Content: key.Seal(string(content))}, s.core.Now())
}

func (s *Service) keptUpload(ctx context.Context, actor auth.Actor, id string) (name, content string, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return "", "", err
	}
	return s.core.OpenUpload(ctx, s.store.Queries, id)
}

// PreviewUpload reads a kept file without storing anything. The name is given even if the file cannot be read.
func (s *Service) PreviewUpload(ctx context.Context, actor auth.Actor, id string, m ingest.Mapping) (name string, p preview.Preview, err error) {
	name, content, err := s.keptUpload(ctx, actor, id)
	if err != nil {
		return name, p, err
	}
	options, err := s.ReadingOptions(ctx, ingest.Binding{})
	if err != nil {
		return name, p, err
	}
	survey := ingest.SurveyUpload(content, name, m, options)
	if p, err = tryReading(name, content, survey.Mapping, options); survey.Doubt != nil {
		err = &core.FileError{Cause: survey.Doubt}
	}
	p.Survey = survey
	return name, p, err
}

// ImportUpload imports a kept file, and then forgets it.
func (s *Service) ImportUpload(ctx context.Context, actor auth.Actor, id string, m ingest.Mapping) (Imported, error) {
	name, content, err := s.keptUpload(ctx, actor, id)
	if err != nil {
		return Imported{}, err
	}
	options, err := s.ReadingOptions(ctx, ingest.Binding{})
	if err != nil {
		return Imported{}, err
	}
	survey := ingest.SurveyUpload(content, name, m, options)
	if survey.Doubt != nil {
		return Imported{}, &core.FileError{Cause: survey.Doubt}
	}
	open := func(m ingest.Mapping) (*ingest.File, error) {
		return ingest.OpenUpload(strings.NewReader(content), name, m, options)
	}
	file, err := open(survey.Mapping)
	if err != nil {
		return Imported{}, &core.FileError{Cause: err}
	}
	sum, err := s.Import(ctx, actor, Input{name, file, survey.Mapping, open}, func(ingest.Batch) {})
	if err != nil {
		return sum, err
	}
	return sum, s.store.DropUploads(ctx, id, time.Time{})
}
