package judge_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestTwinsWhichCommitAtOnceAreDuplicates(t *testing.T) {
	t.Parallel()
	const pairs = 100
	s := Start(t).StartWorkers()
	servers := []*Server{s, s.Twin().StartWorkers()}
	for order := range pairs {
		var both sync.WaitGroup
		for i, twin := range Duplicate(fmt.Sprint("order-", order)) {
			both.Go(func() { Equal(t, "status", servers[i].Ingest(twin).Status, 200) })
		}
		both.Wait()
	}
	s.Settle()
	Equal(t, "duplicates", len(s.Cases("state=open&kind=duplicate")), pairs)
}

func TestAHealthyKeyIsReadBackOnlyIfSomethingBearsOnIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for _, order := range []string{"alone", "retried"} {
		told := Text(order, "shipped", time.Hour, Sent("msg-"+order))
		s.Post(told, With(told, Object{"side": "receiver", "event_id": ""}))
	}
	s.Post(Text("retried", "shipped", time.Minute, Sent("msg-retried")))
	s.Post(Duplicate("twin")...)
	// Whatever is read back now is set aside.
	s.SQL(`UPDATE records SET facts = 'not JSON'`)
	s.Twin().Settle()
	Equal(t, "set aside", len(Decode[struct {
		SetAside []Object `json:"set_aside"`
	}](s.Admin(200, "GET /set-aside", nil)).SetAside), 3)
}

func TestWhatWasPlainWhenItArrivedIsJudgedByANewerConfiguration(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Post(Text("a", "shipped", time.Hour, Sent("first")))
	s.Configure("receivers: {sms: {operations: [{match: POST /messages, expects: [delivery]}]}}")
	// As for a record that a server with the old configuration stored after all others were queued.
	s.SQL(`UPDATE configurations SET rejudge_from = NULL; DELETE FROM pending WHERE plain IS NULL`)
	s.Twin().Settle()
	Equal(t, "cases", len(s.Cases("state=open")), 1)
}

func TestAPaymentAndItsStateAreReadBackOnlyIfSomethingElseBearsOnThem(t *testing.T) {
	t.Parallel()
	event := func(payment, order, state string) []Object {
		about := Object{"time": Ago(time.Hour), "receiver": "stripe", "side": "receiver", "result_id": payment}
		return []Object{
			With(about, Object{"key": "k" + payment, "event_id": order, "subject": "cus_1", "amount": 9, "currency": "EUR"}),
			With(about, Object{"type": "state", "state": state}),
		}
	}
	s := Start(t)
	s.Post(slices.Concat(event("pi_1", "once", "succeeded"), event("pi_2", "twice", "succeeded"))...)
	s.Settle()
	s.Post(event("pi_3", "twice", "succeeded")...)
	s.Settle()
	Equal(t, "cases", len(s.Cases("state=open")), 1)

	s.Post(slices.Concat(event("pi_4", "alone", "succeeded"), event("pi_5", "refunded", "refunded"))...)
	// Whatever is read back now is set aside: the refunded payment's two units.
	s.SQL(`UPDATE records SET facts = 'not JSON' WHERE facts ~ 'pi_[45]'`)
	s.Twin().Settle()
	Equal(t, "set aside", CountRows(s, "set_aside"), 2)
}
