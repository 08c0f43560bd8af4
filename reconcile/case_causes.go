package reconcile

import (
	"maps"
	"slices"
)

// Cause is why a case came about.
//
// To add one, give it a constant, a row of causeFacts, a rule in the table of its kind, and a ledger in
// ledgertest/testdata/scenarios that raises it with its usual advice.
// "go test ./cmd/dashboard -run EveryCause" fails until the row and the rule are there.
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
	// Kind, Usually and Shown describe it in the reference: its kind of case, the usual advice, and what the
	// records show. A conflict's cause also explains a swallowed request, and a duplicate's a possible one.
	Kind    Kind
	Usually Recommendation
	Shown   string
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
	CauseOtherOperation: {
		Title: "Key used for another operation", AnotherRequest: true,
		Kind: KindConflict, Usually: RecommendReissue, Shown: "The key stood for another operation.",
	},
	CauseKeyReused: {
		Title: "Key reused for another event", AnotherRequest: true,
		Kind: KindConflict, Usually: RecommendReissue, Shown: "The key stood for another event.",
	},
	CauseVersionChanged: {
		Title: "New version under the old key",
		Kind:  KindConflict, Usually: RecommendReissue, Shown: "The key stood for another version of the event.",
	},
	CauseOriginalFailed: {
		Title: "Key held by a failed request",
		Kind:  KindConflict, Usually: RecommendReissue, Shown: "The key's first request was turned down.",
	},
	CauseOriginalUndone: {
		Title: "Key held by an undone request",
		Kind:  KindConflict, Usually: RecommendReview,
		Shown: "The key's result has been refunded, cancelled or the like.",
	},
	CauseUnexplained: {
		Title: "Content not reported",
		Kind:  KindConflict, Usually: RecommendReview, Shown: "The content of one of the two requests is missing.",
	},
	CauseSerialization: {
		Title: "Same content, written differently",
		Kind:  KindConflict, Usually: RecommendPreserve,
		Shown: "The two differ only in their bytes, or behind a mask.",
	},
	CauseRepeatRefused: {
		Title: "The receiver refuses repeats",
		Kind:  KindConflict, Usually: RecommendPreserve, Shown: "The two are equal byte for byte.",
	},
	CauseAskedAgain: {
		Title: "Asked for again under a used key",
		Kind:  KindConflict, Usually: RecommendReview,
		Shown: "The same request came anew, on a route with replays: review.",
	},
	CauseVolatileField: {
		Title: "A field that changes on every try", Content: ClassVolatile,
		Kind: KindConflict, Usually: RecommendPreserve, Shown: "The two have only volatile differences.",
	},
	CauseRepresentation: {
		Title: "Same values in another form", Content: ClassCosmetic,
		Kind: KindConflict, Usually: RecommendPreserve,
		Shown: "The two have cosmetic differences, and no material one.",
	},
	CauseConcurrentMutation: {
		Title: "Two versions sent at once", Content: ClassMaterial,
		Kind: KindConflict, Usually: RecommendReview,
		Shown: "Other content came under the key within 2 s of the original.",
	},
	CauseContentChanged: {
		Title: "Content changed between tries", Content: ClassMaterial,
		Kind: KindConflict, Usually: RecommendReview, Shown: "Other content came under the key later.",
	},
	CauseNoKey: {
		Title: "Sent without a key", SharesNoKey: true, fails: keyCoverage | businessIdentity,
		Kind: KindDuplicate, Usually: RecommendCompensate, Shown: "A try had no key, or the receiver takes none.",
	},
	CauseKeyPerAttempt: {
		Title: "A new key on each try", SharesNoKey: true, fails: businessIdentity,
		Kind: KindDuplicate, Usually: RecommendCompensate, Shown: "One request was sent under several keys.",
	},
	CauseKeysUnreported: {
		Title: "Sent again, under keys that were not reported", SharesNoKey: true,
		Kind: KindDuplicate, Usually: RecommendCompensate,
		Shown: "The results are known only from reports that name no key.",
	},
	CauseKeyExpired: {
		Title: "Retried after the key expired", fails: retentionMargin,
		Kind: KindDuplicate, Usually: RecommendCompensate,
		Shown: "One key has two results, further apart than its retention.",
	},
	CauseRace: {
		Title: "Two tries at the same moment", IgnoresKeys: true,
		Kind: KindDuplicate, Usually: RecommendCompensate, Shown: "One key has two results within 2 s.",
	},
	CauseKeyIgnored: {
		Title: "The receiver ignored the key", IgnoresKeys: true,
		Kind: KindDuplicate, Usually: RecommendCompensate,
		Shown: "One key has two results, and neither expiry nor a race explains it.",
	},
	CauseRepeatedEffect: {
		Title: "A later step ran again",
		Kind:  KindDuplicate, Usually: RecommendCompensate, Shown: "One result has two effects of one stage.",
	},
	CauseNeverArrived: {
		Title: "Never arrived",
		Kind:  KindUnconfirmed, Usually: RecommendRetry,
		Shown: "A look-up found nothing, and the key holds no stored error.",
	},
	CauseLedgersDisagree: {
		Title: "The two sides disagree",
		Kind:  KindUnconfirmed, Usually: RecommendVerify,
		Shown: "The caller saw a success, and the receiver denies it.",
	},
	CauseLostResponse: {
		Title: "The answer was lost",
		Kind:  KindUnconfirmed, Usually: RecommendPreserve,
		Shown: "The receiver has the request, and the caller never heard.",
	},
	CauseEmptyReplay: {
		Title: "An answer without a result",
		Kind:  KindUnconfirmed, Usually: RecommendVerify,
		Shown: "The caller was told of a repeat, but not of its result.",
	},
	CauseAmbiguousResult: {
		Title: "Unclear which version went through",
		Kind:  KindUnconfirmed, Usually: RecommendVerify,
		Shown: "The key's result may belong to another version, which got no answer.",
	},
	CauseCachedFailure: {
		Title: "An old failure is being replayed",
		Kind:  KindUnconfirmed, Usually: RecommendVerify,
		Shown: "The receiver gives a stored failure back. If that was a definite one, the advice is reissue.",
	},
	CauseStuckInFlight: {
		Title: "Stuck in progress",
		Kind:  KindUnconfirmed, Usually: RecommendVerify,
		Shown: "The last answer was that the request is still running.",
	},
	CauseNoResponse: {
		Title: "No answer came",
		Kind:  KindUnconfirmed, Usually: RecommendRetry,
		Shown: "No definite answer came. Where a retry is not sure to be safe, the advice is verify.",
	},
	CauseGaveUp: {
		Title: "The sender gave up",
		Kind:  KindUnconfirmed, Usually: RecommendReview, Shown: "The caller stopped at a 429.",
	},
	CauseMissingEffect: {
		Title: "Expected step never followed",
		Kind:  KindUnconfirmed, Usually: RecommendReview, Shown: "A result lacks a step that its route expects.",
	},
	CauseSharedKey: {
		Title: "Several requests share the key", AnotherRequest: true,
		Kind: KindUnconfirmed, Usually: RecommendVerify,
		Shown: "Different requests used one key, and nothing shows that this one went through.",
	},
}

// Facts are zero for a cause that this release does not know.
func (c Cause) Facts() CauseFacts { return causeFacts[c] }

// Causes lists, in alphabetical order, those whose facts fit.
func Causes(fit func(CauseFacts) bool) []Cause {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(causeFacts)), func(c Cause) bool { return !fit(c.Facts()) })
}

func (m measures) causes() []Cause { return Causes(func(f CauseFacts) bool { return f.fails&m != 0 }) }
