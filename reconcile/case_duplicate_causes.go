package reconcile

import "slices"

// duplicateCauses explains a duplicate or a possible duplicate.
var duplicateCauses = []rule[twins]{
	{
		when:   func(t twins) bool { return t.takesNoKey },
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseNoKey,
			headline: "A request $tookEffect because nothing at $receiver stops a repeat.",
			summary:  "There is no idempotency key at $receiver, so it carries out every try.",
			repair:   "Note each send before making it, and never repeat one whose outcome is unknown: look for it at $receiver first.",
		},
	},
	{
		when:   func(t twins) bool { return t.keyless },
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseNoKey,
			headline: "A request $tookEffect because it was sent without a key.",
			summary:  "At least one try carried no idempotency key, so $receiver could not tell that it was a repeat.",
			repair:   "Send a key with every attempt, including those made by a queue, a proxy or an SDK's own retries.",
		},
	},
	{
		when:   func(t twins) bool { return t.keysUntold },
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseKeysUnreported,
			headline: "A request $tookEffect, and the records do not show under which keys.",
			summary:  "What $receiver reports of it names no key, so the tries had different keys or none.",
			repair:   "Make the key once for each business event, and use it for every retry. Report the caller's own attempts to see which key each had.",
		},
	},
	{
		when:   func(t twins) bool { return t.keysDiffer },
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseKeyPerAttempt,
			headline: "A request $tookEffect because it was sent again under a new key.",
			summary:  "The tries carried different keys, so to $receiver each was a new request.",
			repair:   "Make the key once for each business event, store it before the first attempt, and use it for every retry, even after a restart.",
		},
	},
	{
		when:   func(t twins) bool { return t.gap > t.retention },
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseKeyExpired,
			headline: "A request $tookEffect because it was repeated after its key had expired.",
			summary:  "The repeat came $gap after the first, and $receiver remembers a key for $retention.",
			repair:   "Stop automatic retries and replays before $retention is up. After that, look for the result before sending again.",
		},
	},
	{
		when:   func(t twins) bool { return t.gap <= window },
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseRace,
			headline: "A request $tookEffect because tries arrived at the same moment.",
			summary:  "The tries had the same key, but $receiver started on the second before it had noted the first.",
			repair:   "The receiver must claim the key atomically, with a unique index, before it does the work. Until it does, let only one worker send each key at a time.",
		},
	},
	{
		when:   otherwise[twins],
		advise: adviseOnTwins,
		wording: wording{
			cause:    CauseKeyIgnored,
			headline: "A request $tookEffect although it kept the same key.",
			summary:  "The repeat came $gap after the first with the same key, and $receiver treated it as new.",
			repair:   "Check that the key reaches the receiver in the header or field that it reads, that this operation supports keys, and that they are really kept for $retention.",
		},
	},
}

func adviseOnTwins(f *finding) advice {
	switch {
	case f.putRight:
		return advice{RecommendPreserve, "Nothing more has to be undone or returned."}
	case f.ns.isRefund(f.sends[0]):
		return advice{RecommendReview, "A refund cannot be reversed. If the customer was due only one of these, ask them for the rest back."}
	case f.doubt != "":
		return advice{RecommendVerify, string(f.doubt)}
	case f.intent != unmeant:
		return advice{RecommendReview, "The repeat may be meant, as an instalment or a share of a bill is. Ask the sender before reversing anything."}
	case f.kind == KindDuplicate && f.partlyReturned():
		return advice{RecommendCompensate, "A part has gone back already. Keep one result and return only the rest, so that one payment's worth is left."}
	case f.kind == KindDuplicate:
		return advice{RecommendCompensate, "Keep one result and reverse the rest. Where that cannot be done, tell the customer."}
	case f.someFateIsUnknown():
		return advice{RecommendVerify, "Look up the unanswered try at $receiver. If it went through as well, one result has to be reversed."}
	}
	return advice{RecommendReview, "Compare the results at $receiver. Reverse one if they are the same request, and keep them if they are not."}
}

func (f *finding) partlyReturned() bool {
	return slices.ContainsFunc(f.results, func(s Send) bool { return s.Returned.Positive() })
}

func (f *finding) someFateIsUnknown() bool {
	return slices.ContainsFunc(f.sends, func(s *send) bool { return s.fate == FateUnknown })
}

// whatWouldSettleIt ends the summary of a possible duplicate.
func (f *finding) whatWouldSettleIt() string {
	switch {
	case f.someFateIsUnknown():
		return "No record shows whether every try went through; a look-up at $receiver would settle it."
	case slices.ContainsFunc(f.sends, (*send).unrecognised):
		return "One of the results is in a state that Samekey does not know."
	case f.ns.isRefund(f.sends[0]):
		return "They are equal refunds of one payment, and may be for two returned items."
	case slices.ContainsFunc(f.sends, func(s *send) bool { return !s.sameCustomer(f.sends[0]) }):
		return "Different customers paid the same sum for it. They may be one person, or splitting the bill."
	case f.ns.profile.declaredOf(f.original).OncePer != 0:
		return "The team has said that a customer should get this at most once in $oncePer."
	case f.ns.profile.paidOnce(f.original) != &noSettings:
		return "They pay one order with one sum. The customer may have entered a card again, or be splitting the bill."
	case f.incoming.EventID != "" && f.ns.intentOf(f.sends) == mayBeSeparate:
		return "They are far apart, or are described differently, as instalments are."
	case f.differs(ClassMaterial):
		return "They differ in $fields, so one may be a deliberate correction. Records that gave the event's version would settle it."
	case slices.ContainsFunc(f.sends, func(s *send) bool { return s.Material == "" }):
		return "The records do not show whether they had the same content and recipient. Records that gave those would settle it."
	}
	return "They may also be separate requests that look the same. Records that named the order or event would settle it."
}

var repeatedEffect = rule[[]Effect]{
	when: func(standing []Effect) bool { return len(standing) >= 2 },
	advise: always(RecommendCompensate,
		"Keep one occurrence of the step and reverse the rest. The request itself must not be sent again."),
	wording: wording{
		cause:    CauseRepeatedEffect,
		headline: "A request was accepted once, but its $stage step ran $times.",
		summary:  "There is one result at $receiver, $result, but the $stage step that follows from it ran $times. The key protects only the request, not what comes after.",
		repair:   "Make the $stage step idempotent itself: record the result id and the stage under a unique index, in the same transaction as the step's work.",
	},
}
