package intake_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/intake"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/reconcile"
)

const counting = "records WHERE NOT voided"

func TestALogThatIsSentAgainUnderAnotherMappingCountsOnceByItsNewReading(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Source = s.NewSource(Object{"name": "log", "receiver": "sms", "map": []string{"event_id=batch"}})
	line := func(token, order string, status int, age time.Duration) Object {
		return Object{"time": Ago(age), "token": token, "order": order, "batch": "b" + order, "status": status}
	}
	log := []Object{line("k", "1", 201, 2*time.Hour), line("k", "2", 409, time.Hour), line("m", "3", 201, time.Hour)}
	sendUnder := func(rules ...string) {
		s.Admin(204, "PATCH /sources/log", Object{"map": rules})
		Eventually(t, "the new reading is stored", func() bool { return Decode[Receipt](s.Ingest(log)).Accepted == 3 })
		s.Settle()
	}
	s.Post(log...)
	sendUnder("event_id=order", "key=token")
	Equal(t, "records that count", CountRows(s, counting), 3)
	Equal(t, "the cause that only the new reading shows", s.Cases("key=k")[0].Cause, "key_reused")
	Equal(t, "sent once more", Decode[Receipt](s.Ingest(log)).Duplicates, 3)

	sendUnder("event_id=batch")
	Equal(t, "records under the first mapping again", CountRows(s, counting), 3)
	s.Check()
}

func TestACaseThatWasWorkedOnKeepsItsReadingAndANewSourceOfTheNameReplacesTheRest(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Source = s.NewSource(Object{"name": "log", "caller": "chekout"})
	log := append(Duplicate("a"), Text("b", "shipped", time.Hour, Sent("msg-b")))
	for _, line := range log {
		delete(line, "caller")
	}
	handled := s.Open(log...)
	s.Decided(handled, "handled")

	s.Admin(204, "DELETE /sources/log", nil)
	s.Source = s.NewSource(Object{"name": "log", "caller": "checkout"})
	got := Decode[Receipt](s.Expect(200, s.Ingest(log)))
	s.Settle()
	Equal(t, "accepted", got.Accepted, 1)
	Equal(t, "duplicates", got.Duplicates, 2)
	Equal(t, "records that count", CountRows(s, counting), 3)
	Equal(t, "cases", CountRows(s, "cases"), 1)
	Equal(t, "its state", s.Show(handled.ID).State, "resolved")
}

func TestAnImportReplacesOnlyOtherReadingsOfTheSameRequests(t *testing.T) {
	t.Parallel()
	const firstRow = "paid_at,refunded_at,pay_key,refund_key,order,cart,status\n" +
		"2026-01-05 10:00,2026-01-06 10:00,p1,r1,o1,c1,200\n"
	const table = firstRow + "2026-01-05 11:00,2026-01-06 11:00,p2,r2,o2,c2,200\n"
	s := Start(t)
	service := AppOf(s).Intake
	options := Must(service.ReadingOptions(t.Context(), ingest.Binding{}))
	for _, step := range []struct {
		name, text, zone  string
		columns           ingest.Columns
		replaced, records int
	}{
		{"at first", table, "", ingest.Columns{"time": "paid_at", "key": "pay_key", "event_id": "cart"}, 0, 2},
		{"another order", table, "", ingest.Columns{"time": "paid_at", "key": "pay_key", "event_id": "order"}, 2, 2},
		{"the rows' other requests", table, "", ingest.Columns{"time": "refunded_at", "key": "refund_key"}, 0, 4},
		{
			"one line, in another zone", firstRow, "Asia/Tokyo",
			ingest.Columns{"time": "paid_at", "key": "pay_key", "event_id": "order"},
			1, 4,
		},
	} {
		open := func(m ingest.Mapping) (*ingest.File, error) {
			return ingest.OpenFile(strings.NewReader(step.text), "orders.csv", m, options)
		}
		m := ingest.Mapping{Columns: step.columns, Timezone: step.zone, Defaults: ingest.Binding{Receiver: "pay"}}
		in := intake.Input{Name: "orders.csv", File: Must(open(m)), Mapping: m, Reopen: open}
		sum := Must(service.Import(t.Context(), auth.CommandLine, in, func(ingest.Batch) {}))
		Equal(t, step.name+": replaced", sum.Replaced, step.replaced)
		Equal(t, step.name+": records that count", CountRows(s, counting), step.records)
	}
}

