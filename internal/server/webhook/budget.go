package webhook

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
)

// budgetPatience is how long a request waits for its share before it is told to come back.
const budgetPatience = 3 * time.Second

var errBusy = fault.Unavailable.New("Samekey is taking all the records that it can. Send these again shortly; repeating them is safe.")

// A budget bounds the bytes of request bodies in memory. One source gets at most half, so that it
// cannot shut out the others by flooding or by stalling.
type budget struct {
	all      *semaphore.Weighted
	bySource sync.Map
}

func newBudget() *budget { return &budget{all: semaphore.NewWeighted(2 * ingest.MaxBodyBytes)} }

// A share is what one request holds of a budget.
type share struct {
	own, all *semaphore.Weighted
	size     int64
}

func (b *budget) reserve(request *http.Request, source int32) (*share, error) {
	if request.ContentLength > ingest.MaxBodyBytes {
		return nil, errTooLarge
	}
	known, ok := b.bySource.Load(source)
	if !ok {
		known, _ = b.bySource.LoadOrStore(source, semaphore.NewWeighted(ingest.MaxBodyBytes))
	}
	s := &share{own: known.(*semaphore.Weighted), all: b.all}
	return s, s.growTo(request.Context(), likelySize(request))
}

func (s *share) growTo(ctx context.Context, size int64) error {
	more := size - s.size
	if !acquire(ctx, s.own, more) {
		return errBusy
	}
	if !acquire(ctx, s.all, more) {
		s.own.Release(more)
		return errBusy
	}
	s.size = size
	return nil
}

func (s *share) shrinkTo(size int64) {
	s.all.Release(s.size - size)
	s.own.Release(s.size - size)
	s.size = size
}

func (s *share) release() { s.shrinkTo(0) }

// coverUnpacked makes the share as large as a body will be once gzip is undone, which no header says.
func (s *share) coverUnpacked(ctx context.Context, encoding string, body []byte) error {
	size, err := ingest.UnpackedSize(body, encoding)
	if err != nil || size <= s.size {
		return err
	}
	// Requests that kept their guesses while they waited could leave no room for any of them to grow.
	s.shrinkTo(min(s.size, int64(len(body))))
	return s.growTo(ctx, size)
}

// likelySize is a first guess where a body's size is not known.
func likelySize(request *http.Request) int64 {
	const goodCompression = 100
	switch {
	case request.ContentLength < 0:
		return ingest.MaxBodyBytes / 4
	case request.Header.Get("Content-Encoding") != "":
		return min(request.ContentLength*goodCompression, ingest.MaxBodyBytes)
	}
	return request.ContentLength
}

func acquire(ctx context.Context, from *semaphore.Weighted, size int64) bool {
	if from.TryAcquire(size) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, budgetPatience)
	defer cancel()
	return from.Acquire(ctx, size) == nil
}
