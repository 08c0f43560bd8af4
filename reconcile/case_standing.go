package reconcile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Standing is the whole answer about the request of one case: what became of it, under its own
// key and any other, and what stands in the way of each action.
type Standing struct {
	// Case is the judgement. Where Raised is not set, its cause and advice are the last that were
	// given, and its sends, effects, headline and summary are up to date.
	Case   `json:"judgement"`
	Raised bool `json:"raised"`

	// Superseded is set when a later version of the event went through.
	Superseded bool `json:"superseded,omitzero"`
	// SameContent is set when the original is the incoming request itself. MayBeSame is set when
	// it is not known to be another, and a new key was issued while its fate was unknown.
	SameContent bool `json:"same_content,omitzero"`
	MayBeSame   bool `json:"may_be_same,omitzero"`
	// Reissued are the sends under the keys that were issued for the request.
	Reissued []Send `json:"reissued,omitempty"`
	// Kin counts the first few results of the request's event that the case does not list, because they were
	// undone, had other content or are another case's. No advice rests on them, but they forbid an exact count.
	Kin int `json:"kin,omitzero"`
	// Unfinished lists the keys whose latest answer ends nothing, so that the caller may try again.
	Unfinished []string `json:"throttled,omitempty"`

	// Share is the money of the request's results that no other case accounts for. Test mode has none.
	Share Balance `json:"share,omitzero"`

	// Obstacles has what the records hold against preserve, reissue, retry, compensate and cancel.
	Obstacles map[Recommendation][]Obstacle `json:"obstacles,omitempty"`
	// RetryUntil is when the key may no longer stop a repeat. It is zero where nothing depends on that.
	RetryUntil time.Time `json:"retry_until,omitzero"`
}

// A Reissue is a new key that was issued for a request.
type Reissue struct {
	Key string
	// OriginalWas is the fate of the case's original at that time.
	OriginalWas Fate
}

// A Result is something that took effect for a request, and has not been undone.
type Result struct {
	// ID names the result or effect; for a success that named none, it is the key.
	ID     string    `json:"id"`
	Key    string    `json:"key,omitzero"`
	Time   time.Time `json:"time,omitzero"`
	State  string    `json:"state,omitzero"`
	Amount string    `json:"amount,omitzero"`
	Money  Money     `json:"money,omitzero"`
	// Returned is what refunds and disputes have taken back of it, and Holds is what is left.
	Returned Money `json:"returned,omitzero"`
	Holds    Money `json:"holds,omitzero"`
	// Reissued is set for the result of a reissue, and Told for one that the caller was told of.
	Reissued bool `json:"reissued,omitzero"`
	Told     bool `json:"told,omitzero"`
	// Booked is set for one that a row of the caller's own tables names.
	Booked bool `json:"booked,omitzero"`
}

// Live lists what stands for the request, oldest first. Two or more are a duplicate. The original
// of a conflict counts only where it is, or may be, that same request.
func (s *Standing) Live() []Result {
	var live []Result
	if s.Cause == CauseRepeatedEffect {
		for _, effect := range s.Effects {
			live = append(live, Result{ID: effect.ID, Time: effect.Time, State: effect.State})
		}
		return live
	}
	seen := map[string]bool{}
	for i, send := range s.OwnSends() {
		if id := send.Name(); send.stands() && !seen[id] {
			seen[id] = true
			live = append(live, Result{
				ID: id, Key: send.Request.Key, Time: send.First, State: send.State, Amount: send.Amount, Money: send.Money, Returned: send.Returned,
				Holds: send.Holds(), Reissued: i < len(s.Reissued), Told: send.CallerOutcome.Success(), Booked: send.Booked,
			})
		}
	}
	slices.SortStableFunc(live, func(a, b Result) int { return a.Time.Compare(b.Time) })
	return live
}

// OwnSends lists the sends of the request, those of its reissues first.
func (s *Standing) OwnSends() []Send {
	sends := slices.Concat(s.Reissued, s.Sends)
	if s.SameContent || s.MayBeSame {
		sends = append(sends, s.Original)
	}
	return sends
}

func (s *Standing) results() results { return lastSideBySide(s.OwnSends()) }

// Repeats lists the sends whose results stood side by side, those since undone included. It is nil
// unless there were several.
func (s *Standing) Repeats() []Send {
	if repeats := s.results(); len(repeats) >= 2 && s.Cause != CauseRepeatedEffect {
		return repeats
	}
	return nil
}

