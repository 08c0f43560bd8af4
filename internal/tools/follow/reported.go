package follow

import (
	"bytes"
	"crypto/sha256"
)

// maxRemembered keeps each of two generations to some 40 MB. Rows past it are sent at every sweep.
const maxRemembered = 1 << 20

type rowDigest [16]byte

// reportedRows spares the dashboard the rows that a sweep finds as they were. It would count their
// records once, but would list a row that cannot be read each time.
type reportedRows struct {
	// recent are those that were read since the last sweep ended, and older those of the turn before.
	recent, older map[rowDigest]struct{}
}

func digestOf(row []byte) rowDigest {
	sum := sha256.Sum256(row)
	return rowDigest(sum[:len(rowDigest{})])
}

// without returns the rows that have not been reported.
func (r *reportedRows) without(rows []byte) (others []byte) {
	for row := range bytes.Lines(rows) {
		digest := digestOf(row)
		_, recent := r.recent[digest]
		if _, older := r.older[digest]; !recent && !older {
			others = append(others, row...)
		}
	}
	return others
}

func (r *reportedRows) add(rows []byte) {
	if r.recent == nil {
		r.recent = map[rowDigest]struct{}{}
	}
	for row := range bytes.Lines(rows) {
		if len(r.recent) < maxRemembered {
			r.recent[digestOf(row)] = struct{}{}
		}
	}
}

// turn forgets the rows that the last sweep did not read.
func (r *reportedRows) turn() { r.recent, r.older = nil, r.recent }