func TestACaseKeepsItsReadingForWhatWasDoneBeforeAMerger(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Source = s.NewSource(Object{"name": "log", "side": "caller"})
	anonymous := Object{"event_id": "", "subject": "", "material": ""}
	first := s.Open(Text("a", "shipped", 2*time.Hour, anonymous))
	second := s.Open(Text("a", "shipped", time.Hour, anonymous, Under("b")))
	s.Decided(second, "handled")
	s.Admin(204, "POST /cases/"+second.ID+"/reopen", Object{"reason": "Too soon."})
	log := []Object{
		Text("a", "shipped", 2*time.Hour, Sent("one"), Object{"release": "1"}),
		Text("a", "shipped", time.Hour, Sent("two"), Under("b"), Object{"release": "1"}),
	}
	s.Post(log...)
	s.Settle()
	Equal(t, "the case that is kept", s.Show(second.ID).ID, first.ID)

	s.Admin(204, "DELETE /sources/log", nil)
	s.Source = s.NewSource(Object{"name": "log", "map": []string{"instance=release"}})
	s.Post(log...)
	Equal(t, "voided", CountRows(s, "records WHERE voided"), 0)
}

func importAs(s *Server, text string, m ingest.Mapping) intake.Imported {
	service, ctx := AppOf(s).Intake, s.T.Context()
	options := Must(service.ReadingOptions(ctx, ingest.Binding{}))
	open := func(m ingest.Mapping) (*ingest.File, error) {
		return ingest.OpenFile(strings.NewReader(text), "orders", m, options)
	}
	m.Defaults.Receiver = "pay"
	in := intake.Input{Name: "orders", File: Must(open(m)), Mapping: m, Reopen: open}
	return Must(service.Import(ctx, auth.CommandLine, in, func(ingest.Batch) {}))
}

func TestVoidingAnImportBringsBackWhatItReplaced(t *testing.T) {
	t.Parallel()
	s := Start(t)
	// A letter imports the line with that column as its event, and a digit voids the import of that place.
	for steps, want := range map[string]string{
		"ab1": "a", "ab10": "", "ab01": "", "abc2": "b", "abc1": "c", "abc12": "a",
		"abb1": "b", "abb12": "a", "aab02": "a", "aba2": "b", "abcb3": "c", "abcb321": "a",
	} {
		table := "time,key,status,a,b,c\n2026-01-05T10:00:00Z,<" + steps + ">,200,event-a,event-b,event-c\n"
		var imports []int64
		for _, step := range steps {
			if step >= 'a' {
				m := ingest.Mapping{Columns: ingest.Columns{"event_id": string(step)}}
				imports = append(imports, importAs(s, table, m).Submission)
			} else {
				s.Admin(204, fmt.Sprintf("POST /submissions/%d/void", imports[step-'0']), Object{"reason": "A mistake."})
			}
		}
		ofLine := counting + " AND facts LIKE '%<" + steps + ">%'"
		Equal(t, steps+": records that count", CountRows(s, ofLine), len(want))
		Equal(t, steps+": by that reading", CountRows(s, ofLine+" AND facts LIKE '%event-"+want+"%'"), len(want))
	}
	s.Settle()
	s.Check()
}

func TestOfTwoReadingsThatArriveTogetherOneStillCounts(t *testing.T) {
	t.Parallel()
	s, ctx := Start(t), t.Context()
	service := AppOf(s).Intake
	body := fmt.Sprintf(`{"time":%q,"receiver":"sms","key":"k","status":201,"a":"1","b":"2"}`, Ago(time.Hour))
	options := Must(service.ReadingOptions(ctx, ingest.Binding{}))
	options.Header = map[string][]string{"Content-Type": {"application/json"}}
	// Each is as a server knows the source for a while after a change.
	senderUnder := func(rule string) intake.Sender {
		s.Admin(204, "PATCH /sources/log", Object{"map": []string{rule}})
		return Must(service.Sender(ctx, "log"))
	}
	send := func(from intake.Sender, meanwhile func()) {
		records := Must(from.Mapping.ReadRequest(strings.NewReader(body), "application/json", "", options)).Records
		replacer := service.RequestReplacer(from, []byte(body), options, records)
		defer replacer.Stop()
		Must(replacer.Around(ctx, records, 0, func(records []reconcile.Record) error {
			defer meanwhile()
			_, err := service.Receive(ctx, records, slices.Repeat([]int32{from.ID}, len(records)))
			return err
		}))
	}
	s.NewSource(Object{"name": "log", "map": []string{"event_id=a"}})
	byB, byA := senderUnder("event_id=b"), senderUnder("event_id=a")
	send(byA, func() {})
	send(byB, func() { send(byA, func() {}) })
	Equal(t, "records that count", CountRows(s, counting), 1)
}
