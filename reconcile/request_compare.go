package reconcile

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// A request is a [Request] with what the rules need to know of its surroundings.
type request struct {
	Request

	history *history
	result  string
	live    bool
	// idle is set where its result has done nothing yet, and harmless where repeating it does nothing more.
	idle, harmless bool
	// habitual is set where the team has said that repeats are normal.
	habitual bool
	// told is the money that a record gave outright.
	told *Money
	// reverses names the result that it refunds. mode is "live" or "test" once it has a result.
	reverses, mode string
}

// facets is a set of the things that a request may say.
type facets uint16

const (
	onOperation facets = 1 << iota
	onEvent
	onVersion
	onSubject
	onCallerHash
	onReceiverHash
	onKey
	onResult
	onMaterial
	// onFingerprint asks for material that is more than alike.
	onFingerprint
	// onLive is never compared. It files live sends apart, so that unknown ones cannot bury them.
	onLive
	// onInert is never compared either. It files apart the sends that cannot be a duplicate's.
	onInert
	// onHabit does the same for those that can be one only under their own key.
	onHabit

	onNames   = onOperation | onEvent | onVersion | onSubject
	onHashes  = onCallerHash | onReceiverHash
	agreement = onNames | onMaterial | onHashes
)

// texts are the facets that compare as plain text, in the order of their bits.
func (r *request) texts() [8]string {
	return [...]string{r.Operation, r.EventID, r.EventVersion, material.FoldSubject(r.Subject), r.CallerHash, r.ReceiverHash, r.Key, r.result}
}

func (r *request) facets() facets {
	var has facets
	for i, text := range r.texts() {
		if text != "" {
			has |= 1 << i
		}
	}
	if r.Material != "" {
		has |= onMaterial | onFingerprint
	}
	if r.live {
		has |= onLive
	}
	if r.idle || r.harmless {
		has |= onInert
	}
	if r.habitual {
		has |= onHabit
	}
	return has
}

// shared is what two requests can be compared on: a missing value contradicts nothing, and hashes
// count only where material cannot be compared.
func (f facets) shared(other facets) facets {
	if f &= other; f&onMaterial != 0 {
		return f &^ onHashes
	}
	return f
}

func (f facets) sameEvent() bool  { return f&onEvent != 0 }
func (f facets) comparable() bool { return f&(onMaterial|onHashes) != 0 }

func (ns *namespace) agree(a, b *request) bool {
	return ns.match(a, b, (a.facets() & agreement).shared(b.facets()))
}

// match compares two requests on facets that both have. It parses only bodies whose bytes differ.
func (ns *namespace) match(a, b *request, on facets) bool {
	others := b.texts()
	for i, text := range a.texts() {
		if on&(1<<i) != 0 && text != others[i] {
			return false
		}
	}
	switch {
	case on&onMaterial == 0 || a.sameBytes(&b.Request):
		return true
	case on&onFingerprint != 0:
		return ns.contentTerm(a, on) == ns.contentTerm(b, on)
	}
	return ns.profile.scope().Alike(ns.parsed(a), ns.parsed(b), clockOf(a, b))
}

// contentTerm is equal for any two requests in the namespace whose material matches.
func (ns *namespace) contentTerm(r *request, on facets) uint64 {
	body := ns.bodies.get(r.Material, r.ContentType, &ns.profile)
	if on&onFingerprint != 0 {
		sum := ns.profile.scope().Fingerprint(body.value)
		return binary.BigEndian.Uint64(sum[:])
	}
	if body.outline == 0 {
		sum := ns.profile.scope().Outline(body.value, ns.timeline.near)
		body.outline = binary.BigEndian.Uint64(sum[:])
	}
	return body.outline
}

// differences is empty, and not nil, where there are none or either side has no material.
func (ns *namespace) differences(stored, incoming *request) []Difference {
	differences := []Difference{}
	if stored.Material == "" || incoming.Material == "" || stored.sameBytes(&incoming.Request) {
		return differences
	}
	for _, d := range ns.profile.scope().Differences(ns.parsed(stored), ns.parsed(incoming), clockOf(stored, incoming)) {
		differences = append(differences, Difference{printable(d.Path), Class(d.Class), d.A.Canonical(), d.B.Canonical()})
	}
	return differences
}

func (ns *namespace) parsed(r *request) material.Value {
	return ns.bodies.get(r.Material, r.ContentType, &ns.profile).value
}

// A bodyCache keeps the bodies that were parsed last, and starts again when it is full. Keeping them all would
// take several times the memory of the records.
type bodyCache struct {
	parsed map[typedBody]*parsedBody
	bytes  int
}

