package ingest

import (
	"crypto/sha256"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/reconcile"
)

// canonicalForm is RFC 8785 with every digit of an integer kept.
var canonicalForm = []jsontext.Options{jsontext.CanonicalizeRawFloats(true), jsontext.ReorderRawObjects(true)}

// A digester hashes the canonical JSON of one record after another.
type digester struct {
	scratch []byte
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
		canonical, err := jsontext.AppendFormat(d.canonical[:0], body, canonicalForm...)
		d.body, d.canonical, d.isJSON = body, canonical, err == nil
	}
	return append(dst, d.canonical...), d.isJSON
}
