package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/testing/simulation"
)

// judgement is a case without what only a server adds.
func judgement(c object) string {
	for own := range strings.FieldsSeq("id state version problem overcharge tickets attention opened_at updated_at live record_count decisions records context sends") {
		delete(c, own)
	}
	// A server also offers a plan for the several results of a request whose case is no duplicate.
	if c["kind"] != "duplicate" && c["kind"] != "possible_duplicate" {
		for planned := range strings.FieldsSeq("keep reverse refund owed overpaid") {
			delete(c, planned)
		}
	}
	return string(must(json.Marshal(c)))
}

// agreesWithReconcile holds the server's cases and scorecard against the offline answer on a ledger.
func (s *server) agreesWithReconcile(ledger string, args ...string) {
	s.t.Helper()
	s.settle()
	type verdicts struct {
		Cases     []object
		Scorecard []object
		Next      string
		Counting  bool
	}
	offline := decode[verdicts](answer{body: []byte(run(s.t, 0, append([]string{"reconcile", "--json", writeFile(s.t, "ledger.jsonl", ledger)}, args...)...))})
	balance := map[string]int{}
	for _, c := range offline.Cases {
		balance[judgement(c)]++
	}
	for page := (verdicts{}); page.Cases == nil || page.Next != ""; {
		page = decode[verdicts](s.admin(200, "GET /cases?limit=500&cursor="+page.Next, nil))
		for _, c := range page.Cases {
			if c["state"] != "cleared" {
				balance[judgement(c)]--
			}
		}
	}
	for c, count := range balance {
		if count != 0 {
			s.t.Errorf("offline has %+d of %.1500s", count, c)
		}
	}
	if len(offline.Cases) == 0 {
		s.t.Error("the ledger has no case to compare")
	}
	var scored verdicts
	for scored.Counting = true; scored.Counting; {
		time.Sleep(10 * time.Millisecond)
		scored = decode[verdicts](s.admin(200, "GET /scorecard", nil))
	}
	if len(args) == 0 {
		equal(s.t, "scorecard", fmt.Sprint(scored.Scorecard), fmt.Sprint(offline.Scorecard))
	}
}

// postShuffled posts each line by itself, from several senders to several servers.
func postShuffled(t testing.TB, ledger string, servers ...*server) {
	records := slices.Collect(strings.Lines(ledger))
	seeded(t).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	var senders sync.WaitGroup
	for some := range slices.Chunk(records, 1+len(records)/8) {
		senders.Go(func() {
			for i, record := range some {
				if a := servers[i%len(servers)].ingest([]byte(record)); a.status != 200 {
					t.Errorf("got %d %s", a.status, a.body)
				}
			}
		})
	}
	senders.Wait()
}

func (s *server) twin() *server {
	other := serveOn(s.t, s.database)
	other.source = s.source
	return other
}

func TestTheServerAgreesWithReconcileOnEveryScenarioAndAfterAChangeOfConfiguration(t *testing.T) {
	t.Parallel()
	var ledger string
	for _, path := range must(filepath.Glob("../../reconcile/ledgertest/testdata/scenarios/*.json")) {
		for _, record := range decode[struct{ Records []map[string]json.RawMessage }](answer{body: must(os.ReadFile(path))}).Records {
			record["account"] = must(json.Marshal(filepath.Base(path) + string(record["account"])))
			ledger += string(must(json.Marshal(record))) + "\n"
		}
	}
	s := serve(t)
	postShuffled(t, ledger, s, s.twin())
	s.agreesWithReconcile(ledger)

	changed := withConfig(t, "receivers: {messagehop: {material: [/recipient, /variables], event_id_from: /client_reference, retention: 1h}}")
	s.restart(changed)
	s.agreesWithReconcile(ledger, changed)
	s.command(0, "check")
}

func TestTheServerAgreesWithReconcileOnASimulatedWorld(t *testing.T) {
	t.Parallel()
	random := seeded(t)
	var ledger []byte
	for _, r := range simulation.New(*seed, scaled(1200, 20_000), time.Now().Add(-48*time.Hour)).Records {
		// Records that leave things out are linked in other ways.
		for _, field := range []*string{&r.EventID, &r.Subject, (*string)(&r.Material)} {
			if random.IntN(3) == 0 {
				*field = ""
			}
		}
		if random.IntN(5) > 0 {
			ledger = append(ingest.AppendJSON(ledger, &r), '\n')
		}
	}
	s := serve(t)
	postShuffled(t, string(ledger), s)
	s.agreesWithReconcile(string(ledger))
}

