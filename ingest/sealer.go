package ingest

import (
	"sync"

	"github.com/samekey/samekey/reconcile"
)

// A sealer gives one batch its digests on another core, while the next is being read. Hashing a
// record's canonical form is a third of the work of reading it.
type sealer struct {
	batch   Batch
	working sync.WaitGroup
	// failure is a panic on the other core, where nobody could recover from it.
	failure any
}

// exchange starts on a batch, and returns the one before it once that is sealed.
func (s *sealer) exchange(next Batch) (sealed Batch) {
	if s.working.Wait(); s.failure != nil {
		panic(s.failure)
	}
	sealed, s.batch = s.batch, next
	s.working.Go(func() {
		defer func() { s.failure = recover() }()
		var digests digester
		var r flat
		for i := range next.Records {
			if next.Records[i].Digest == (reconcile.Digest{}) {
				r = flatten(&next.Records[i])
				next.Records[i].Digest = digests.of(&r)
			}
		}
	})
	return sealed
}
