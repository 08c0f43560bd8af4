package reconcile

import "slices"

// unconfirmedCauses explains why the caller does not know what happened. A key that fits no row is healthy.
var unconfirmedCauses = []rule[*answers]{
	{
		when: func(a *answers) bool { return a.notThere() && !a.failureStored },
		advise: always(RecommendRetry,
			"Nothing is held under this key, so the same request can be sent again as it was."),
		wording: wording{
			cause:    CauseNeverArrived,
			headline: "A request never arrived.",
			summary:  "A look-up at $receiver found nothing under this key.",
			repair:   "Keep a request in an outbox until it has a definite answer, and retry it under the same key.",
		},
	},
	{
		when: func(a *answers) bool {
			return a.caller.firstSuccess != nil && a.receiver.firstSuccess == nil && a.receiver.latestOutcome == OutcomeRejected &&
				a.caller.firstSuccess.At().Sub(a.receiver.latest.At()) <= window
		},
		advise: func(f *finding) advice {
			if f.answers.receiver.latest.Type == TypeVerification {
				return advice{RecommendReview, "The look-up found nothing, but the key may just have expired. Search $receiver for the result itself before sending anything."}
			}
			return advice{RecommendVerify, "Look the key up at $receiver to see which side is right."}
		},
		wording: wording{
			cause:    CauseLedgersDisagree,
			headline: "A request is recorded as done, but $receiver does not confirm it.",
			summary:  "The sender recorded a success, while the latest word from $receiver is that it did not carry the request out. The customer may have been told of something that did not happen.",
			repair:   "Check how the caller reads answers: a replayed failure, or an \"already processed\" error, must not count as a success.",
		},
	},
	{
		when: func(a *answers) bool {
			return a.receiver.firstSuccess != nil && a.caller.latest != nil && a.caller.firstSuccess == nil
		},
		advise: func(f *finding) advice {
			if f.ns.describeOnce(f.original).CallerOutcome == "" {
				return advice{RecommendReview, "What $receiver holds under the key is not what the sender reported sending. Compare the two before keeping it."}
			}
			if f.original.fate == FateUndone || f.original.idle {
				return advice{RecommendPreserve, "The request arrived, and its result is $state. Record that with the sender, which can then ask afresh if the customer still wants it."}
			}
			return advice{RecommendPreserve, "The request went through. Record its result with the sender, and do not send it again."}
		},
		wording: wording{
			cause:    CauseLostResponse,
			headline: "A request went through, but the sender never heard.",
			summary:  "The request was carried out by $receiver, but no success reached the sender, which may still show it as failed or pending.",
			repair:   "After a timeout or a server error, retry under the same key until a definite answer comes. The replay carries the result.",
		},
	},
	{
		when: func(a *answers) bool {
			return a.caller.firstSuccess != nil && !a.caller.accepted && !a.caller.namesResult &&
				(a.receiver.namesResult || a.receiver.latest != nil && !a.receiver.accepted)
		},
		advise: func(f *finding) advice {
			if f.answers.found {
				return advice{RecommendPreserve, "The look-up found the request. Record its result with the sender, and do not send it again."}
			}
			return advice{RecommendVerify, "Look the key up at $receiver to see whether there is a result, and which."}
		},
		wording: wording{
			cause:    CauseEmptyReplay,
			headline: "A repeat was acknowledged, but came back without a result.",
			summary:  "The sender was told by $receiver that the request was a repeat, but not what had come of it, so it has nothing to follow up.",
			repair:   "The receiver should store its answer with the key and replay all of it, and mark a key as done only once the work has committed.",
		},
	},
	{
		when: func(a *answers) bool { return a.rival != nil },
		advise: always(RecommendVerify,
			"Look the result up at $receiver, and see which version it holds."),
		wording: wording{
			cause:    CauseAmbiguousResult,
			headline: "A request succeeded, but the customer may have an earlier version of it.",
			summary:  "A first try went unanswered, and a different request then succeeded under the same key. As $receiver is not known to compare content, that success may belong to either.",
			repair:   "Never change a request under its key: retry the stored body until it is answered. Report whether each answer was a replay.",
		},
	},
	{
		when: func(a *answers) bool {
			stuckOnRejection := a.latestOutcome == OutcomeRejected && max(a.caller.replayedRejections, a.receiver.replayedRejections) >= 2
			stored := a.storesErrors && max(a.caller.serverErrors, a.receiver.serverErrors) >= 2
			return a.notThere() || a.caller.firstSuccess == nil && a.receiver.firstSuccess == nil &&
				(a.latest.markedReplayed() || stored) && (a.latest.Status/100 == 5 || stuckOnRejection)
		},
		advise: func(f *finding) advice {
			if f.answers.notThere() {
				return advice{RecommendReissue, "The look-up found nothing, and a retry would only get the " +
					"stored error back. Only a new key gets a fresh try."}
			}
			if f.original.fate == FateFailed {
				return advice{RecommendReissue, "The request definitely failed. Once the reason is put right, only a new key gets a fresh try."}
			}
			return advice{RecommendVerify, "The error may have come after the work was done. Look for a result at $receiver before using a new key."}
		},
		wording: wording{
			cause:    CauseCachedFailure,
			headline: "A request failed again because its first error was replayed.",
			summary:  "The first failure was stored by $receiver, which gives it back for every retry without trying again. Retrying under this key will not help.",
			repair:   "Stop retrying when a failure is marked as replayed. Use a new key after a definite rejection, and look for the result first after a server error.",
		},
	},
	{
		when: func(a *answers) bool { return a.fate == FateUnknown && a.latestOutcome == OutcomeInFlight },
		advise: always(RecommendVerify,
			"The work may be done, half done or abandoned. Look it up at $receiver before sending anything."),
		wording: wording{
			cause:    CauseStuckInFlight,
			headline: "A request is stuck as still in progress.",
			summary:  "When last asked, $receiver said that it was still working on the request. No outcome has been reported since.",
			repair:   "The receiver should hold a key on a lease that runs out, so that a retry can take over from a worker that died. The caller should keep asking until it has an outcome.",
		},
	},
	{
		when:   func(a *answers) bool { return a.fate == FateUnknown },
		advise: retryIfSafe,
		wording: wording{
			cause:    CauseNoResponse,
			headline: "A request got no definite answer, and may or may not have gone through.",
			summary:  "No record shows whether $receiver carried the request out. A timeout or a server error can come after the work is done.",
			repair:   "Treat a timeout or a server error as unknown, not as failed, and retry under the same key until a definite answer comes.",
		},
	},
	{
		when: func(a *answers) bool {
			return a.fate == FateFailed && a.caller.latest != nil && a.caller.latest.Status == statusThrottled
		},
		advise: always(RecommendReview,
			"Nothing went through. Retry if the customer still needs it, and cancel if not."),
		wording: wording{
			cause:    CauseGaveUp,
			headline: "A request was turned away by a rate limit, and the sender gave up.",
			summary:  "The sender was asked by $receiver to slow down, and stopped trying. Nothing was carried out under this key.",
			repair:   "Treat a 429 as \"later\": wait as long as Retry-After says, and keep the request queued under the same key.",
		},
	},
}