func TestTheServerAgreesWithReconcileOnOddLedgers(t *testing.T) {
	t.Parallel()
	var ledger []byte
	for n := range uint64(scaled(60, 3000)) {
		for _, r := range simulation.Odd(*seed<<32 + n) {
			ledger = append(ingest.AppendJSON(ledger, &r), '\n')
		}
	}
	s := serve(t)
	postShuffled(t, string(ledger), s, s.twin())
	s.agreesWithReconcile(string(ledger))
	s.command(0, "check")
}

func TestACaseOpensWithTimeAndKeepsItsIDAsEvidenceArrives(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "grace: 2s"))
	s.post(text("a", "shipped", 0))
	eventually(t, "the grace is over", func() bool { return len(s.cases("state=open")) == 1 })
	c := s.cases("")[0]
	s.admin(204, "POST /cases/"+c.ID+"/notes", object{"text": "Looking into it."})

	s.post(text("a", "shipped", 0, sent("first"), object{"side": "receiver"}))
	eventually(t, "the cause changes", func() bool { return s.show(c.ID).Cause == "lost_response" })
	s.post(text("a", "shipped", 0, sent("first")))
	s.awaitState(c.ID, "cleared")
	s.post(text("a", "shipped", 0, sent("second"), under("again")))
	equal(t, "kind", s.awaitState(c.ID, "open").Kind, "duplicate")
	equal(t, "cases", len(s.cases("")), 1)
}

func TestTwoCasesThatTurnOutToBeOneMergeWithTheirHistory(t *testing.T) {
	t.Parallel()
	s := serve(t)
	anonymous := object{"event_id": "", "subject": "", "material": ""}
	first, second := s.open(text("a", "shipped", 2*time.Hour, anonymous)), s.open(text("a", "shipped", time.Hour, anonymous, under("b")))
	s.decided(second, "handled")
	s.post(text("a", "shipped", 2*time.Hour, sent("one")), text("a", "shipped", time.Hour, sent("two"), under("b")))
	s.settle()
	merged := s.show(first.ID)
	equal(t, "merged", fmt.Sprintln(s.show(second.ID).ID, merged.Kind, merged.State, len(merged.Decisions)), merged.ID+" duplicate open 1\n")
	equal(t, "cases", len(s.cases("")), 1)
	s.verify(s.bundle(""), "")
}

func TestAKeyThatCannotBeJudgedIsSetAsideAndStopsNoOther(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.open(conflict("broken")...)
	s.sql(`UPDATE records SET facts = 'not JSON'`)
	s.open(append(conflict("sound"), refusedDelay("broken", time.Minute))...)
	equal(t, "set aside", len(decode[struct {
		SetAside []object `json:"set_aside"`
	}](s.admin(200, "GET /set-aside", nil)).SetAside), 1)
}

func TestARetryStormIsOneCaseThatCanBeDecided(t *testing.T) {
	t.Parallel()
	s := serve(t)
	c := s.open(conflict("a")...)
	var storm []object
	for i := range 3000 {
		storm = append(storm, refusedDelay("a", time.Minute+time.Duration(i)*time.Millisecond))
	}
	s.post(storm...)
	s.settle()
	equal(t, "attempts", s.show(c.ID).Attempts, 3001)
	s.decided(c, "reissue")
}

func TestNamesTakenFromMaterialMayHoldAnything(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "receivers: {sms: {event_id_from: /name, subject_from: /name, amount_from: /name}}"))
	for i, name := range []string{"a\x00b", strings.Repeat(rand.Text(), 4000), "1e999"} {
		pair, unnamed := conflict(fmt.Sprint(i)), object{"event_id": "", "subject": ""}
		s.decided(s.open(with(pair[0], unnamed), with(pair[1], unnamed, object{"material": object{"name": name}})), "reissue")
	}
	s.command(0, "check")
}
