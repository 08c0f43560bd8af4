package reconcile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// arrange reads each record by its profile, drops repeats and sorts by namespace, key and time.
// Everything after it may rely on that order, which is how the order of arrival comes to mean nothing.
func arrange(records []Record, config Config) []*Record {
	arranged := make([]*Record, len(records))
	profiles := map[string]*Profile{}
	for i := range records {
		receiver := records[i].Receiver
		if profiles[receiver] == nil {
			profiles[receiver] = new(config.Profile(receiver))
		}
		arranged[i] = profiles[receiver].read(withDigest(&records[i]))
	}
	slices.SortFunc(arranged, func(a, b *Record) int {
		if order := byNamespace(a, b); order != 0 {
			return order
		}
		if order := byKey(a, b); order != 0 {
			return order
		}
		if order := byTime(a, b); order != 0 {
			return order
		}
		// Two sources may spell one record's content differently, and only the first is kept.
		return cmp.Compare(a.Material, b.Material)
	})
	for ofOneKey := range runs(arranged, func(a, b *Record) int { return cmp.Or(byKey(a, b), byNamespace(a, b)) }) {
		nameCalls(ofOneKey)
	}
	return slices.CompactFunc(arranged, func(a, b *Record) bool { return a.Digest == b.Digest })
}

// withDigest names a record that was made in code. One that was read or stored has its digest.
func withDigest(r *Record) *Record {
	if r.Digest != (Digest{}) {
		return r
	}
	text, _ := json.Marshal(r) // it fails only on a year past 9999
	digested := *r
	digested.Digest = sha256.Sum256(text)
	return &digested
}

func byNamespace(a, b *Record) int {
	if a.Receiver != b.Receiver {
		return strings.Compare(a.Receiver, b.Receiver)
	}
	return strings.Compare(a.Account, b.Account)
}

// byKey puts states and effects first, by result, since they belong to no key.
func byKey(a, b *Record) int {
	switch aboutA, aboutB := a.aboutResult(), b.aboutResult(); {
	case aboutA && aboutB:
		return strings.Compare(a.ResultID, b.ResultID)
	case aboutA:
		return -1
	case aboutB:
		return 1
	}
	return strings.Compare(a.Key, b.Key)
}

func byTime(a, b *Record) int {
	if order := a.At().Compare(b.At()); order != 0 {
		return order
	}
	return compareDigests(a.Digest, b.Digest)
}

func compareDigests(a, b Digest) int { return bytes.Compare(a[:], b[:]) }

// runs yields each stretch of neighbours that compare equal.
func runs[T any](sorted []T, compare func(a, b T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 1; start < len(sorted); end++ {
			if end < len(sorted) && compare(sorted[start], sorted[end]) == 0 {
				continue
			}
			if !yield(sorted[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// keylessGroups divides the records that have no key: by result, else by request, else singly.
// A request id leads to a result where another record gives both. A verification can give a
// record's digest as the request id, where that record has none.
func keylessGroups(records []*Record) [][]*Record {
	lookedUp := map[string]bool{}
	for _, r := range records {
		if r.Type == TypeVerification {
			lookedUp[r.RequestID] = true
		}
	}
	requestOf := func(r *Record) string {
		if r.RequestID == "" && len(lookedUp) > 0 && lookedUp[r.Digest.String()] {
			return r.Digest.String()
		}
		return r.RequestID
	}
	resultOf := map[string]string{}
	for _, r := range records {
		if request := requestOf(r); request != "" && resultOf[request] == "" {
			resultOf[request] = r.madeResult()
		}
	}
	type standIn struct{ result, request string }
	var groups [][]*Record
	position := map[standIn]int{}
	for _, r := range records {
		name := standIn{result: cmp.Or(r.madeResult(), resultOf[requestOf(r)])}
		if name.result == "" {
			name.request = requestOf(r)
		}
		if i, known := position[name]; known && name != (standIn{}) {
			groups[i] = append(groups[i], r)
		} else {
			position[name], groups = len(groups), append(groups, []*Record{r})
		}
	}
	return groups
}

// madeResult is empty where the result was there before, since many requests may then name it.
func (r *Record) madeResult() string {
	if r.Overwrites() || r.addressesItsResult() {
		return ""
	}
	return r.ResultID
}
