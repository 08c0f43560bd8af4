package audit

import (
	"maps"
	"testing"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/samekey/samekey/internal/domain/cases"
)

func TestAWithdrawalVerifiesAsItWasLogged(t *testing.T) {
	author := cases.Person{ID: "1", Name: "Ana"}
	for _, row := range []struct {
		name, action   string
		logged, stored bool
		sound          bool
	}{
		{"by an earlier release", Rejected, false, false, true},
		{"today", Withdrawn, true, true, true},
		{"an answer that the database now denies", Rejected, false, true, false},
		{"an answer that the database made up", Withdrawn, true, false, false},
	} {
		d := &cases.Decision{ID: "d", CaseID: "c", Status: cases.Proposed, By: author, NeedsApproval: true}
		replay, index := NewReplay(), int64(0)
		log := func(action string) {
			event := DecisionEvent(action, new(cases.Case), d)
			leaf, err := Entry{Index: index, Action: event.Action, Target: event.Target, Facts: event.Facts}.leaf()
			if err != nil {
				t.Fatal(err)
			}
			replay.Add(index, tlog.RecordHash(leaf), string(leaf))
			index++
		}
		log(Decided)
		d.Status, d.Reviewer, d.LoggedWithdrawn = cases.Rejected, author, row.logged
		log(row.action)
		d.LoggedWithdrawn = row.stored
		facts := choiceFacts(d)
		maps.Copy(facts, outcomeFacts(d))
		if replay.Hold(Statement{CaseID: "c", Facts: facts, LogSize: index}); row.sound != (len(replay.Problems) == 0) {
			t.Errorf("%s: %v", row.name, replay.Problems)
		}
	}
}
