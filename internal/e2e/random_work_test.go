package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestRandomWorkNeverIssuesTwoKeysForOneRequestOrLosesADecision(t *testing.T) {
	t.Parallel()
	const orders = 6
	random, s := seeded(t), serve(t, withConfig(t, "receivers: {sms: {approval: [reissue]}}"))
	other, _ := s.colleague("other", "operator")
	people, risks := []string{adminToken, other}, acknowledging(strings.Fields("may_have_been_sent already_sent same_content already_instructed nothing_sent")...)
	for n := range orders {
		s.open(conflict(fmt.Sprint(n))...)
	}
	var acknowledged sync.Map
	for round := range scaled(40, 600) {
		var steps sync.WaitGroup
		all := s.cases("")
		for range 5 {
			c, order, who := all[random.IntN(len(all))], fmt.Sprint(random.IntN(orders)), people[random.IntN(2)]
			action := []string{"reissue", "reissue", "reissue", "preserve", "dismiss"}[random.IntN(5)]
			steps.Go([]func(){
				func() {
					if a := s.decide(who, c, action, risks); a.status == 201 {
						acknowledged.Store(decode[decision](a).ID, true)
					} else if a.status == 500 {
						t.Errorf("a decision got %s", a.body)
					}
				},
				func() {
					for _, d := range c.Decisions {
						if d.Status == "proposed" && s.as(who, "POST /decisions/"+d.ID+"/approve", nil).status == 500 {
							t.Error("an approval got 500")
						}
					}
				},
				func() { s.as(who, "POST /cases/"+c.ID+"/reopen", object{"reason": "Unsure."}) },
				// The same request is refused under a second key too, and so has two cases.
				func() {
					second := under("second-" + order)
					s.ingest([]object{text(order, "packed", time.Hour, sent("packed-"+order), second), with(refusedDelay(order, time.Minute), second)})
				},
				func() {
					if a := s.as(who, "POST /bulk", object{"filter": object{"state": "open"}}); a.status == 201 {
						s.as(who, "POST /bulk/"+decode[bulk](a).ID+"/start", with(risks, object{"action": action, "reason": "All at once.", "per_minute": 6000}))
					}
				},
				func() { s.ingest(text(order, "delayed", time.Minute, under("own-"+order))) },
			}[[]int{0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 5}[random.IntN(15)]])
		}
		if round%10 == 9 {
			time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
			s.restart()
		}
		steps.Wait()
	}
	checkDecisions(t, s, &acknowledged)
}

func checkDecisions(t *testing.T, s *server, acknowledged *sync.Map) {
	keyOf := map[string]string{}
	for _, c := range s.cases("") {
		for _, d := range c.Decisions {
			if acknowledged.Delete(d.ID); d.Key != "" && cmp.Or(keyOf[c.Subject], d.Key) != d.Key {
				t.Errorf("%s has the new keys %s and %s", c.Subject, keyOf[c.Subject], d.Key)
			}
			keyOf[c.Subject] = cmp.Or(keyOf[c.Subject], d.Key)
		}
	}
	for id := range acknowledged.Range {
		t.Errorf("decision %v was lost", id)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(keyOf)), func(key string) bool { return key != "" }) {
		t.Error("no key was issued")
	}
	s.verify(s.bundle(""), "")
}
