package money

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// roughRounds are those in which anything may go wrong. The calm ones then give the advice its chance.
	roughRounds = 8
	calmRounds  = 4
)

// changeOfMind is the one risk that bold operators accept. It says nothing of money, so it must cost none.
const changeOfMind = "already_instructed"

var gaps = []time.Duration{time.Second, time.Minute, 10 * time.Minute, 10 * time.Minute, 2 * time.Hour, 9 * time.Hour}

// A Drill has operators follow the advice on one order after another, and accept no risk to money.
// Meanwhile reports come late, out of order and twice, staff refund by hand, customers dispute,
// refunds fail, and the caller obeys late and in any order.
type Drill struct {
	// Operations counts the sums that were due.
	Operations int
	// Figures count what happened, as the world and not the engine sees it.
	Figures map[string]int
	Faults  []Fault
	// AllBold makes every operator a bold one. Accepts takes a guard out: it is a risk that those ignore.
	AllBold bool
	Accepts string
	// Informed, if set, is called whenever the desk has every item so far.
	Informed func(Truth)

	seed uint64
	desk Desk
	affair
}

// A Fault is something that Samekey got wrong, though it had the records to get it right.
type Fault struct {
	Order int
	// Sort is [Short], or another few words.
	Sort, Detail string
}

// Short is the sort of fault in which too much went back.
const Short = "short"

// An affair is the present order, and how far the desk and the caller have got with it.
type affair struct {
	*world

	number int
	// step counts the desk's deliveries of reports, from 1.
	step     int
	reported map[*Item]bool
	// bold operators also compensate against the advice, and keep any result, if no risk warns them of it.
	bold     bool
	lookedUp map[string]bool
	// compensated is when that was last decided.
	compensated time.Time

	// onlyReverses is set for a caller that was written before instructions had refund.
	onlyReverses bool
	inbox        []*instruction
	calledOff    map[string]bool
	// obeyed is set once the caller has returned money, unable once it could not do as it was told, and
	// stopped once it has dropped an instruction that was called off.
	obeyed, unable, stopped bool
	faulted                 bool
}

// NewDrill makes a drill at a desk that has the built-in profiles.
func NewDrill(seed uint64, desk Desk) *Drill {
	return &Drill{seed: seed, desk: desk, Figures: map[string]int{}}
}

// Run plays the order with a number, which goes the same way whatever was played before it.
func (d *Drill) Run(number int) {
	w := newWorld(d.seed, number)
	d.affair = affair{
		world: w, number: number, bold: w.chance(0.3) || d.AllBold, onlyReverses: w.chance(0.15),
		reported: map[*Item]bool{}, lookedUp: map[string]bool{}, calledOff: map[string]bool{},
	}
	d.Operations += len(w.order.bills)
	d.desk.Begin()
	for range roughRounds {
		d.roughRound()
	}
	w.calm = true
	for range calmRounds {
		d.calmRound()
	}
	d.report(1)
	d.audit()
}

// Add takes in the outcome of a drill on other orders.
func (d *Drill) Add(other *Drill) {
	d.Operations, d.Faults = d.Operations+other.Operations, append(d.Faults, other.Faults...)
	for name, count := range other.Figures {
		d.Figures[name] += count
	}
}

// OrdersFor is how many orders it takes to have that many operations.
func OrdersFor(seed uint64, operations int) (orders int) {
	for ; operations > 0; orders++ {
		operations -= len(newWorld(seed, orders).order.bills)
	}
	return orders
}

func (d *Drill) roughRound() {
	d.wait(pick(d.world, gaps...))
	d.meddle()
	d.report(pick(d.world, 0, 0.5, 0.8, 1))
	if d.chance(0.6) {
		d.operate()
	}
	if d.chance(0.6) {
		d.fetch()
	}
	if d.chance(0.5) {
		d.obeyOne()
	}
}

func (d *Drill) calmRound() {
	for len(d.agenda) > 0 {
		d.wait(12 * time.Hour)
	}
	d.wait(2 * time.Hour)
	d.report(1)
	d.operate()
	for d.fetch(); len(d.inbox) > 0; {
		d.obeyOne()
	}
}

// report gives the desk about that share of the items that it lacks, and a few that it has.
func (d *Drill) report(share float64) {
	d.step++
	var batch []*Item
	for _, item := range d.items {
		if d.reported[item] && d.mishap(0.01) || !d.reported[item] && d.chance(share) {
			d.reported[item], batch = true, append(batch, item)
			for _, f := range item.tells {
				f.told = cmp.Or(f.told, d.step)
			}
			for _, f := range item.hints {
				f.hinted = cmp.Or(f.hinted, d.step)
			}
		}
	}
	d.shuffle(batch)
	d.desk.Report(d.now, batch)
	if share == 1 && d.Informed != nil {
		d.Informed(d.truth())
	}
}

func (d *Drill) shuffle(items []*Item) {
	d.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// operate leaves a case for review alone, since that advice is to use one's own judgement.
func (d *Drill) operate() {
	for _, c := range d.desk.Queue() {
		switch {
		case d.bold && len(c.Live) > 0 && d.mishap(0.5):
			d.decide(c, "compensate", pick(d.world, append(slices.Clip(c.Live), "")...), changeOfMind, d.Accepts)
		case d.bold && c.Advised == "cancel":
			d.decide(c, "cancel", "", changeOfMind)
		case c.Advised == "verify":
			for _, key := range c.Unknown {
				if !d.lookedUp[key] {
					d.lookedUp[key] = true
					d.lookUp(key)
				}
			}
		case c.Advised != "review":
			d.decide(c, c.Advised, "")
		}
	}
}

func (d *Drill) decide(c Case, action, keep string, acknowledge ...string) {
	if d.desk.Decide(c, action, keep, acknowledge) && action == "compensate" {
		d.compensated = d.now
	}
}

// fault notes only an order's first, since the others follow from it.
func (d *Drill) fault(sort, format string, args ...any) {
	if !d.faulted {
		about := fmt.Sprintf(" (%s; %+v; step %d)", d.order.shape, d.view, d.step)
		d.faulted, d.Faults = true, append(d.Faults, Fault{d.number, sort, fmt.Sprintf(format, args...) + about})
	}
}
