package judge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/samekey/samekey/reconcile"
)

// nameless is a send under a key of its own, with no subject.
func nameless(second int, change func(*reconcile.Record)) reconcile.Record {
	return send(float64(second), func(r *reconcile.Record) {
		if r.Key, r.Subject = fmt.Sprint("key-", second), ""; change != nil {
			change(r)
		}
	})
}

func lose(r *reconcile.Record) { r.Status, r.ResultID = 0, "" }

func TestAHotEventIsJudgedOneContentAtATime(t *testing.T) {
	t.Parallel()
	c := newCourt(t)
	sale := func(second, content int) reconcile.Record {
		return nameless(second, func(r *reconcile.Record) {
			r.EventID, r.Material = "sale", reconcile.Body(fmt.Sprintf(`{"n":%d}`, content))
		})
	}
	c.add(sale(1, 1), sale(2, 2), sale(3, 3))
	c.add(sale(4, 2))
	found, alone, twin := c.agrees(), c.groupSize(sale(3, 3)), c.groupSize(sale(4, 2))
	if found != 1 || alone != 1 || twin != 2 {
		t.Errorf("%d cases; one send is read among %d, and a twin among %d", found, alone, twin)
	}

	if surveyed := slices.Max(c.survey()); surveyed != 4 {
		t.Errorf("the scorecard sees %d of the event's records together", surveyed)
	}

	withoutContent := sale(5, 0)
	withoutContent.Material = ""
	c.add(withoutContent)
	c.add(sale(6, 6))
	c.agrees()
}

func TestAnUnansweredCommonBodyDrawsInNoSendPastItsHorizon(t *testing.T) {
	t.Parallel()
	const hour = 3600
	c := newCourt(t)
	c.add(nameless(0, lose))
	var first []reconcile.Record
	for n := range 8 {
		first = append(first, nameless(hour+n, nil))
	}
	void := c.addByMistake(first...)
	c.add(nameless(3*hour, nil))
	if read := c.groupSize(nameless(3*hour, nil)); read != 1 {
		t.Errorf("a late send is read among %d records", read)
	}

	void()
	c.add(nameless(4*hour, nil))
	if c.agrees(); len(c.cases()[0].Perhaps) != 2 {
		t.Errorf("after the void, the case lists %d sends", len(c.cases()[0].Perhaps))
	}
}

func TestCrowdsComeToRestAtTheAnswerOfTheWhole(t *testing.T) {
	t.Parallel()
	changes := []func(*reconcile.Record){
		lose,
		func(r *reconcile.Record) { r.EventID = "sale" },
		func(r *reconcile.Record) { r.EventID, r.Material = "sale", `{"text":"other"}` },
		func(r *reconcile.Record) { r.Subject = "ada" },
		func(r *reconcile.Record) { r.Key, r.ResultID = "", "ok" },
		func(r *reconcile.Record) { r.Side = reconcile.SideReceiver },
		func(r *reconcile.Record) { r.Operation = "" },
		func(r *reconcile.Record) { r.Key = "key-0" },
		func(r *reconcile.Record) {
			*r = reconcile.Record{Type: reconcile.TypeState, Time: r.Time, Receiver: r.Receiver, State: "refunded"}
			r.ResultID = fmt.Sprint("message-", 200*(r.Time.Second()%9+4))
		},
	}
	batches := make([][]reconcile.Record, 6)
	for seed := *firstSeed; seed < *firstSeed+*ledgers/10; seed++ {
		random := rand.New(rand.NewPCG(seed, 1))
		for n := range 30 {
			r := nameless(200*n, nil)
			if n == int(seed%3) {
				lose(&r)
			} else if i := random.IntN(4 * len(changes)); i < len(changes) {
				changes[i](&r)
			}
			r.Account = fmt.Sprint("crowd-", seed)
			// Most come in order of time, as they must for a horizon to be set before them.
			batch := n * len(batches) / 30
			if random.IntN(4) == 0 {
				batch = random.IntN(len(batches))
			}
			batches[batch] = append(batches[batch], r)
		}
	}
	c := newCourt(t)
	for _, batch := range batches {
		c.add(batch...)
		c.agrees()
	}
}

func TestSendsWithoutAKeyThatWereAnsweredOKAreReadApart(t *testing.T) {
	t.Parallel()
	c := newCourt(t)
	records := []reconcile.Record{acknowledged(1), acknowledged(2), acknowledged(3)}
	for i := range records {
		records[i].Key = ""
	}
	c.add(records...)
	if read := c.groupSize(records[0]); read != 1 {
		t.Errorf("it is read among %d records", read)
	}
}
