package cases

import (
	"slices"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/reconcile/material"
)

// CasesPerTopic is enough to warn by. Only equal requests that name no subject come near it.
const CasesPerTopic = 20

// A Rehearsal keeps in memory what the store would, for decisions that a preview only supposes. So each
// case of the preview meets the decisions before it, as it will in the run.
type Rehearsal struct {
	decided filing[*Case]
	issued  filing[Issue]
}

func NewRehearsal() *Rehearsal { return &Rehearsal{filing[*Case]{}, filing[Issue]{}} }

// Decide supposes that a choice which the guards let through comes into force.
func (r *Rehearsal) Decide(c *Case, choice Choice, in Circumstances) {
	trial := copyOf(c)
	r.enact(trial, trial.Decide(NewID(), choice, Person{}, false, in), in)
}

// Approve supposes that a case's proposal does.
func (r *Rehearsal) Approve(c *Case, in Circumstances) {
	trial := copyOf(c)
	r.enact(trial, trial.Proposal(), in)
}

func (r *Rehearsal) enact(c *Case, d *Decision, in Circumstances) {
	_, issue := c.Enact(d, secret.Key("rehearsal"), in)
	c.Settle(in.Now)
	r.decided.add(c, c.TopicsOf(d, in.Profile), c)
	if issue != nil {
		r.issued.add(c, issueTopics(c), *issue)
	}
}

// Circumstances adds to a case's stored ones the supposed decisions that bear on it.
func (r *Rehearsal) Circumstances(c *Case, in Circumstances) Circumstances {
	for _, other := range r.decided.under(c, Topics(c, in.Profile)) {
		in.Others = append(slices.DeleteFunc(in.Others, func(known Case) bool { return known.ID == other.ID }), *other)
	}
	for _, issue := range r.issued.under(c, issueTopics(c)) {
		otherEvent := differ(issue.Replaces.EventID, c.Incoming.EventID)
		if !otherEvent && in.Profile.Agree(issue.Replaces, c.Incoming) && !slices.Contains(in.Earlier, issue) {
			in.Earlier = append(in.Earlier, issue)
		}
	}
	return in
}

func issueTopics(c *Case) []Topic {
	subject := material.FoldSubject(c.Incoming.Subject)
	topics := []Topic{{"key " + HandleOf(c), subject}}
	if c.Incoming.EventID != "" {
		topics = append(topics, Topic{"event " + c.Incoming.EventID, subject})
	}
	return topics
}

// copyOf is a case on which decisions can be made and withdrawn, leaving the original as it is.
func copyOf(c *Case) *Case {
	trial := *c
	trial.Decisions = slices.Clone(c.Decisions)
	for i, d := range trial.Decisions {
		if d.Instruction != nil {
			trial.Decisions[i].Instruction = new(*d.Instruction)
		}
	}
	return &trial
}

// A filing has things under the topics of their cases.
type filing[T any] map[shelf][]T

// A shelf is for one subject of a topic, or else for all of them.
type shelf struct {
	receiver, account, name, subject string
	all                              bool
}

func (f filing[T]) add(c *Case, topics []Topic, thing T) {
	for _, t := range topics {
		own := shelf{c.Receiver, c.Account, t.Name, t.Subject, false}
		all := shelf{c.Receiver, c.Account, t.Name, "", true}
		f[own], f[all] = append(f[own], thing), append(f[all], thing)
	}
}

// under lists the last things filed under each topic. It may have repeats.
func (f filing[T]) under(c *Case, topics []Topic) (things []T) {
	for _, t := range topics {
		shelves := []shelf{{c.Receiver, c.Account, t.Name, "", t.Subject == ""}}
		if t.Subject != "" {
			shelves = append(shelves, shelf{c.Receiver, c.Account, t.Name, t.Subject, false})
		}
		for _, s := range shelves {
			things = append(things, f[s][max(0, len(f[s])-CasesPerTopic):]...)
		}
	}
	return things
}
