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
// But a case that somebody has worked on keeps its records as they were read. With others it would be a new case,
// which could be decided a second time.

// An Opener opens one input afresh.
type Opener func(ingest.Mapping) (*ingest.File, error)

// A Replacer voids the earlier readings of one input. One that is nil has nothing to do.
type Replacer struct {
	service   *Service
	rereading *ingest.Rereading
	// source has the input now, and earlier had the other mappings.
	source  int32
	earlier []int32
	// of names the lines, for the list of imports.
	of string
}

func (s *Service) replacer(source int32, of string, now store.PastReading, past []store.PastReading,
	open func(store.PastReading) (*ingest.File, error),
) *Replacer {
	r := &Replacer{service: s, source: source, of: of}
	var earlier []*ingest.File
	for _, p := range past {
		// Another sheet has other lines. A mapping that cannot open the input never stored any of it.
		if p.Mapping.Sheet != now.Mapping.Sheet {
			continue
		}
		if file, err := open(p); err == nil {
			earlier, r.earlier = append(earlier, file), append(r.earlier, p.Source)
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	present, err := open(now)
	if err != nil {
		return nil
	}
	r.rereading = ingest.NewRereading(present, earlier)
	return r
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
	open := func(by store.PastReading) (*ingest.File, error) {
		o := o
		o.Binding = by.Binding
		contentType, encoding := o.Header.Get("Content-Type"), o.Header.Get("Content-Encoding")
		return by.Mapping.OpenRequest(bytes.NewReader(body), contentType, encoding, o)
	}
	return s.replacer(from.ID, from.name, store.PastReading{Mapping: from.Mapping, Binding: o.Binding}, past, open)
}

func (r *Replacer) Stop() {
	if r != nil {
		r.rereading.Stop()
	}
}

// Around has add store the input's next records, less those whose earlier reading stays, and then voids what
// they replace. It gives the number of those. By is the import that the input has filled so far, or zero.
func (r *Replacer) Around(ctx context.Context, records []reconcile.Record, by int64, add func([]reconcile.Record) error,
) (int, error) {
	if r == nil {
		return 0, add(records)
	}
	asRead := r.rereading.Replaced(records)
	pairs, err := r.asStored(ctx, asRead)
	if err != nil {
		return 0, err
	}
	replaced := store.Replaced{Pairs: pairs, Sources: r.earlier, By: by}
	workedOn, err := r.service.store.StoredAmong(ctx, replaced)
	if err != nil {
		return 0, err
	}
	replaced.Pairs = nil
	unwanted := map[reconcile.Digest]bool{}
	for i, pair := range pairs {
		if stays, stored := workedOn[pair.Old.Digest]; stays {
			unwanted[asRead[i].New.Digest] = true
		} else if stored {
			replaced.Pairs = append(replaced.Pairs, pair)
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(records), func(r reconcile.Record) bool { return unwanted[r.Digest] })
	if len(wanted) > 0 {
		err = add(wanted)
	}
	if err != nil || len(replaced.Pairs) == 0 {
		return 0, err
	}
	return r.void(ctx, replaced)
}

// asStored gives the records the digests that they would be stored under.
func (r *Replacer) asStored(ctx context.Context, asRead []ingest.Replacement) ([]ingest.Replacement, error) {
	if len(asRead) == 0 {
		return nil, nil
	}
	current, err := r.service.core.Configured(ctx)
	if err != nil {
		return nil, err
	}
	var records []reconcile.Record
	for _, pair := range asRead {
		records = append(records, pair.Old, pair.New)
	}
	_, err = r.service.redactor.AsStored(ctx, current, records)
	var pairs []ingest.Replacement
	for pair := range slices.Chunk(records, 2) {
		pairs = append(pairs, ingest.Replacement{Old: pair[0], New: pair[1]})
	}
	return pairs, err
}

func (r *Replacer) void(ctx context.Context, replaced store.Replaced) (count int, err error) {
	s := r.service
	holder := setup.Submission{
		Kind: store.KindImport, SubmittedBy: "Samekey", SubmittedAt: s.core.Now(),
		Name: "Lines of " + r.of + ", as they were read before they came again under another mapping",
	}
	err = s.store.Atomically(ctx, func(tx *store.Tx) error {
		units, err := tx.VoidReplaced(ctx, replaced, r.source, holder)
		if count = len(units); err != nil {
			return err
		}
		return tx.AddPending(ctx, store.LaneRejudge, units...)
	})
	return count, err
}
