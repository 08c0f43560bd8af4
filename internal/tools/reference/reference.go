// Package reference prints the program's own tables.
package reference

import (
	"fmt"
	"strings"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/reconcile"
)

// A topic has a list, and may have more to say of each name in it.
type topic struct {
	name, about string
	list        func(*terminal.Text)
	one         func(name string) (string, error)
}

var topics = []topic{
	{"profiles", "The built-in receivers. With a name, that whole profile as configuration.", listProfiles, oneProfile},
	{"formats", "Webhooks, traces, logs and exports. With a name, how to set it up.", listFormats, oneFormat},
	{"fields", "The fields of a record.", listFields, nil},
	{"causes", "Why a case opens, with the usual advice, and the clues that it may list.", listCauses, nil},
	{"risks", "What a decision may have to acknowledge.", listRisks, nil},
}

// Text is the reference on a topic, or on one name in it. Without a topic it lists them.
func Text(topicName, name string) (string, error) {
	var text terminal.Text
	var known []string
	for _, t := range topics {
		switch {
		case topicName == "":
			entry(&text, t.name, t.about)
		case topicName != t.name:
			known = append(known, t.name)
		case name == "":
			t.list(&text)
		case t.one == nil:
			return "", fmt.Errorf("%s takes no name", t.name)
		default:
			return t.one(name)
		}
	}
	if len(known) == len(topics) {
		return "", noSuch("topic", topicName, known)
	}
	return text.String(), nil
}

func noSuch(thing, name string, known []string) error {
	return fmt.Errorf("there is no %s %q; there are: %s", thing, name, strings.Join(known, ", "))
}

func entry[Name ~string](text *terminal.Text, name Name, prose string) {
	text.Paragraph(fmt.Sprintf("%-20s  ", name), prose)
}

func listFields(text *terminal.Text) {
	for _, name := range ingest.Fields() {
		entry(text, name, ingest.Meaning(name)+".")
	}
}

func listRisks(text *terminal.Text) {
	for _, risk := range cases.AllRisks() {
		entry(text, risk, risk.Warning())
	}
}

func listCauses(text *terminal.Text) {
	for _, group := range []struct {
		kind    reconcile.Kind
		heading string
	}{
		{reconcile.KindConflict, "The causes of a conflict, or of a swallowed request:"},
		{reconcile.KindDuplicate, "Of a duplicate, or a possible_duplicate, for which the advice is verify or review:"},
		{reconcile.KindUnconfirmed, "Of an unconfirmed request:"},
	} {
		text.Linef("%s", group.heading)
		for _, cause := range reconcile.Causes(func(f reconcile.CauseFacts) bool { return f.Kind == group.kind }) {
			facts := cause.Facts()
			entry(text, cause, fmt.Sprintf("%s (%s). %s", facts.Title, facts.Usually, facts.Shown))
		}
		text.Blank()
	}
	text.Linef("The clues, with what each suggests. A case's repair starts from the first that applies:")
	for name, repair := range reconcile.Clues {
		entry(text, name, repair)
	}
}
