package reconcile

import (
	"slices"
	"time"
)

// An Obstacle is something in the records that speaks against an action.
type Obstacle string

// The obstacles.
const (
	// ObstacleOutcomeUnknown: the request may have gone through under its own key.
	ObstacleOutcomeUnknown Obstacle = "outcome_unknown"
	// ObstaclePerhapsSent: it may have gone through another way.
	ObstaclePerhapsSent Obstacle = "perhaps_sent"
	// ObstacleAlreadySent: it did go through another way.
	ObstacleAlreadySent Obstacle = "already_sent"
	// ObstacleWentThrough: it did go through under its own key.
	ObstacleWentThrough Obstacle = "went_through"
	// ObstacleSameEvent: its event went through under its own key, with other content.
	ObstacleSameEvent Obstacle = "same_event"
	// ObstacleUnwanted: it was cancelled or undone, or a later version went through.
	ObstacleUnwanted Obstacle = "unwanted"
	// ObstacleNoKey: nothing would stop a retry from taking effect a second time.
	ObstacleNoKey Obstacle = "no_key"
	// ObstacleNothingStands: if the caller stops now, the customer may have nothing of it.
	ObstacleNothingStands Obstacle = "nothing_stands"
	// ObstacleMayBeMeant: the results may be of separate requests, each of them wanted.
	ObstacleMayBeMeant Obstacle = "may_be_meant"
	// ObstacleDisputed: a dispute is open, by which the customer may get money back as well.
	ObstacleDisputed Obstacle = "disputed"
	// ObstacleAmountUnknown: the records do not show for certain what each result holds.
	ObstacleAmountUnknown Obstacle = "amount_unknown"
)

// Obstructs reports whether an obstacle stands in the way of an action.
func (s *Standing) Obstructs(action Recommendation, obstacle Obstacle) bool {
	return slices.Contains(s.Obstacles[action], obstacle)
}

// facts are what the obstacles are read from.
type facts struct {
	*Standing

	live []Result
	// others and perhaps leave out the request's reissues, which are no evidence against themselves.
	others, perhaps []Send
	// warned is set when the advice is to look before anything is sent.
	warned bool
	// inDoubt is set when the receiver may hold this request, and not the one that it seems to.
	inDoubt bool
	// unproven is set when it may hold one that was never reported.
	unproven bool
	// keyed is set when the request had a key, at a receiver that takes one.
	keyed bool
	// takenBack is set when the request went through under another key, and was undone.
	takenBack bool
	// mistaken is set when a look-up gave the request a result that the records give another customer.
	mistaken bool
}

// obstacleRules follow the advice: whatever it warns against has an obstacle here.
var obstacleRules = []struct {
	obstacle Obstacle
	to       []Recommendation
	when     func(*facts) bool
}{
	{ObstacleOutcomeUnknown, []Recommendation{RecommendReissue}, func(f *facts) bool {
		incomparable := f.Cause == CauseUnexplained && f.Fate == FateSucceeded && !f.SameContent
		unanswered := f.Fate == FateUnknown && !f.Cause.Facts().AnotherRequest || slices.ContainsFunc(f.Reissued, Send.unknown)
		return f.warned || f.inDoubt || incomparable || unanswered || f.Cause == CauseSharedKey
	}},
	{ObstacleOutcomeUnknown, []Recommendation{RecommendRetry}, func(f *facts) bool {
		return f.warned || f.Cause == CauseLedgersDisagree || f.Fate == FateUnknown && f.Recommended != RecommendRetry
	}},
	{ObstaclePerhapsSent, []Recommendation{RecommendReissue, RecommendRetry}, func(f *facts) bool {
		return len(f.perhaps) > 0 || slices.ContainsFunc(f.others, func(s Send) bool { return s.unknown() || s.Idle || s.Unrecognised })
	}},
	{ObstacleAlreadySent, []Recommendation{RecommendReissue, RecommendRetry}, (*facts).sentAnotherWay},
	{ObstacleWentThrough, []Recommendation{RecommendReissue}, func(f *facts) bool {
		advisedAgainst := f.Raised && f.Recommended == RecommendPreserve && f.SentAs == ""
		return f.Fate == FateSucceeded && (f.SameContent || advisedAgainst)
	}},
	{ObstacleWentThrough, []Recommendation{RecommendRetry}, func(f *facts) bool {
		return f.SameContent && (f.Fate == FateSucceeded || f.Fate == FateUndone) && f.Cause != CauseLedgersDisagree
	}},
	{ObstacleSameEvent, []Recommendation{RecommendReissue}, func(f *facts) bool {
		original := &f.Original.Request
		return f.Original.stands() && !f.SameContent && original.EventID != "" && f.Incoming.EventID != "" && !original.contradicts(&f.Incoming)
	}},
	{ObstacleUnwanted, []Recommendation{RecommendReissue, RecommendRetry}, func(f *facts) bool {
		return f.unwanted() || f.takenBack || f.Kind == KindUnconfirmed && f.SameContent && f.Fate == FateUndone
	}},
	{ObstacleNoKey, []Recommendation{RecommendRetry}, func(f *facts) bool { return !f.keyed && f.Fate != FateFailed }},
	{ObstacleNothingStands, []Recommendation{RecommendPreserve}, (*facts).nothingStands},
	{ObstacleNothingStands, []Recommendation{RecommendCancel}, func(f *facts) bool { return f.nothingStands() && !f.unwanted() }},
	{ObstacleMayBeMeant, []Recommendation{RecommendCompensate}, func(f *facts) bool { return len(f.live) >= 2 && f.mayBeMeant() }},
	{ObstacleDisputed, []Recommendation{RecommendCompensate}, func(f *facts) bool {
		return slices.ContainsFunc(f.OwnSends(), func(s Send) bool { return s.Disputed })
	}},
	{ObstacleAmountUnknown, []Recommendation{RecommendCompensate}, func(f *facts) bool {
		return slices.ContainsFunc(f.OwnSends(), func(s Send) bool { return s.Unrecognised || s.RefundInDoubt })
	}},
}

