package intake_test

import (
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/intake"
	. "github.com/samekey/samekey/internal/testing/servertest"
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
