package judge

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first odd ledger")
	ledgers   = flag.Uint64("ledgers", 300, "how many odd ledgers to try")
)

func TestOddLedgersComeToRestAtTheAnswerOfTheWhole(t *testing.T) {
	t.Parallel()
	batches := make([][]reconcile.Record, 8)
	for seed := *firstSeed; seed < *firstSeed+*ledgers; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		among := 1 + random.IntN(len(batches))
		for _, r := range simulation.Odd(seed) {
			i := random.IntN(among)
			batches[i] = append(batches[i], r)
		}
	}
	c := newCourt(t)
	for _, batch := range batches {
		c.add(batch...)
	}
	if c.agrees() == 0 {
		t.Error("there is no case to compare")
	}
	c.surveysEachRecordOnce()
}

func TestOddLedgersComeToRestAfterAVoid(t *testing.T) {
	t.Parallel()
	var sound, mistaken []reconcile.Record
	for seed := *firstSeed; seed < *firstSeed+*ledgers; seed++ {
		for i, r := range simulation.Odd(seed) {
			if (uint64(i)+seed)%3 == 0 {
				r.Build = "mistaken"
				mistaken = append(mistaken, r)
			} else {
				sound = append(sound, r)
			}
		}
	}
	c := newCourt(t)
	void := c.addByMistake(mistaken...)
	c.add(sound...)
	void()
	if c.agrees() == 0 {
		t.Error("there is no case to compare")
	}
}

// send is a success, some seconds from the start of an era.
func send(second float64, change func(*reconcile.Record)) reconcile.Record {
	r := reconcile.Record{
		Time: simulation.OddMoment.Add(time.Duration(second * float64(time.Second))), Receiver: "sms",
		Operation: "POST /messages", Subject: "ada", Material: `{"text":"hello"}`, Status: 200,
		ResultID: fmt.Sprint("message-", second),
	}
	if change != nil {
		change(&r)
	}
	return r
}

func put(second float64, status int) reconcile.Record {
	return send(second, func(r *reconcile.Record) {
		r.Operation, r.Status, r.ResultID = "PUT /stock", status, ""
		r.Material = reconcile.Body(fmt.Sprintf(`{"left":%v}`, second))
	})
}

func TestAResendIsFoundBehindTwoSuccessesThatDiffer(t *testing.T) {
	t.Parallel()
	c := newCourt(t)
	keyed := func(second float64, side reconcile.Side, key, event, result, text string) reconcile.Record {
		return send(second, func(r *reconcile.Record) {
			r.Side, r.Key, r.EventID, r.ResultID, r.Material = side, key, event, result, reconcile.Body(text)
		})
	}
	c.add(keyed(0, reconcile.SideReceiver, "k", "shipped", "first", "shipped"))
	c.add(keyed(300, reconcile.SideCaller, "k", "delayed", "first", "delayed"))
	c.add(keyed(400, reconcile.SideReceiver, "by-hand", "", "second", "delayed"))
	if c.agrees() != 1 {
		t.Error("want one case")
	}
}

func TestALostPutIsSettledByTheNextAndDrawsInNoOther(t *testing.T) {
	t.Parallel()
	for _, status := range []int{0, 429, 500} {
		c := newCourt(t)
		c.add(put(1, 200), put(2, 200))
		c.add(put(10, status))
		if c.agrees() != 1 {
			t.Errorf("status %d: an earlier PUT settled it", status)
		}
		c.add(put(20, 200), put(30, 200))
		c.add(put(40, 200))
		c.add(put(0, status))
		if c.agrees() != 0 {
			t.Errorf("status %d: a later PUT did not settle it", status)
		}
		c.add(put(50, 200))
		if settled, latest := c.groupSize(put(0, status)), c.groupSize(put(50, 200)); settled != 2 || latest != 1 {
			t.Errorf("status %d: the oldest is read among %d records, and the latest among %d", status, settled, latest)
		}
		c.surveysEachRecordOnce()
	}
}

func TestAPutIsUnsettledWhenWhatSettledItIsVoided(t *testing.T) {
	t.Parallel()
	c := newCourt(t)
	void := c.addByMistake(put(20, 200))
	c.add(put(10, 0))
	void()
	if c.agrees() != 1 {
		t.Error("want one case")
	}
}

