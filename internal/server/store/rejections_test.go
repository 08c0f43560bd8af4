package store

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/setup"
)

func TestEachSourceKeepsItsNewestRejections(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	reject := func(source int32, most int, messages ...string) (kept []string) {
		var rejected []ingest.Rejection
		for _, message := range messages {
			rejected = append(rejected, ingest.Rejection{Message: message})
		}
		ok(t, s.AddRejections(ctx, source, rejected, most))
		for _, rejection := range must(s.Rejections(ctx, "", math.MaxInt64, 100)) {
			kept = append(kept, rejection.Message)
		}
		return kept
	}
	reject(SourceOperator, 3, "other")
	prints(t, "below the cap", reject(SourceImport, 3, "a", "b"), "[b a other]")
	prints(t, "over it", reject(SourceImport, 3, "c", "d"), "[d c b other]")
	prints(t, "without one", reject(SourceImport, AllRejections, "e"), "[e d c b other]")
	prints(t, "too many at once", reject(SourceImport, 2, "f", "g", "h"), "[g f other]")
	counts := must(s.CountRejections(ctx))
	ofImport := counts[slices.IndexFunc(counts, func(r setup.Rejected) bool { return r.SourceID == SourceImport })]
	prints(t, "kept and not", []int64{ofImport.Kept, ofImport.NotKept}, "[2 6]")
	ok(t, s.DropRejections(ctx, time.Now().Add(time.Hour)))
	prints(t, "once their time is up", len(must(s.CountRejections(ctx))), "0")
}

func TestASourcesNotesAddUpAndItsStalestGo(t *testing.T) {
	t.Parallel()
	s, ctx := newStore(t), t.Context()
	for minute, note := range []setup.SourceNote{
		{Status: 400, Reason: "of another kind", Times: 1},
		{Status: 401, Reason: "recurring", Times: 2},
		{Status: 401, Reason: "stale", Times: 1},
		{Status: 401, Reason: "recurring", Times: 3},
		{Status: 401, Reason: "new", Times: 1},
	} {
		note.SourceID, note.LastAt = SourceImport, noon.Add(time.Duration(minute)*time.Minute)
		ok(t, s.AddSourceNote(ctx, note, 2))
	}
	var kept []string
	for _, note := range must(s.SourceNotes(ctx)) {
		kept = append(kept, fmt.Sprint(note.Times, " ", note.Reason))
	}
	prints(t, "notes", kept, "[1 new 5 recurring 1 of another kind]")
}
