package reconcile

// reuseCauses explains a conflict or a swallowed request.
var reuseCauses = []rule[*finding]{
	{
		when: func(f *finding) bool { return contradict(f.original.Operation, f.incoming.Operation) },
		advise: always(RecommendReissue,
			"It is a different operation from the first, so sending it under a new key repeats nothing."),
		wording: wording{
			cause:    CauseOtherOperation,
			headline: "A request was $lost because its key had been used for another operation.",
			summary:  "The key was first used for $firstOperation, and this request was for $operation.",
			repair:   "Give each operation its own key, for example by deriving it from the operation's name as well as the event.",
		},
	},
	{
		when: func(f *finding) bool { return contradict(f.original.EventID, f.incoming.EventID) },
		advise: always(RecommendReissue,
			"It belongs to a different event from the first request, so sending it under a new key repeats nothing."),
		wording: wording{
			cause:    CauseKeyReused,
			headline: "A new request was $lost because its key belonged to an earlier one.",
			summary:  "The key was first used for event $firstEvent, and this request was for a separate event, $event.",
			repair: "Derive the key from the business event, not from the order, the customer or a constant. " +
				"If the key looks like a placeholder, a variable was empty when it was built.",
		},
	},
	{
		when: func(f *finding) bool { return contradict(f.original.EventVersion, f.incoming.EventVersion) },
		advise: always(RecommendReissue,
			"It is another version of the event, and can only get through under a new key."),
		wording: wording{
			cause:    CauseVersionChanged,
			headline: "An update was $lost because it used the key of another version.",
			summary:  "The key was first used for version $firstVersion of the event, and this request carried version $version.",
			repair:   "Put the event's version in the key if each version must be sent. If not, send only the version that was first queued.",
		},
	},
	{
		when: func(f *finding) bool { return f.original.fate == FateFailed },
		advise: always(RecommendReissue,
			"Nothing went through under this key, so a new key cannot make a duplicate."),
		wording: wording{
			cause:    CauseOriginalFailed,
			headline: "A second try was $lost because its key was tied to a request that had failed.",
			summary:  "The key still stood for the first request, although that one was turned down.",
			repair:   "After a definite failure, make a new key for the corrected request. Keep the old key only while the outcome is unknown.",
		},
	},
	{
		when: func(f *finding) bool { return f.original.fate == FateUndone },
		advise: always(RecommendReview,
			"Find out why the first result was undone. Issue a new event only if the customer still wants it."),
		wording: wording{
			cause:    CauseOriginalUndone,
			headline: "A request was $lost because its key was tied to a result that is now $state.",
			summary:  "Undoing a result does not free its key.",
			repair:   "Treat doing something again after it was undone as a new event, with a new key.",
		},
	},
	{
		when: func(f *finding) bool {
			return f.kind == KindSwallowed && f.ns.profile.replays(f.incoming.Operation) == ReplaysReview &&
				f.ns.agree(&f.original.request, &f.incoming)
		},
		advise: always(RecommendReview,
			"Ask the sender whether it meant a new request. Issue a new event if it did, and preserve the original if not."),
		wording: wording{
			cause:    CauseAskedAgain,
			headline: "A request that may have been meant anew was $lost because its key had already succeeded.",
			summary:  "It has the same content as the first, but came from another service or well after the first was answered.",
			repair:   "Derive the key from the business event, not from the content, and give a redrive a key of its own.",
		},
	},
	{
		when: func(f *finding) bool { return f.original.Material == "" || f.incoming.Material == "" },
		advise: onceFateIsKnown(RecommendReview,
			"Compare the two requests in the sender's own records. Preserve the original if they ask for the same thing, and issue a new event if not."),
		wording: wording{
			cause:    CauseUnexplained,
			headline: "A request was $lost, and the records do not show how it differed from the first.",
			summary:  "The content of one or both requests was not reported, so they cannot be compared.",
			repair:   "Report material with each attempt, or have the receiver report stored_material with its conflicts.",
		},
	},
	{
		when: func(f *finding) bool {
			// Bytes that look equal may differ behind a mask.
			return f.kind == KindConflict && f.original.sameBytes(&f.incoming.Request) && f.maskedValue() == ""
		},
		advise: onceFateIsKnown(RecommendPreserve,
			"The first request went through and says the same thing. Sending this one would repeat it."),
		wording: wording{
			cause:    CauseRepeatRefused,
			headline: "A repeat was refused although nothing in it had changed.",
			summary:  "The two requests are equal byte for byte as reported, so $receiver seems to refuse every repeat.",
			repair:   "Take this refusal to mean that the request is done, and look its result up. A receiver should replay its first answer.",
		},
	},
	{
		when: func(f *finding) bool { return len(f.differences) == 0 },
		advise: onceFateIsKnown(RecommendPreserve,
			"The first request went through and says the same thing. Sending this one would repeat it."),
		wording: wording{
			cause:    CauseSerialization,
			headline: "A repeat was $lost although its content was the same.",
			summary:  "The two requests have the same content, so they can differ only in how it was written out or in something that was not reported.",
			repair:   "Serialize the body once and send those bytes on every retry. A receiver should compare a canonical form, not raw bytes.",
		},
	},
	{
		when: func(f *finding) bool { return !f.differs(ClassMaterial) && !f.differs(ClassCosmetic) },
		advise: onceFateIsKnown(RecommendPreserve,
			"The first request went through, and nothing that matters to the customer has changed."),
		wording: wording{
			cause:    CauseVolatileField,
			headline: "A repeat was $lost over a detail that changes with every try.",
			summary:  "The two requests differ only in $fields, which does not change what was asked for.",
			repair:   "Set $fields once, when the request is first built, or move it from the body to a header.",
		},
	},
	{
		when: func(f *finding) bool { return !f.differs(ClassMaterial) },
		advise: onceFateIsKnown(RecommendPreserve,
			"The first request went through and means the same. Sending this one would repeat it."),
		wording: wording{
			cause:    CauseRepresentation,
			headline: "A repeat was $lost because it said the same thing in another form.",
			summary:  "The two requests mean the same, but write $fields differently.",
			repair:   "Build the first attempt and its retries with the same code, or store the body. Look for a trip through a queue or database that changes $fields.",
		},
	},
	{
		when: func(f *finding) bool { return f.original.timed && f.first.Sub(f.original.began).Abs() <= window },
		advise: onceFateIsKnown(RecommendReview,
			"Chance decided which version got through. Preserve it if it is the right one, and issue a new event if the customer needs the other."),
		wording: wording{
			cause:    CauseConcurrentMutation,
			headline: "Two versions of a request were sent at the same moment, and one was $lost.",
			summary:  "The two were sent within seconds of each other, and differ in $fields.",
			repair:   "The request was built twice, from data that was changing. Write the body to an outbox in the event's own transaction, and send only that.",
		},
	},
	{
		when: otherwise[*finding],
		advise: onceFateIsKnown(RecommendReview,
			"The customer has the first version. Preserve it if that will do, and issue a new event if they need the change as well."),
		wording: wording{
			cause:    CauseContentChanged,
			headline: "A request was $lost because its content had changed since the first try.",
			summary:  "It differs from the first request in $fields.",
			repair:   "Store the body with the key and retry from that copy, instead of rebuilding it from current data. Give a deliberate change its own event version and key.",
		},
	},
}

