package page

import (
	"cmp"
	"time"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

type Change struct {
	Name             string
	Stored, Incoming Value
	Class            reconcile.Class
}

type Side struct {
	Title       string
	Status      Label
	ResultID    string
	First, Last time.Time
	Request     reconcile.Request
}

type Comparison struct {
	Stored, Incoming Side
	// Changes are those that matter, then the others; More counts what did not fit.
	Changes []Change
	More    int
	Equal   Fields
}

// Compared reports whether the case is about two requests, and not one.
func (v Visit) Compared() bool {
	return v.Detail.Kind == reconcile.KindConflict || v.Detail.Kind == reconcile.KindSwallowed || len(v.Detail.Differences) > 0
}

// Comparison sets the case's two requests side by side.
func (v Visit) Comparison() Comparison {
	stored, incoming := v.Detail.Original.Request, v.Detail.Incoming
	c := Comparison{
		Stored:   Side{"Original", Progress(v.Detail.Original), v.Detail.Original.ResultID, cmp.Or(stored.Time, v.Detail.Original.First), time.Time{}, stored},
		Incoming: Side{"This request", v.incomingStatus(), "", v.Detail.First, v.Detail.Last, incoming},
		Changes:  identityChanges(stored, incoming),
	}
	for _, class := range classOrder {
		for _, difference := range v.Detail.Differences {
			switch {
			case v.classOf(difference) != class:
			case len(c.Changes) == mostFields:
				c.More++
			default:
				c.Changes = append(c.Changes, v.changeOf(difference))
			}
		}
	}
	if stored.Material != "" {
		c.Equal = v.fieldsOutside(incoming, v.Detail.Differences)
	}
	return c
}

func (v Visit) changeOf(d reconcile.Difference) Change {
	stored := v.valueAt(v.Detail.Original.Request, d.Path, d.Stored)
	incoming := v.valueAt(v.Detail.Incoming, d.Path, d.Incoming)
	// Without their quotes, 5 and "5" would look the same.
	if d.Class == reconcile.ClassCosmetic {
		stored, incoming = literal(d.Stored), literal(d.Incoming)
	}
	stored, incoming = contrasted(stored, incoming)
	return Change{fieldName(d.Path), stored, incoming, v.classOf(d)}
}

// classFresh is that of a field in which the team has declared that the sends of one thing may differ.
const classFresh reconcile.Class = "fresh"

var classOrder = []reconcile.Class{
	reconcile.ClassMaterial, reconcile.ClassCosmetic, classFresh, reconcile.ClassVolatile,
}

func (v Visit) classOf(d reconcile.Difference) reconcile.Class {
	repeat := v.Detail.Kind == reconcile.KindDuplicate || v.Detail.Kind == reconcile.KindPossibleDuplicate
	if repeat && d.Class == reconcile.ClassMaterial && v.Detail.Profile.IsFresh(v.Detail.Original, d.Path) {
		return classFresh
	}
	return d.Class
}

func (v Visit) incomingStatus() Label {
	times := ""
	if v.Detail.Attempts > 1 {
		times = " " + Count(v.Detail.Attempts, "time")
	}
	switch v.Detail.Kind {
	case reconcile.KindConflict:
		return Label{Text: "Refused" + times, Tone: Danger}
	case reconcile.KindSwallowed:
		return Label{Text: "Answered with the original’s result" + times, Tone: Danger}
	case reconcile.KindDuplicate, reconcile.KindPossibleDuplicate:
		// The case's attempts are those of all its sends, and this side is only the latest.
		return Label{Text: "Sent later", Tone: Neutral}
	default:
		return Label{Text: "Sent" + times, Tone: Neutral}
	}
}

// Progress labels a send by its fate, and its result's state if that is known.
func Progress(send reconcile.Send) Label {
	label := Fate(send.Fate)
	switch {
	case send.Unrecognised:
		label = Label{Text: "In an unknown state", Tone: Warning}
	case send.Idle:
		label = Label{Text: "Waiting", Tone: Warning}
	case send.Underway && send.Money.Positive():
		label = Label{Text: "Under way", Tone: Warning}
	}
	if send.State != "" && send.State != string(send.Fate) {
		label.Text += ": " + inWords(send.State)
	}
	return label
}

func identityChanges(stored, incoming reconcile.Request) []Change {
	var changes []Change
	for _, part := range [][3]string{
		{"Operation", stored.Operation, incoming.Operation},
		{"Event", stored.EventID, incoming.EventID},
		{"Event version", stored.EventVersion, incoming.EventVersion},
		{"Customer", material.FoldSubject(stored.Subject), material.FoldSubject(incoming.Subject)},
	} {
		if name, a, b := part[0], part[1], part[2]; a != "" && b != "" && a != b {
			first, second := contrasted(Value{Text: a}, Value{Text: b})
			changes = append(changes, Change{name, first, second, reconcile.ClassMaterial})
		}
	}
	return changes
}

// Canonical is a request's content in the form that is compared.
func Canonical(request reconcile.Request) string {
	return string(material.Parse(string(request.Material), request.ContentType).Canonical())
}

var classes = map[reconcile.Class]Label{
	reconcile.ClassMaterial: {"Matters", Warning, "This changes what the request asks for"},
	reconcile.ClassCosmetic: {"Cosmetic", Neutral, "The same value, written another way"},
	classFresh:              {"Expected", Neutral, "Your team has said that this differs from send to send"},
	reconcile.ClassVolatile: {"Ignored", Neutral, "This changes from try to try, and means nothing to the customer"},
}

func Class(class reconcile.Class) Label { return classes[class] }

// Remark says what the list of changes does not show, or is empty.
func (c Comparison) Remark() string {
	switch {
	case c.More > 0:
		return "And " + Count(c.More, "more difference") + ", in the raw form."
	case c.Stored.Request.Material == "" || c.Incoming.Request.Material == "":
		return "The contents cannot be compared, because no record gives both."
	case len(c.Changes) == 0:
		return "Every field is the same."
	}
	return ""
}