func TestRepeatsMeetAcrossTheStartOfAnEra(t *testing.T) {
	t.Parallel()
	for _, seconds := range [][]float64{{-1, 1}, {1, -1}, {-2, -1, 50}, {-50, 2, 1}, {1, 2, -50}} {
		c := newCourt(t)
		for _, second := range seconds {
			c.add(send(second, nil))
		}
		// A third within the minute shows that the two were no burst.
		if want := 3 - len(seconds); c.agrees() != want {
			t.Errorf("%v: want %d cases", seconds, want)
		}
	}
}

func TestAHeartbeatIsReadAWeekAtATime(t *testing.T) {
	t.Parallel()
	const week = 7 * 24 * 60 * 60
	// The first beats quickly enough to be a case, and the second does not.
	for every, cases := range map[float64]int{10 * 60: 2, 35 * 60: 0} {
		c := newCourt(t)
		var beats []reconcile.Record
		for second := 1.0 - week; second < week; second += every {
			beats = append(beats, send(second, func(r *reconcile.Record) { r.Receiver, r.Operation = "shop", "POST /reminders" }))
		}
		// The end of the first week comes before what shows it to be a heartbeat.
		middle := len(beats) / 2
		c.add(beats[middle-5:]...)
		c.add(beats[:middle-5]...)
		if found, read := c.agrees(), c.groupSize(beats[len(beats)-1]); found != cases || read > middle+1 {
			t.Errorf("every %v s: %d cases, and %d of %d beats are read together", every, found, read, len(beats))
		}
	}
}

func TestASurveyCountsOnceARecordThatOthersFindAndThatFindsNone(t *testing.T) {
	t.Parallel()
	c := newCourt(t)
	var records []reconcile.Record
	for n := range 40 {
		records = append(records, send(float64(n), func(r *reconcile.Record) {
			r.Subject, r.RequestID = fmt.Sprint("customer-", n), fmt.Sprint("request-", n/2)
			if n%2 == 0 {
				r.Key = r.Subject
			}
		}))
	}
	c.add(records...)
	c.surveysEachRecordOnce()
}

func TestAResultIDOfOKJoinsNothing(t *testing.T) {
	t.Parallel()
	c := newCourt(t)
	c.add(acknowledged(1), acknowledged(2), acknowledged(3))
	if read := c.groupSize(acknowledged(3)); read != 1 {
		t.Errorf("it is read among %d records", read)
	}
}

func acknowledged(n int) reconcile.Record {
	return send(float64(n), func(r *reconcile.Record) {
		r.Key, r.Subject, r.ResultID = fmt.Sprint("key-", n), fmt.Sprint("customer-", n), "ok"
	})
}

// BenchmarkOneMoreRecord stores and judges one record, where very many have something in common with it.
func BenchmarkOneMoreRecord(b *testing.B) {
	numbered := func(n int, change func(*reconcile.Record)) reconcile.Record {
		return send(float64(n), func(r *reconcile.Record) {
			r.Key, r.Subject = fmt.Sprint("key-", n), ""
			change(r)
		})
	}
	shapes := map[string]func(n int) reconcile.Record{
		"lost PUT": func(n int) reconcile.Record { return put(float64(n), min(n, 1)*200) },
		"ok":       acknowledged,
		"keyless ok": func(n int) reconcile.Record {
			r := acknowledged(n)
			r.Key = ""
			return r
		},
		"hot event": func(n int) reconcile.Record {
			return numbered(n, func(r *reconcile.Record) {
				r.EventID, r.Material = "sale", reconcile.Body(fmt.Sprintf(`{"n":%d}`, n))
			})
		},
		"unanswered common body": func(n int) reconcile.Record {
			return numbered(n, func(r *reconcile.Record) {
				if n == 0 {
					r.Status, r.ResultID = 0, ""
				}
			})
		},
	}
	for name, nth := range shapes {
		for _, size := range []int{2000, 20_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				c := newCourt(b)
				records := make([]reconcile.Record, size)
				for n := range records {
					records[n] = nth(n)
				}
				c.add(records...)
				for n := size; b.Loop(); n++ {
					c.add(nth(n))
				}
			})
		}
	}
}