// StandsTwice reports whether the request has several live results, and more than one payment's worth of them.
func StandsTwice(s *Standing) bool {
	if s.Cause == CauseRepeatedEffect {
		return len(s.Effects) >= 2
	}
	return !s.results().putRight()
}

// PlanKeeping is the plan by which one of the live results stays. It has no targets if that one cannot.
func PlanKeeping(s *Standing, keep string) Plan {
	if s.Cause != CauseRepeatedEffect {
		return s.results().plan(keep)
	}
	return keepingEffect(s.Effects, keep)
}

// OutstandingKeeping is what would have to go back if one of the live results is to stay.
func (s *Standing) OutstandingKeeping(keep string) Money {
	return s.results().balance(keep).Outstanding
}

// Returns is how much carrying a plan out would give back now.
func (s *Standing) Returns(plan Plan) Money {
	var sum Money
	priced, _ := s.results().priced()
	for _, result := range priced {
		if slices.Contains(plan.Reverse, result.Name()) {
			sum = sum.Plus(result.Holds())
		}
	}
	for _, refund := range plan.Refund {
		sum = sum.Plus(refund.Money())
	}
	return sum
}

// Name is what a [Plan] calls the send's result.
func (s Send) Name() string {
	if s.Run > 0 {
		return s.Request.Key + " (run " + strconv.Itoa(s.Run) + ")"
	}
	return cmp.Or(s.ResultID, s.Request.Key, s.Record.String())
}

func (s Send) stands() bool { return s.Fate == FateSucceeded && !s.Idle && !s.Unrecognised }

func (s Send) unknown() bool { return s.Fate == FateUnknown }

// FateUnder is what became of the request under its own key or a reissue's. It is unknown until
// something was sent, and for as long as the caller may try that key again.
func FateUnder(s *Standing, key string) Fate {
	fates := map[Fate]bool{}
	for _, send := range append([]Send{s.Original}, s.Reissued...) {
		if send.Request.Key == key {
			fates[send.Fate] = true
		}
	}
	if slices.Contains(s.Unfinished, key) {
		delete(fates, FateFailed)
	}
	for _, fate := range []Fate{FateSucceeded, FateUnknown, FateUndone, FateFailed} {
		if fates[fate] {
			return fate
		}
	}
	return FateUnknown
}

// Next is the case's advice, unless what has happened to the request since calls for other.
func (s *Standing) Next() (Recommendation, string) {
	live := s.Live()
	reissued := slices.ContainsFunc(live, func(r Result) bool { return r.Reissued })
	twice, doubt := reissued && StandsTwice(s), s.doubt()
	switch {
	case twice && doubt != "":
		return RecommendVerify, strings.ReplaceAll(string(doubt), "$receiver", shorten(s.Receiver))
	case twice && s.Obstructs(RecommendCompensate, ObstacleMayBeMeant):
		return RecommendReview, "The new event went through, and so did what may be the same request. Compare them, and reverse one only if it is."
	case twice:
		return RecommendCompensate, "It went through more than once. Keep one result and have the others reversed."
	case reissued && s.Obstructs(RecommendReissue, ObstaclePerhapsSent):
		return RecommendVerify, "The new event went through, and the request may also have gone another way. Look that up, and have one reversed if so."
	case reissued:
		return RecommendPreserve, "The new event went through. Nothing more should be sent."
	case slices.ContainsFunc(s.Reissued, Send.unknown):
		return RecommendVerify, "The new event was sent, and got no definite answer. Look its key up at the receiver."
	case s.Raised || s.PutRight:
		return s.Recommended, s.Advice
	case len(live) == 1 && s.Kind == KindUnconfirmed:
		return RecommendPreserve, "The request went through. Do not send it again."
	}
	return RecommendReview, "The records no longer show the problem for which this case was opened. See what the customer has now."
}

func (s *Standing) doubt() doubt { return doubtAbout(s.OwnSends(), s.Plan) }

// ResultToKeep is the live result that should stay, counting reissues too.
func ResultToKeep(s *Standing) Result {
	live := s.Live()
	if len(live) == 0 {
		return Result{}
	}
	kept := s.results().keep()
	name := kept.Name()
	if s.Cause != CauseRepeatedEffect {
		name = cmp.Or(s.Keep, name)
	}
	return live[max(0, slices.IndexFunc(live, func(r Result) bool { return r.ID == name }))]
}
