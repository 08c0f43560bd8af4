package offline

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// binCount leaves 20,000 of 10,000,000 records in each bin.
	binCount = 512
	// blockBytes is enough to be worth a write, and makes the unwritten ends of a pile's bins 8 MB.
	blockBytes = 16 << 10
	// openBytes bounds the bins that are open at once, however many cores there are.
	openBytes = 128 << 20
)

// A pile sorts items into bins by a hash, so that those with one hash can be read together, and few others with them.
// Whoever adds from several goroutines holds its lock.
type pile struct {
	sync.Mutex

	spool *spool
	bins  [binCount]bin
	// err is the first failure to write. From then on nothing is kept, and nothing can be read.
	err error
}

type bin struct {
	blocks []block
	// end is not in a block yet.
	end          []byte
	items, bytes int
}

func (p *pile) add(hash uint64, item []byte) {
	b := &p.bins[hash%binCount]
	if len(b.end)+len(item) > blockBytes && len(b.end) > 0 {
		p.write(b, b.end)
		b.end = b.end[:0]
	}
	if len(item) > blockBytes {
		p.write(b, item)
	} else {
		b.end = append(b.end, item...)
	}
	b.items, b.bytes = b.items+1, b.bytes+len(item)
}

func (p *pile) write(b *bin, bytes []byte) {
	if p.err == nil {
		var kept block
		kept, p.err = p.spool.keep(bytes)
		b.blocks = append(b.blocks, kept)
	}
}

// read gives a bin's items one after the other, in the order of their adding. It overwrites room.
func (p *pile) read(number int, room []byte) (items []byte, err error) {
	if p.err != nil {
		return nil, p.err
	}
	b := &p.bins[number]
	items = slices.Grow(room[:0], b.bytes)
	for _, block := range b.blocks {
		if items, err = p.spool.appendBlock(items, block); err != nil {
			return nil, err
		}
	}
	return append(items, b.end...), nil
}

// eachBin visits the bins that have items, on every core. Each core has a worker of its own, which starts as the
// zero value, and in which it may keep its buffers and its results.
func eachBin[Worker any](p *pile, visit func(w *Worker, number int) error) ([]Worker, error) {
	if p.err != nil {
		return nil, p.err
	}
	total := 0
	for i := range p.bins {
		total += p.bins[i].bytes
	}
	workers := make([]Worker, min(runtime.GOMAXPROCS(0), max(1, openBytes/(1+total/binCount))))
	var next atomic.Int32
	group, failed := errgroup.WithContext(context.Background())
	for i := range workers {
		group.Go(func() (err error) {
			for err == nil && failed.Err() == nil {
				number := int(next.Add(1)) - 1
				if number >= binCount {
					break
				}
				if p.bins[number].items > 0 {
					err = visit(&workers[i], number)
				}
			}
			return err
		})
	}
	return workers, group.Wait()
}
