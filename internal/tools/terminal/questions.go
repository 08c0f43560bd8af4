package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/samekey/samekey/reconcile"
)

// Questions adds each question with the settings that would answer it.
func (t *Text) Questions(questions []reconcile.Question) {
	for i, q := range questions {
		t.Blank()
		t.Paragraph(fmt.Sprintf("%d. ", i+1), q.Text)
		t.Linef("   Answer with --config, under receivers: %s:", q.Receiver)
		for _, answer := range answersTo(q) {
			t.Linef("   %-14s %s", answer[0], answer[1])
		}
	}
}

func answersTo(q reconcile.Question) [][2]string {
	switch q.About {
	case reconcile.TopicRepeats:
		route := fmt.Sprintf("operations: [{match: %q, ", cmp.Or(q.Operation, "**"))
		limit := "once_per: 24h"
		if q.Same != nil {
			limit = "once_per: 1m, same: " + strings.ReplaceAll(fmt.Sprintf("%q", q.Same), `" "`, `", "`)
		}
		return [][2]string{{"A bug", route + limit + "}]"}, {"Normal", route + "repeats: separate}]"}}
	case reconcile.TopicState:
		list := fmt.Sprintf(": [%q]", q.State)
		return [][2]string{{"Took effect", "settled" + list}, {"Under way", "underway" + list}, {"Waits", "idle" + list}, {"Nothing", "undone" + list}}
	case reconcile.TopicAnswer:
		rule := fmt.Sprintf("answers: [{status: %d, code: %q, ", q.Status, q.Code)
		if q.Says != "" {
			rule += fmt.Sprintf("says: %q, ", q.Says)
		}
		return [][2]string{{"Made before", rule + "means: conflict}]"}, {"Still running", rule + "means: in_flight}]"}, {"A refusal", rule + "means: rejected}]"}}
	}
	return [][2]string{{"Yes", fmt.Sprintf("%s_from: %q", q.Field, q.Path)}, {"No", fmt.Sprintf("not_identity: [%q]", q.Path)}}
}