// onceFateIsKnown holds advice back, because a new key on an unknown outcome is how duplicates are made.
func onceFateIsKnown(recommended Recommendation, why string) func(*finding) advice {
	return func(f *finding) advice {
		if f.original.fate == FateUnknown {
			return advice{RecommendVerify, "Look the key up at $receiver first. If the first request went through, a new key could make a duplicate."}
		}
		return advice{recommended, why}
	}
}

// reuseOverrides replace the advice of any cause. The first that applies does.
var reuseOverrides = []rule[*finding]{
	{
		when: func(f *finding) bool { return f.original.inDoubt },
		advise: always(RecommendVerify,
			"A different request under this key went unanswered, and may be the one that $receiver kept. Look the key up and see what it holds."),
	},
	{
		when: func(f *finding) bool { return f.sentAs != "" },
		advise: always(RecommendPreserve,
			"The request has gone through another way. Sending it again would make a duplicate."),
	},
	{
		when: func(f *finding) bool { return len(f.sends) > 0 && !f.someFateIsUnknown() },
		advise: always(RecommendVerify,
			"The request was also sent $otherKey, and waits there for someone to act. Look that up at $receiver before sending anything."),
	},
	{
		when: func(f *finding) bool { return len(f.sends) > 0 },
		advise: always(RecommendVerify,
			"The request was also sent $otherKey, with no answer. Look that up at $receiver before sending anything."),
	},
	{
		when: (*finding).unansweredAfterExpiry,
		advise: always(RecommendVerify,
			"The request was tried again when $receiver may have forgotten the key, and got no answer. Look for it there before sending anything."),
	},
	{
		when:   func(f *finding) bool { return f.cancelled },
		advise: always(RecommendCancel, "The sender has cancelled this request, so it should not be sent."),
	},
	{
		when: func(f *finding) bool {
			return f.recommended == RecommendReissue && f.ns.takenBackElsewhere(&f.incoming)
		},
		advise: always(RecommendReview,
			"The request went through under another key, and that was undone since. Issue a new event only if the customer still wants it."),
	},
}
