package intake

import (
	"bytes"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// A source's first requests are all remembered, and then one in each rememberEvery.
	rememberedRequests, rememberEvery = 20, time.Minute
	// rememberedBytes bounds a source's share of memory, and the work of trying a mapping.
	rememberedBytes = 2 << 20
	rememberedFor   = 24 * time.Hour
)

// A request is a body as it arrived.
type request struct {
	header http.Header
	body   []byte
	at     time.Time
}

// recent holds some of the requests that gave records, to try a new mapping on. Nothing in them is
// redacted, so they are never written down or shown, and each server has only its own.
type recent struct {
	mutex    sync.Mutex
	bySource map[int32]*remembered
	// erasures is the store's count of them, as it was when all was last forgotten.
	erasures int
}

type remembered struct {
	// requests are oldest first, and never none.
	requests    []request
	bytes, ever int
}

// Remember offers a request that gave records as an example of what its source sends.
func (s *Service) Remember(source int32, header http.Header, body []byte) {
	s.recent.add(source, request{header, body, time.Now()})
}

func (r *recent) add(source int32, next request) {
	if len(next.body) > rememberedBytes {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	known := r.bySource[source]
	if known == nil {
		known = new(remembered)
		r.bySource[source] = known
	} else if known.ever >= rememberedRequests && next.at.Sub(known.requests[len(known.requests)-1].at) < rememberEvery {
		return
	}
	next.header, next.body = next.header.Clone(), bytes.Clone(next.body)
	next.header.Del("Authorization")
	known.requests, known.bytes, known.ever = append(known.requests, next), known.bytes+len(next.body), known.ever+1
	for len(known.requests) > rememberedRequests || known.bytes > rememberedBytes {
		known.dropOldest()
	}
	at := next.at
	time.AfterFunc(rememberedFor, func() { r.forget(source, at) })
}

func (r *recent) forget(source int32, upTo time.Time) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for known := r.bySource[source]; known != nil && !known.requests[0].at.After(upTo); known = r.bySource[source] {
		if known.dropOldest(); len(known.requests) == 0 {
			delete(r.bySource, source)
		}
	}
}

// forgetIfErased drops every request once there has been a further erasure, on any server. A body cannot be
// searched for a customer as a record can.
func (r *recent) forgetIfErased(erasures int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if erasures > r.erasures {
		r.erasures = erasures
		clear(r.bySource)
	}
}

func (r *recent) of(source int32) []request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known := r.bySource[source]; known != nil {
		return slices.Clone(known.requests)
	}
	return nil
}

func (k *remembered) dropOldest() {
	k.bytes -= len(k.requests[0].body)
	k.requests = slices.Delete(k.requests, 0, 1)
}