func (f *facts) unwanted() bool { return f.Cancelled || f.Superseded }

func (f *facts) sentAnotherWay() bool {
	return slices.ContainsFunc(f.others, func(s Send) bool { return s.stands() && s.Record != f.Original.Record })
}

// nothingStands is false where the customer has an earlier form of the same request.
func (f *facts) nothingStands() bool {
	switch {
	case f.sentAnotherWay() || slices.ContainsFunc(f.Reissued, Send.stands):
		return false
	case f.warned || f.unproven || f.Raised && f.Cause == CauseLedgersDisagree:
		return true
	}
	if f.Cause == CauseUnexplained && (f.Original.Request.EventID == "" || f.Incoming.EventID == "") {
		return true
	}
	forAnother := otherSubject(f.Original.Request.Subject, f.Incoming.Subject)
	return !f.Original.stands() || f.Cause.Facts().AnotherRequest || forAnother || f.Cause == CauseVersionChanged && !f.Superseded
}

// mayBeMeant is false only where the results are surely of one request.
func (f *facts) mayBeMeant() bool {
	if f.mistaken {
		return true
	}
	switch f.Kind {
	case KindDuplicate:
		return f.MayBeMeant || !f.Raised && !f.PutRight
	case KindPossibleDuplicate:
		return true
	}
	// Several sends of the caller's own are judged in a case of their own.
	own := slices.DeleteFunc(slices.Clone(f.live), func(r Result) bool { return r.Reissued })
	unnamed := func(s Send) bool { return s.stands() && (s.Request.EventID == "" || f.Incoming.EventID == "") }
	return len(own) >= 2 || slices.ContainsFunc(f.others, unnamed) || f.MayBeSame && !f.SameContent && f.Original.stands()
}

// weigh gives a standing its obstacles.
func (d *directory) weigh(s *Standing, original *send, incoming *request) {
	f := facts{Standing: s, live: s.Live(), inDoubt: original != nil && original.inDoubt}
	f.unproven = original != nil && original.mayHoldAnother(s.Cause)
	f.keyed = s.Incoming.Key != "" && !d.profile.Key.None
	f.takenBack = (s.Kind == KindConflict || s.Kind == KindSwallowed) && d.takenBackElsewhere(incoming)
	f.mistaken = slices.ContainsFunc(s.OwnSends(), d.foundAnothersResult)
	reissued := func(other Send) bool {
		return slices.ContainsFunc(s.Reissued, func(own Send) bool { return own.Record == other.Record })
	}
	f.others = slices.DeleteFunc(slices.Clone(s.Sends), reissued)
	f.perhaps = slices.DeleteFunc(slices.Clone(s.Perhaps), func(other Send) bool { return reissued(other) || d.longAfterReissue(s, other) })
	f.warned = s.Raised && s.Recommended == RecommendVerify && len(f.others)+len(f.perhaps) == len(s.Sends)+len(s.Perhaps)

	s.Obstacles = map[Recommendation][]Obstacle{}
	for _, rule := range obstacleRules {
		if rule.when(&f) {
			for _, action := range rule.to {
				s.Obstacles[action] = append(s.Obstacles[action], rule.obstacle)
			}
		}
	}
	if s.Kind == KindUnconfirmed && s.Fate != FateFailed && original != nil {
		s.RetryUntil = d.keyExpiry(original)
	}
}

// foundAnothersResult covers the finding that was made before the other customer's records arrived.
func (d *directory) foundAnothersResult(own Send) bool {
	s := d.find(own)
	if s == nil || s.history.trouble == nil || len(s.history.trouble.verifications) == 0 {
		return false
	}
	forAnother := func(other *send) bool { return otherSubject(other.Subject, s.Subject) }
	return slices.ContainsFunc(d.ofResult[s.result], forAnother)
}

// longAfterReissue tells the customer's next equal request from another send of this one.
func (d *directory) longAfterReissue(s *Standing, other Send) bool {
	return slices.ContainsFunc(s.Reissued, func(own Send) bool { return own.stands() && other.First.After(own.Last.Add(d.grace)) })
}

// keyExpiry is when the receiver may forget a send's key, or zero if it never does.
func (d *directory) keyExpiry(s *send) time.Time {
	retention := d.retention(&s.request)
	if retention == NoExpiry {
		return time.Time{}
	}
	return d.firstUsed[s.history].Add(retention)
}
