package offline

import (
	"slices"
	"sync"
	"time"

	"github.com/samekey/samekey/reconcile"
)

const (
	// A ledger of up to wholeRecords is judged whole, and owes nothing to links, so the server's tests
	// can be held against it.
	wholeRecords = 20_000
	// A larger one is judged about pieceRecords at a time, which fit in a processor's cache.
	pieceRecords = 128
)

// Judge judges the ledger as of now. Its error is an [ErrSpool].
func (l *Ledger) Judge(config reconcile.Config, now time.Time) (*Answer, error) {
	if l.Len() <= wholeRecords {
		return l.judge(config, now, wholeRecords)
	}
	return l.judge(config, now, pieceRecords)
}

func (l *Ledger) judge(config reconcile.Config, now time.Time, size int) (*Answer, error) {
	j := judging{config: config, now: now, size: size}
	judge := j.inGroups
	if l.Len() <= size {
		judge = j.whole
	}
	if err := judge(l); err != nil {
		return nil, err
	}
	a := &j.answer
	reconcile.DistrustIgnoredKeys(a.Cases, a.PutRight)
	slices.SortFunc(a.PutRight, reconcile.CompareCases)
	slices.SortFunc(a.Cases, reconcile.CompareCases)
	if err := l.quote(a); err != nil {
		return nil, err
	}
	return a, nil
}

// A judging adds up the reports of pieces that do not bear on each other.
type judging struct {
	config reconcile.Config
	now    time.Time
	// size is how many records make a piece.
	size int

	merging sync.Mutex
	answer  Answer
}

// A bench is where one core gathers a piece, and keeps its part of the answer until that is merged.
type bench struct {
	bin   bundle
	piece []reconcile.Record
	part  Answer
}

func (j *judging) whole(l *Ledger) error {
	var bin bundle
	var inBin [binCount][]reconcile.Record
	for number := range inBin {
		if err := bin.open(&l.units, number); err != nil {
			return err
		}
		inBin[number] = bin.appendRecords(nil)
	}
	records := make([]reconcile.Record, l.Len())
	for i, number := range l.arrivals {
		records[i], inBin[number] = inBin[number][0], inBin[number][1:]
	}
	j.answer.add(reconcile.Reconcile(records, j.config, j.now))
	return nil
}

// inGroups judges the plain units that are alone as they lie, and then the groups that it has gathered of the others.
func (j *judging) inGroups(l *Ledger) error {
	g, err := l.group(j.config)
	if err != nil {
		return err
	}
	groups := &pile{spool: &l.spool}
	err = j.eachBin(&l.units, func(b *bench, number int) error {
		return g.split(&b.bin, number, groups, func(records bundle) { j.gather(b, records) })
	})
	if err != nil {
		return err
	}
	return j.eachBin(groups, func(b *bench, number int) error {
		if err := b.bin.open(groups, number); err != nil {
			return err
		}
		for _, group := range b.bin.byTag() {
			j.gather(b, group)
		}
		return nil
	})
}

// eachBin judges all that is gathered from a pile. A core merges its part after each bin, so that its memory does not
// grow, unless it would have to wait for another.
func (j *judging) eachBin(p *pile, gather func(b *bench, number int) error) error {
	benches, err := eachBin(p, func(b *bench, number int) error {
		err := gather(b, number)
		if j.judge(b); j.merging.TryLock() {
			defer j.merging.Unlock()
			j.answer.merge(&b.part)
		}
		return err
	})
	for i := range benches {
		j.answer.merge(&benches[i].part)
	}
	return err
}

func (j *judging) gather(b *bench, group bundle) {
	if b.piece = group.appendRecords(b.piece); len(b.piece) >= j.size {
		j.judge(b)
	}
}

func (j *judging) judge(b *bench) {
	// A reading still has the bodies that it parsed, which the questions look into.
	b.part.add(reconcile.Read(b.piece, j.config, j.now).Report)
	b.piece = b.piece[:0]
}
