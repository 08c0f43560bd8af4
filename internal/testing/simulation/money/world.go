package money

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// An Item is one thing that a reporter says, as it would be posted.
type Item struct {
	// Format and Columns are the settings of its source. Both are empty for a plain record.
	Format  string
	Columns map[string]string
	Body    []byte

	// tells are the facts that it states, and hints those that it only gives cause to suspect.
	tells, hints []*fact
}

// A fact has the steps at which the desk was first told of something, and first given a hint. Zero is never.
type fact struct{ told, hinted int }

func (f *fact) toldBy(step int) bool { return f.told != 0 && f.told <= step }

func (f *fact) hintedBy(step int) bool { return f.hinted != 0 && f.hinted <= step || f.toldBy(step) }

// A view is who reports to Samekey.
type view struct {
	// events has the beginnings of the event types that the endpoint is subscribed to.
	events     []string
	unmapped   bool
	log, table bool
}

var subscriptions = [][]string{
	{""},
	{""},
	{""},
	{""},
	{"charge.", "transfer."},
	{"payment_intent.", "refund.", "charge.dispute.", "transfer."},
	{"payment_intent.succeeded", "charge.refunded", "transfer.created"},
	{"charge.succeeded", "charge.refunded", "refund.failed", "charge.dispute.closed"},
}

// A world is one order, and all that is said about it.
type world struct {
	random *rand.Rand
	now    time.Time
	view   view
	order  *order
	items  []*Item
	// agenda has what the banks have yet to do.
	agenda []appointment
	// keyed has the requests that Stripe would answer again.
	keyed map[string]*request
	// calm is set once nothing more goes wrong.
	calm bool
	ids  int
}

type appointment struct {
	at time.Time
	do func()
}

type object = map[string]any

// newWorld depends on nothing but its arguments, so that one order can be run again by itself.
func newWorld(seed uint64, number int) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, uint64(number))), keyed: map[string]*request{}}
	w.now = time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC).Add(w.within(30 * day))
	w.view = view{log: w.chance(0.2), table: w.chance(0.35)}
	if !w.view.log {
		w.view.events, w.view.unmapped, w.view.log = pick(w, subscriptions...), w.chance(0.12), w.chance(0.45)
	}
	w.order = &order{number: fmt.Sprint("order-", number), currency: pick(w, "USD", "EUR", "JPY")}
	w.place()
	return w
}

// Ledger gives all that is reported of some orders, none of which anybody decides on, and a time after it.
func Ledger(seed uint64, orders int) (items []*Item, end time.Time) {
	for number := range orders {
		w := newWorld(seed, number)
		for range 4 {
			w.wait(pick(w, gaps...))
			w.meddle()
		}
		if items = append(items, w.items...); w.now.After(end) {
			end = w.now
		}
	}
	return items, end.Add(time.Hour)
}

const day = 24 * time.Hour

func pick[T any](w *world, list ...T) T { return list[w.random.IntN(len(list))] }

func (w *world) chance(p float64) bool { return w.random.Float64() < p }

func (w *world) mishap(p float64) bool { return !w.calm && w.chance(p) }

func (w *world) within(span time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(int64(span))).Truncate(time.Millisecond)
}

// newID is random, since Stripe's ids say nothing of which came first.
func (w *world) newID(prefix string) string {
	w.ids++
	number := strings.TrimPrefix(w.order.number, "order-")
	return fmt.Sprintf("%s_%03x%sx%d", prefix, w.random.IntN(1<<12), number, w.ids)
}

// later has something happen by itself, after a minute at least and within about a span.
func (w *world) later(span time.Duration, do func()) {
	w.agenda = append(w.agenda, appointment{w.now.Add(time.Minute + w.within(span)), do})
	slices.SortStableFunc(w.agenda, func(a, b appointment) int { return a.at.Compare(b.at) })
}

func (w *world) wait(span time.Duration) {
	until := w.now.Add(span)
	for len(w.agenda) > 0 && w.agenda[0].at.Before(until) {
		next := w.agenda[0]
		if w.agenda = w.agenda[1:]; next.at.After(w.now) {
			w.now = next.at
		}
		next.do()
	}
	if until.After(w.now) {
		w.now = until
	}
}

func (w *world) say(item Item, body object) {
	var err error
	if item.Body, err = json.Marshal(body); err != nil {
		panic(err)
	}
	w.items = append(w.items, &item)
}
