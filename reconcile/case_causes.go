package reconcile

import (
	"maps"
	"slices"
)

// Cause is why a case came about.
//
// To add one, give it a constant, a row of causeFacts, a rule in the table of its kind, and a ledger that raises it
// in ledgertest/testdata/scenarios. "go test ./cmd/dashboard -run EveryCause" fails until the row and the rule are there.
type Cause string

// The causes of conflicts and swallowed requests.
const (
	CauseOtherOperation     Cause = "other_operation"
	CauseKeyReused          Cause = "key_reused"
	CauseVersionChanged     Cause = "version_changed"
	CauseOriginalFailed     Cause = "original_failed"
	CauseOriginalUndone     Cause = "original_undone"
	CauseUnexplained        Cause = "unexplained"
	CauseSerialization      Cause = "serialization"
	CauseRepeatRefused      Cause = "repeat_refused"
	CauseAskedAgain         Cause = "asked_again"
	CauseVolatileField      Cause = "volatile_field"
	CauseRepresentation     Cause = "representation"
	CauseConcurrentMutation Cause = "concurrent_mutation"
	CauseContentChanged     Cause = "content_changed"
)

// The causes of duplicates and possible duplicates.
const (
	CauseNoKey          Cause = "no_key"
	CauseKeyPerAttempt  Cause = "key_per_attempt"
	CauseKeysUnreported Cause = "keys_unreported"
	CauseKeyExpired     Cause = "key_expired"
	CauseRace           Cause = "race"
	CauseKeyIgnored     Cause = "key_ignored"
	CauseRepeatedEffect Cause = "repeated_effect"
)

// The causes of unconfirmed requests.
const (
	CauseNeverArrived    Cause = "never_arrived"
	CauseLedgersDisagree Cause = "ledgers_disagree"
	CauseLostResponse    Cause = "lost_response"
	CauseEmptyReplay     Cause = "empty_replay"
	CauseAmbiguousResult Cause = "ambiguous_result"
	CauseCachedFailure   Cause = "cached_failure"
	CauseStuckInFlight   Cause = "stuck_in_flight"
	CauseNoResponse      Cause = "no_response"
	CauseGaveUp          Cause = "gave_up"
	CauseMissingEffect   Cause = "missing_effect"
	CauseSharedKey       Cause = "shared_key"
)

// CauseFacts are what the rest of Samekey may know of a cause. When each applies is in the table of its kind.
type CauseFacts struct {
	// Title says in a few words why a case came about.
	Title string
	// Content is the class of difference behind a cause that is about content.
	Content Class
	// SharesNoKey is set where no key joins the sends, so that the repeat may be the route's habit.
	SharesNoKey bool
	// IgnoresKeys is set where the receiver did the work again under a key that it should have known.
	// A race looks just as an ignored key would, if the tries came close together.
	IgnoresKeys bool
	// AnotherRequest is set where the records show that the original is not the incoming request.
	AnotherRequest bool

	// fails has the scorecard's measures that such cases count against.
	fails measures
}

type measures uint8

const (
	keyCoverage measures = 1 << iota
	businessIdentity
	retentionMargin
)

var causeFacts = map[Cause]CauseFacts{
	CauseOtherOperation:     {Title: "Key used for another operation", AnotherRequest: true},
	CauseKeyReused:          {Title: "Key reused for another event", AnotherRequest: true},
	CauseVersionChanged:     {Title: "New version under the old key"},
	CauseOriginalFailed:     {Title: "Key held by a failed request"},
	CauseOriginalUndone:     {Title: "Key held by an undone request"},
	CauseUnexplained:        {Title: "Content not reported"},
	CauseSerialization:      {Title: "Same content, written differently"},
	CauseRepeatRefused:      {Title: "The receiver refuses repeats"},
	CauseAskedAgain:         {Title: "Asked for again under a used key"},
	CauseVolatileField:      {Title: "A field that changes on every try", Content: ClassVolatile},
	CauseRepresentation:     {Title: "Same values in another form", Content: ClassCosmetic},
	CauseConcurrentMutation: {Title: "Two versions sent at once", Content: ClassMaterial},
	CauseContentChanged:     {Title: "Content changed between tries", Content: ClassMaterial},
	CauseNoKey:              {Title: "Sent without a key", SharesNoKey: true, fails: keyCoverage | businessIdentity},
	CauseKeyPerAttempt:      {Title: "A new key on each try", SharesNoKey: true, fails: businessIdentity},
	CauseKeysUnreported:     {Title: "Sent again, under keys that were not reported", SharesNoKey: true},
	CauseKeyExpired:         {Title: "Retried after the key expired", fails: retentionMargin},
	CauseRace:               {Title: "Two tries at the same moment", IgnoresKeys: true},
	CauseKeyIgnored:         {Title: "The receiver ignored the key", IgnoresKeys: true},
	CauseRepeatedEffect:     {Title: "A later step ran again"},
	CauseNeverArrived:       {Title: "Never arrived"},
	CauseLedgersDisagree:    {Title: "The two sides disagree"},
	CauseLostResponse:       {Title: "The answer was lost"},
	CauseEmptyReplay:        {Title: "An answer without a result"},
	CauseAmbiguousResult:    {Title: "Unclear which version went through"},
	CauseCachedFailure:      {Title: "An old failure is being replayed"},
	CauseStuckInFlight:      {Title: "Stuck in progress"},
	CauseNoResponse:         {Title: "No answer came"},
	CauseGaveUp:             {Title: "The sender gave up"},
	CauseMissingEffect:      {Title: "Expected step never followed"},
	CauseSharedKey:          {Title: "Several requests share the key", AnotherRequest: true},
}

// Facts are zero for a cause that this release does not know.
func (c Cause) Facts() CauseFacts { return causeFacts[c] }

// Causes lists, in alphabetical order, those whose facts fit.
func Causes(fit func(CauseFacts) bool) []Cause {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(causeFacts)), func(c Cause) bool { return !fit(c.Facts()) })
}

func (m measures) causes() []Cause { return Causes(func(f CauseFacts) bool { return f.fails&m != 0 }) }