// retryIfSafe recommends a retry only where the key is sure to stop a repeat.
func retryIfSafe(f *finding) advice {
	ns, s := f.ns, f.original
	var obstacle string
	switch {
	case ns.profile.Key.None:
		obstacle = "There is no idempotency key at $receiver, so nothing would stop a repeat."
	case s.Key == "":
		obstacle = "The request had no key, so nothing would stop a repeat."
	case s.EventID == "" && s.Material == "":
		obstacle = "The records do not say what to send again."
	case !ns.profile.KeysKnown(s.Operation):
		obstacle = "Nothing is known of how $receiver treats keys, so a retry may not be safe."
	case ns.profile.Key.Unpromised:
		obstacle = "There is no promise that $receiver honours a key, so a retry may not be safe."
	case ns.sentElsewhere(s):
		obstacle = "What looks like the same request was also sent another way, so a retry could make a duplicate."
	case ns.retention(&s.request) != NoExpiry && ns.reached(ns.tally(s.history.records).first.Add(ns.retention(&s.request)), s.source):
		obstacle = "A key is remembered for $retention, so this one may no longer stop a repeat."
	default:
		return advice{RecommendRetry, "A retry under the same key is safe: $receiver will either carry it out or give back the result that it already has."}
	}
	return advice{RecommendVerify, obstacle + " Look for the result at $receiver first."}
}

var sharedKeyCause = rule[sharedKey]{
	advise: always(RecommendVerify,
		"Look the key up at $receiver to see which request it holds. If it is another one, this one needs a new key."),
	wording: wording{
		cause:    CauseSharedKey,
		headline: "A request shared its key with another, and was never confirmed.",
		summary:  "Several different requests were sent under this key, and it can stand for only one. The sender never saw this one succeed.",
		repair:   "Give each request its own key, derived from its event, its recipient and its operation.",
	},
}

var foldedCause = wording{
	cause:    CauseSharedKey,
	headline: "A request shared its key with an earlier one, and may have been folded into it.",
	summary:  "The key had already succeeded for another request. This one got a success too, but nothing in it shows that $receiver did anything new.",
	repair:   sharedKeyCause.repair + " Report the result's id, or whether an answer was a replay.",
}

// expectedOf lists the stages that should follow a success of an operation.
func (p *Profile) expectedOf(operation string) []string {
	return p.operation(operation, func(o *Operation) bool { return len(o.Expects) > 0 }).Expects
}

// raiseMissingEffects looks for live results that lack a step which the team expects to follow.
func (ns *namespace) raiseMissingEffects() {
	for _, s := range ns.standing.sends {
		if !s.live || s.result == "" {
			continue
		}
		stages := ns.profile.expectedOf(s.Operation)
		missing := slices.IndexFunc(stages, func(stage string) bool {
			ofOtherStage := func(r *Record) bool { return r.Type != TypeEffect || r.Stage != stage }
			return len(ns.standingEffects(without(ns.aftermath[s.result], ofOtherStage))) == 0
		})
		if missing < 0 || s.history.troubled().inCase || !ns.graceIsOver(latestAttempt([]*send{s})) {
			continue
		}
		f := &finding{
			ns: ns, kind: KindUnconfirmed, wording: &missingEffect.wording, incoming: s.request, original: s,
			records: s.evidence(), tally: ns.tally(s.evidence()), stage: stages[missing],
		}
		f.advice = missingEffect.advise(f)
		ns.raise(f)
	}
}

var missingEffect = rule[*send]{
	advise: always(RecommendReview,
		"Do not send the request again. Have the missing step carried out, or reverse the result if it cannot be."),
	wording: wording{
		cause:    CauseMissingEffect,
		headline: "A request went through, but its $stage step never followed.",
		summary:  "There is a result at $receiver, $result, and no record of the $stage step that should come of it.",
		repair:   "Queue the $stage step in the transaction that records the result, and retry it until it is done. Do not leave it to a redirect or a single webhook.",
	},
}
