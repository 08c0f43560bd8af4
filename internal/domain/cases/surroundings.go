package cases

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// Surroundings are what has become of a case's request and order beyond its own records. They change
// without the case being written, so they are never stored.
type Surroundings struct {
	// Resent are the sends that another case had made of this very request. PerhapsResent are those of a
	// request that may be this one.
	Resent, PerhapsResent []reconcile.Send
	// Uncounted is set where there may be yet another: one that was ordered, and of which no case has the outcome.
	Uncounted bool
	// Elsewhere are the sends of the same order to other receivers.
	Elsewhere []reconcile.Send
}

// WeighOtherOrders has a case's advice and surroundings take in what was ordered outside it. The case is
// then only fit to be shown: its verdict is no longer the one that decisions rest on.
func WeighOtherOrders(c *Case, in Circumstances) {
	if AdvisesSending(c) {
		c.Recommended, c.Advice = c.advisedIn(in)
	}
	for i := range in.Others {
		if perhaps, surely := in.Profile.SameRequest(in.Others[i].Incoming, c.Incoming); perhaps {
			c.noteOrders(&in.Others[i], surely)
		}
	}
	if parent := in.Parent; parent != nil {
		// The request is a new event, so only the case that issued it knows its earlier sends.
		c.noteOrders(parent, true)
		c.Around.PerhapsResent = slices.Concat(c.Around.PerhapsResent, parent.OwnSends(), parent.Perhaps)
		c.Around.Uncounted = c.Around.Uncounted || parent.Kin > 0
	}
	for _, stray := range in.Strays {
		c.Around.Uncounted = c.Around.Uncounted || !c.shows(stray.Key)
	}
}

func (c *Case) noteOrders(of *Case, surely bool) {
	if surely {
		c.Around.Resent = append(c.Around.Resent, of.Reissued...)
	} else {
		c.Around.PerhapsResent = append(c.Around.PerhapsResent, of.Reissued...)
	}
	c.Around.Uncounted = c.Around.Uncounted || slices.ContainsFunc(of.Decisions, func(d Decision) bool {
		return d.Action.Sends() && (d.waiting() || of.outstanding(&d)) && !c.shows(d.NewKey)
	})
}

// shows reports whether the case's own records tell of a key.
func (c *Case) shows(key string) bool {
	under := func(send reconcile.Send) bool { return reconcile.BareKey(send.Request.Key) == key }
	return key != "" && (key == c.Incoming.Key || slices.ContainsFunc(c.OwnSends(), under))
}

// Contested lists those of a judged group's cases that advise sending, though another of them has had something
// like their request sent. Only [WeighOtherOrders] can say whether that advice falls.
func Contested(stored []Case, changes []Change, config reconcile.Config) (ids []string) {
	var group []*Case
	ordered := filing[string]{}
	for i := range stored {
		c := &stored[i]
		if d := c.lastDecision(func(d *Decision) bool { return d.Action.Sends() && d.Instruction != nil }); d != nil {
			ordered.add(c, c.TopicsOf(d, config.Profile(c.Receiver)), c.ID)
		}
		group = append(group, c)
	}
	for _, change := range changes {
		group = append(group, change.Case)
	}
	for _, c := range group {
		another := func(id string) bool { return id != c.ID }
		if len(ordered) > 0 && AdvisesSending(c) &&
			slices.ContainsFunc(ordered.under(c, RequestTopics(c, config.Profile(c.Receiver))), another) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
