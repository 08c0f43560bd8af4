package cases

import (
	"cmp"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// Inquire opens a case on a send in which the engine sees no fault, such as a message that a
// customer says never came. Its record must be in the reading.
func Inquire(record reconcile.Digest, reading *Reading, now time.Time) (Change, bool) {
	for _, send := range reading.Report.Sends() {
		if send.Record != record {
			continue
		}
		request := send.Request
		raised := reconcile.Case{
			Kind: KindInquiry, Cause: CauseInquiry,
			Receiver: send.Receiver, Account: send.Account, Caller: request.Caller, Operation: request.Operation,
			EventID: request.EventID, Subject: request.Subject, Amount: send.Amount,
			Attempts: send.Attempts, First: send.First, Last: send.Last,
			Headline: "An operator opened this case to look into a request.",
			Summary:  "The records show nothing wrong with how this request was sent. An operator opened a case on it all the same.",
			Advice:   "Check with the customer and the receiver before sending anything again.",
			Repair:   "Nothing in the records calls for a repair.",
			Incoming: request, Original: send, Records: []reconcile.Digest{record},
		}
		if request.Key != "" {
			raised.Keys = []string{request.Key}
		}
		c := &Case{ID: NewID(), OpenedAt: now, Finding: reading.finding(raised)}
		reading.trace(c)
		reading.follow(c)
		return c.concludeFrom(snapshot{}, now)
	}
	return Change{}, false
}

// weighInquiry does for an inquiry what the engine does for its own cases: it looks for the request
// having been sent another way, so that sending it again carries the same warnings.
func (r *Reading) weighInquiry(c *Case, profile reconcile.Profile) {
	issued := c.IssuedKeys()
	if c.Fate != reconcile.FateSucceeded && !c.State.Closed() && c.Incoming.Material != "" {
		for _, send := range r.Report.Sends() {
			known := send.Record == c.Original.Record || slices.Contains(issued, send.Request.Key) ||
				slices.ContainsFunc(c.Sends, func(other reconcile.Send) bool { return other.Record == send.Record })
			if !known && len(c.Sends) < sendsWithMaterial && !send.First.Before(c.First) && send.Request.Material != "" && profile.Agree(send.Request, c.Incoming) {
				c.Sends = append(c.Sends, send)
			}
		}
	}
	c.Recommended, c.SentAs = reconcile.RecommendReview, ""
	for i, send := range append([]reconcile.Send{c.Original}, c.Sends...) {
		if send.Fate == reconcile.FateUnknown {
			c.Recommended = reconcile.RecommendVerify
		} else if i > 0 && send.Fate == reconcile.FateSucceeded {
			c.SentAs = cmp.Or(c.SentAs, send.Request.Key, "(no key)")
		}
	}
}

// SendsBearingOn lists the sends under some of the group's units, and those that could be their
// twins: of the same event, or with a result that the units speak of.
func (r *Reading) SendsBearingOn(units []Unit) []reconcile.Send {
	index, sends := r.index(), r.Report.Sends()
	named := func(send reconcile.Send) bool {
		return slices.Contains(units, index.unitOf[send.Record]) ||
			slices.ContainsFunc(index.statesOf[send.ResultID], func(state *reconcile.Record) bool { return slices.Contains(units, index.unitOf[state.Digest]) })
	}
	type event struct{ id, subject string }
	events := map[event]bool{}
	for _, send := range sends {
		if send.Request.EventID != "" && named(send) {
			events[event{send.Request.EventID, send.Request.Subject}] = true
		}
	}
	return slices.DeleteFunc(sends, func(send reconcile.Send) bool {
		return !events[event{send.Request.EventID, send.Request.Subject}] && !named(send)
	})
}