// It is full once it has both so many bodies and so many bytes of them.
const cachedBodies, cachedBytes = 2 * scanLimit, 64 << 10

type typedBody struct {
	body        Body
	contentType string
}

type parsedBody struct {
	value   material.Value
	outline uint64
}

func (c *bodyCache) get(body Body, contentType string, profile *Profile) *parsedBody {
	found := c.parsed[typedBody{body, contentType}]
	if found != nil {
		return found
	}
	if c.parsed == nil || len(c.parsed) >= cachedBodies && c.bytes >= cachedBytes {
		*c = bodyCache{parsed: map[typedBody]*parsedBody{}}
	}
	found = &parsedBody{value: profile.content(body, contentType)}
	c.parsed[typedBody{body, contentType}], c.bytes = found, c.bytes+len(body)
	return found
}

// peek leaves the cache as it is, so that a report can be read by several at once.
func (c *bodyCache) peek(body Body, contentType string, profile *Profile) material.Value {
	if found := c.parsed[typedBody{body, contentType}]; found != nil {
		return found.value
	}
	return profile.content(body, contentType)
}

// A timeline is some records, and can tell whether a time was the present for one of them.
type timeline struct {
	records []*Record
	// millis is sorted, and made when first needed.
	millis []int64
}

func (t *timeline) near(reading time.Time) bool { return t.within(clockSlack, reading) }

func (t *timeline) within(slack time.Duration, reading time.Time) bool {
	if t.millis == nil {
		for _, r := range t.records {
			t.millis = append(t.millis, r.Time.UnixMilli())
			if !r.LastTime.IsZero() {
				t.millis = append(t.millis, r.LastTime.UnixMilli())
			}
			if r.Stored != nil {
				t.millis = append(t.millis, r.Stored.Time.UnixMilli())
			}
		}
		slices.Sort(t.millis)
	}
	i, _ := slices.BinarySearch(t.millis, reading.Add(-slack).UnixMilli())
	return i < len(t.millis) && t.millis[i] <= reading.Add(slack).UnixMilli()
}

func clockOf(a, b *request) material.Clock {
	return func(reading time.Time) bool { return a.history.near(reading) || b.history.near(reading) }
}

// contradict is true of two values that are both present and differ.
func contradict(a, b string) bool { return a != "" && b != "" && a != b }

func otherSubject(a, b string) bool {
	return contradict(a, b) && material.FoldSubject(a) != material.FoldSubject(b)
}

func (r *Request) contradicts(other *Request) bool {
	return contradict(r.Operation, other.Operation) || contradict(r.EventID, other.EventID) ||
		contradict(r.EventVersion, other.EventVersion) || otherSubject(r.Subject, other.Subject)
}

func (r *Request) hashesDiffer(other *Request) bool {
	return contradict(r.CallerHash, other.CallerHash) || contradict(r.ReceiverHash, other.ReceiverHash)
}

func (r *Request) sameBytes(other *Request) bool {
	return r.Material == other.Material && r.ContentType == other.ContentType
}

var (
	dottedVersion = regexp.MustCompile(`^[vV]?\d+(\.\d+)*$`)
	// In seconds since 1970, what follows the dot is a fraction.
	unixSeconds = regexp.MustCompile(`^\d{10}\.\d+$`)
)

// compareVersions orders two versions of an event, if both are numbers or both are times. Dots part
// whole numbers, so 1.10 follows 1.9.
func compareVersions(a, b string) (order int, known bool) {
	timeA, errA := time.Parse(time.RFC3339, a)
	timeB, errB := time.Parse(time.RFC3339, b)
	switch {
	case errA == nil && errB == nil:
		return timeA.Compare(timeB), true
	case unixSeconds.MatchString(a) && unixSeconds.MatchString(b):
		return cmp.Compare(strings.TrimRight(a, "0"), strings.TrimRight(b, "0")), true
	case dottedVersion.MatchString(a) && dottedVersion.MatchString(b):
		return slices.CompareFunc(versionParts(a), versionParts(b), (*big.Int).Cmp), true
	}
	return 0, false
}

// versionParts drops the zeros at the end, since 2.0 is 2.
func versionParts(version string) (parts []*big.Int) {
	for digits := range strings.SplitSeq(strings.TrimLeft(version, "vV"), ".") {
		part, _ := new(big.Int).SetString(digits, 10)
		parts = append(parts, part)
	}
	for len(parts) > 0 && parts[len(parts)-1].Sign() == 0 {
		parts = parts[:len(parts)-1]
	}
	return parts
}
