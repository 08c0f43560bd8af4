package offline

import (
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/reconcile"
)

// A grouping finds the sets of units that links join, as the server would. It keeps six bytes for each record in
// memory, and all else in piles.
type grouping struct {
	units  *pile
	config reconcile.Config
	// first has the number of each bin's first unit. A bin has no more units than runs.
	first [binCount]int32
	// plain is set for each unit that raises nothing by itself.
	plain []bool
	sets  *unions

	mentions pile
}

func (l *Ledger) group(config reconcile.Config) (*grouping, error) {
	g := &grouping{units: &l.units, config: config, plain: make([]bool, l.Len()), sets: newUnions(l.Len())}
	g.mentions.spool = &l.spool
	for i := 1; i < binCount; i++ {
		g.first[i] = g.first[i-1] + int32(l.units.bins[i-1].items)
	}
	// Links join all that leads depend on, so one round of those is enough.
	for _, step := range []func() error{g.link, g.meet, g.lead, g.meet} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// A linker is what one core needs to find the links of a bin.
type linker struct {
	mentioner

	bin      bundle
	records  []reconcile.Record
	profiles map[string]*reconcile.Profile
	finder   links.Finder
}

func (w *linker) profile(config reconcile.Config, receiver string) *reconcile.Profile {
	if w.profiles == nil {
		w.profiles = map[string]*reconcile.Profile{}
	}
	if w.profiles[receiver] == nil {
		w.profiles[receiver] = new(config.Profile(receiver))
	}
	return w.profiles[receiver]
}

// noteEach unpacks the records of each tag of a pile, and piles the mentions that find notes of them.
func (g *grouping) noteEach(p *pile, find func(w *linker, tag uint64, bin int, place int32)) error {
	_, err := eachBin(p, func(w *linker, number int) error {
		if err := w.bin.open(p, number); err != nil {
			return err
		}
		w.list = w.list[:0]
		for i, part := range w.bin.byTag() {
			w.records = part.appendRecords(w.records[:0])
			find(w, part.tag(), number, i)
		}
		g.mentions.addMentions(w.list)
		return nil
	})
	return err
}

func (g *grouping) link() error {
	return g.noteEach(g.units, func(w *linker, _ uint64, bin int, place int32) {
		unit := g.first[bin] + place
		found := w.finder.Find(w.records, w.profile(g.config, w.records[0].Receiver))
		w.note(found.Offers, found.Seeks, unit)
		g.plain[unit] = found.Plain
	})
}

// lead adds the links that show only when the engine reads a group. A plain unit that is alone has none.
func (g *grouping) lead() error {
	groups := &pile{spool: g.units.spool}
	_, err := eachBin(g.units, func(bin *bundle, number int) error {
		return g.split(bin, number, groups, func(bundle) {})
	})
	if err != nil {
		return err
	}
	return g.noteEach(groups, func(w *linker, root uint64, _ int, _ int32) {
		for _, lead := range links.Together(w.records, g.config) {
			w.note(lead.Offers, lead.Seeks, int32(root))
		}
	})
}

// split passes on each unit of a bin that is plain and joined to no other. It piles the rest, tagged with their roots.
func (g *grouping) split(bin *bundle, number int, rest *pile, alone func(records bundle)) error {
	if err := bin.open(g.units, number); err != nil {
		return err
	}
	for i, records := range bin.byTag() {
		if unit := g.first[number] + i; g.plain[unit] && !g.sets.joined[unit] {
			alone(records)
		} else {
			records.copyTo(rest, uint64(g.sets.parents[unit]))
		}
	}
	return nil
}

// meet joins each unit to those that offer what it seeks.
func (g *grouping) meet() error {
	_, err := eachBin(&g.mentions, func(r *mentionReader, number int) error {
		shared, err := r.readShared(&g.mentions, number)
		g.sets.Lock()
		defer g.sets.Unlock()
		g.sets.meetAll(shared)
		return err
	})
	g.sets.flatten()
	return err
}
