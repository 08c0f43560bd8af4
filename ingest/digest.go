package ingest

import (
	"crypto/sha256"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/reconcile"
)

// canonicalForm is RFC 8785 with every digit of an integer kept.
var canonicalForm = []jsontext.Options{jsontext.CanonicalizeRawFloats(true), jsontext.ReorderRawObjects(true)}

// A digester hashes the canonical JSON of one record after another.
type digester struct {
	scratch []byte
	plain   plainWriter
	// The last body is remembered with its canonical form, since both sides and every retry repeat it.
	body      reconcile.Body
	canonical []byte
	isJSON    bool
}

func (d *digester) of(r *flat) reconcile.Digest {
	d.scratch = r.appendJSON(d.scratch[:0], d.appendBody)
	return sha256.Sum256(d.scratch)
}

func (d *digester) appendBody(dst []byte, body reconcile.Body) ([]byte, bool) {
	if body != d.body {
		d.body = body
		if d.canonical, d.isJSON = d.plain.appendCanonical(d.canonical[:0], string(body)); !d.isJSON {
			canonical, err := jsontext.AppendFormat(d.canonical[:0], body, canonicalForm...)
			d.canonical, d.isJSON = canonical, err == nil
		}
	}
	return append(dst, d.canonical...), d.isJSON
}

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
