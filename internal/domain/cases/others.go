package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// One request can be in several cases: refused under two keys, or both a conflict and a duplicate.
// What was decided on each is then a circumstance of the others.

// A Topic is something that an instruction acts on, by which a case finds such others.
type Topic struct {
	Name string
	// Subject is empty where it is not known, and then meets any.
	Subject string
}

// TopicsOf lists those under which a decision that comes into force is filed.
func (c *Case) TopicsOf(d *Decision, profile reconcile.Profile) []Topic {
	switch {
	case !d.Action.Sends():
		return resultTopics(d.Targets())
	case c.Incoming.EventID == "":
		return c.requestTopics(profile, "content", "content without event")
	}
	return c.requestTopics(profile, "content")
}

// Topics lists those under which to look for the decisions that bear on what the case offers.
func Topics(c *Case, profile reconcile.Profile) []Topic {
	var topics []Topic
	if c.Offers(Compensate) {
		topics = c.ResultTopics()
	}
	if c.Offers(Reissue) {
		topics = append(topics, RequestTopics(c, profile)...)
	}
	return topics
}

// RequestTopics lead to the decisions that had the case's request sent. Equal content counts only where
// one of the two requests names no event.
func RequestTopics(c *Case, profile reconcile.Profile) []Topic {
	if c.Incoming.EventID == "" {
		return c.requestTopics(profile, "content")
	}
	return c.requestTopics(profile, "content without event")
}

// ResultTopics are those of the case's live results.
func (c *Case) ResultTopics() []Topic { return resultTopics(c.liveIDs()) }

func resultTopics(ids []string) []Topic {
	topics := make([]Topic, len(ids))
	for i, id := range ids {
		topics[i].Name = "result " + id
	}
	return topics
}

func (c *Case) requestTopics(profile reconcile.Profile, contentSorts ...string) []Topic {
	var topics []Topic
	r := c.Incoming
	add := func(sort, term string) {
		if term != "" {
			topics = append(topics, Topic{sort + " " + term, material.FoldSubject(r.Subject)})
		}
	}
	add("event", r.EventID)
	for _, sort := range contentSorts {
		if r.Material != "" {
			add(sort, profile.Outline(r.Material, r.ContentType).String())
		}
		add(sort, r.CallerHash)
		add(sort, r.ReceiverHash)
	}
	return topics
}

// standingIssue is the reissue of the request, on any case, that has not definitely failed.
func (c *Case) standingIssue(in Circumstances) *Issue {
	for i := range in.Earlier {
		if !in.Earlier[i].Failed {
			return &in.Earlier[i]
		}
	}
	for i := range in.Others {
		other := &in.Others[i]
		_, surely := in.Profile.SameRequest(other.Incoming, c.Incoming)
		if d := other.unfailedReissue(); surely && d != nil {
			return &Issue{Key: d.NewKey, EventID: d.NewEventID, CaseID: other.ID, At: d.Since(), By: d.By.Name}
		}
	}
	return nil
}

// orderedElsewhere reports whether a decision that is not the case's has had what may be this request sent.
func (c *Case) orderedElsewhere(in Circumstances) bool {
	return in.strayed() || slices.ContainsFunc(in.Others, func(other Case) bool {
		perhaps, _ := in.Profile.SameRequest(other.Incoming, c.Incoming)
		retrying := slices.ContainsFunc(other.Decisions, func(d Decision) bool {
			return d.Action == Retry && (d.waiting() || other.outstanding(&d))
		})
		return perhaps && (retrying || other.unfailedReissue() != nil)
	})
}

// beingReversed lists the live results that a caller has been told to reverse, or is about to be.
// One whose refund failed still counts, since that refund may have been someone else's.
// The case's own waiting instruction does not count, since a new decision withdraws it.
func (c *Case) beingReversed(in Circumstances) []string {
	ordered := map[string]bool{}
	note := func(of *Case, evenWaiting bool) {
		for _, d := range of.Decisions {
			if d.Instruction != nil && (d.Instruction.MayHaveArrived() || evenWaiting && d.waiting()) {
				for _, id := range slices.Concat(d.Reverse, of.leftOf(&d).Targets()) {
					ordered[id] = true
				}
			}
		}
	}
	note(c, false)
	for i := range in.Others {
		note(&in.Others[i], true)
	}
	return slices.DeleteFunc(c.liveIDs(), func(id string) bool { return !ordered[id] })
}

func (d *Decision) waiting() bool { return d.Instruction != nil && d.Instruction.Status == Waiting }
