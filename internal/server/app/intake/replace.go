package intake

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// A line that comes again under another mapping gives another record, and would count twice. So its input is
// also read by the earlier mappings, and what they once made of it is voided, after the new record is stored.

// An Opener opens one input afresh.
type Opener func(ingest.Mapping) (*ingest.File, error)

// A Replacer voids the earlier readings of one input. One that is nil has nothing to do.
type Replacer struct {
	service   *Service
	rereading *ingest.Rereading
	source    int32
	// of names the lines, for the list of imports.
	of string
}

func (s *Service) replacer(source int32, of string, open Opener, m ingest.Mapping, past []store.PastReading) *Replacer {
	var earlier []*ingest.File
	for _, p := range past {
		// Another sheet has other lines. A mapping that cannot open the input never stored any of it.
		if p.Mapping.Sheet != m.Sheet {
			continue
		}
		if file, err := open(p.Mapping); err == nil {
			earlier = append(earlier, file)
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	present, err := open(m)
	if err != nil {
		return nil
	}
	return &Replacer{s, ingest.NewRereading(present, earlier), source, of}
}

// RequestReplacer is nil for a request whose records are all newer than the source's mapping, as nearly every one is.
func (s *Service) RequestReplacer(from Sender, body []byte, o ingest.Options, records []reconcile.Record) *Replacer {
	// A record may be dated up to a day ahead.
	const slack = 24 * time.Hour
	var past []store.PastReading
	for _, p := range from.past {
		if slices.ContainsFunc(records, func(r reconcile.Record) bool { return r.Time.Before(p.Until.Add(slack)) }) {
			past = append(past, p)
		}
	}
	open := func(m ingest.Mapping) (*ingest.File, error) {
		return m.OpenRequest(bytes.NewReader(body), o.Header.Get("Content-Type"), o.Header.Get("Content-Encoding"), o)
	}
	return s.replacer(from.ID, from.name, open, from.Mapping, past)
}

func (r *Replacer) Stop() {
	if r != nil {
		r.rereading.Stop()
	}
}

// Around has add store the input's next records, and then voids what they replace, of which it gives the number.
// Add returns the import that they went to, or zero.
func (r *Replacer) Around(ctx context.Context, records []reconcile.Record, add func() (int64, error)) (int, error) {
	if r == nil {
		_, err := add()
		return 0, err
	}
	digests := make([]reconcile.Digest, len(records))
	for i := range records {
		digests[i] = records[i].Digest
	}
	by, err := add()
	if err != nil {
		return 0, err
	}
	return r.void(ctx, store.Replaced{Records: r.rereading.Replaced(digests), Source: r.source, By: by})
}

func (r *Replacer) void(ctx context.Context, replaced store.Replaced) (count int, err error) {
	if len(replaced.Records) == 0 {
		return 0, nil
	}
	s := r.service
	current, err := s.core.Configured(ctx)
	if err != nil {
		return 0, err
	}
	if _, err := s.redactor.AsStored(ctx, current, replaced.Records); err != nil {
		return 0, err
	}
	if found, err := s.store.AnyStored(ctx, replaced); err != nil || !found {
		return 0, err
	}
	holder := setup.Submission{
		Kind: store.KindImport, SubmittedBy: "Samekey", SubmittedAt: s.core.Now(),
		Name: "Lines of " + r.of + ", as they were read before they came again under another mapping",
	}
	err = s.store.Atomically(ctx, func(tx *store.Tx) error {
		units, err := tx.VoidReplaced(ctx, replaced, holder)
		if count = len(units); err != nil {
			return err
		}
		return tx.AddPending(ctx, store.LaneRejudge, units...)
	})
	return count, err
}
