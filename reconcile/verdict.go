package reconcile

// Kind is the sort of harm that a case is about.
type Kind string

// The kinds of case, worst first.
const (
	KindDuplicate         Kind = "duplicate"
	KindSwallowed         Kind = "swallowed"
	KindConflict          Kind = "conflict"
	KindPossibleDuplicate Kind = "possible_duplicate"
	KindUnconfirmed       Kind = "unconfirmed"
)

// Cause is why a case came about.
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

// Recommendation is what the evidence says to do next.
type Recommendation string

// The recommendations. Verify and review ask for a person's look; the others name an action.
const (
	RecommendPreserve   Recommendation = "preserve"
	RecommendReissue    Recommendation = "reissue"
	RecommendRetry      Recommendation = "retry"
	RecommendCompensate Recommendation = "compensate"
	RecommendCancel     Recommendation = "cancel"
	RecommendVerify     Recommendation = "verify"
	RecommendReview     Recommendation = "review"
)
