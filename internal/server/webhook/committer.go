package webhook

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/reconcile"
)

const (
	// A second writer prepares one group while the other waits for the database. It starts only for
	// this many records, since below that the cost of each statement outweighs the gain.
	worthASecondWriter = 12
	recordsPerGroup    = 2000
	commitTimeout      = 20 * time.Second
)

// A committer stores the requests that wait together in one transaction, and so with one flush. A
// lone request is written at once: only those that come while the writers are busy form a group.
type committer struct {
	// receive is [app.App.Receive].
	receive func(ctx context.Context, records []reconcile.Record, sources []int32) (duplicate []bool, err error)
	storing func() (done func())

	mutex   sync.Mutex
	waiting []*submission
	// records counts those that wait.
	records, writing int
}

type submission struct {
	source  int32
	records []reconcile.Record

	done       chan struct{}
	duplicates int
	err        error
}

// commit returns once the records are durable, with the number that were there already.
func (c *committer) commit(ctx context.Context, source int32, records []reconcile.Record) (duplicates int, err error) {
	s := &submission{source: source, records: records, done: make(chan struct{})}
	c.mutex.Lock()
	c.waiting, c.records = append(c.waiting, s), c.records+len(records)
	if c.writing == 0 || c.writing == 1 && c.records >= worthASecondWriter {
		c.writing++
		// A writer works for other requests too, so it outlives this one.
		go c.write(context.WithoutCancel(ctx))
	}
	c.mutex.Unlock()

	// Waiting even for a sender that has gone keeps its records within the budget of memory.
	<-s.done
	return s.duplicates, s.err
}

func (c *committer) write(ctx context.Context) {
	defer c.storing()()
	for group := c.next(); len(group) > 0; group = c.next() {
		err := c.store(ctx, group)
		alone := err != nil && len(group) > 1 && !app.IsUnavailable(err)
		for _, s := range group {
			if s.err = err; alone {
				s.err = c.store(ctx, []*submission{s}) // one request's fault is not to fail another's
			}
			close(s.done)
		}
	}
}

// next is empty when the writer is to stop.
func (c *committer) next() []*submission {
	runtime.Gosched() // so that requests which have already come get into this group
	c.mutex.Lock()
	defer c.mutex.Unlock()
	taken, records := 0, 0
	for taken < len(c.waiting) && (taken == 0 || records+len(c.waiting[taken].records) <= recordsPerGroup) {
		taken, records = taken+1, records+len(c.waiting[taken].records)
	}
	if taken == 0 || c.writing > 1 && records < worthASecondWriter {
		c.writing--
		return nil
	}
	c.records -= records
	group := slices.Clone(c.waiting[:taken])
	c.waiting = slices.Delete(c.waiting, 0, taken)
	return group
}

// store turns a panic into an error. The engine runs in here, on a goroutine that net/http does not
// guard, where a fault on one record would end the server, and again each time that it was resent.
func (c *committer) store(ctx context.Context, group []*submission) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("storing records failed: %v\n%s", cause, debug.Stack())
		}
	}()
	records, sources := slices.Clip(group[0].records), make([]int32, 0, len(group))
	for i, s := range group {
		if i > 0 {
			records = append(records, s.records...)
		}
		for range s.records {
			sources = append(sources, s.source)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	duplicate, err := c.receive(ctx, records, sources)
	if err != nil {
		return err
	}
	for _, s := range group {
		for _, isDuplicate := range duplicate[:len(s.records)] {
			if isDuplicate {
				s.duplicates++
			}
		}
		duplicate = duplicate[len(s.records):]
	}
	return nil
}
