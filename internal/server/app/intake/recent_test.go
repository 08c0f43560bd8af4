package intake

import (
	"net/http"
	"testing"
	"time"
)

func TestOnlyAFewRequestsAreRememberedAndNotForLong(t *testing.T) {
	t.Parallel()
	r, began := &recent{bySource: map[int32]*remembered{}}, time.Now()
	send := func(times, size int, after time.Duration) func() {
		return func() {
			for range times {
				r.add(1, request{http.Header{"Authorization": {"Bearer a"}}, make([]byte, size), began.Add(after)})
			}
		}
	}
	for _, step := range []struct {
		name             string
		do               func()
		requests, newest int
	}{
		{"the first", send(20, 1, 0), 20, 1},
		{"more at once", send(5, 2, time.Second), 20, 1},
		{"a minute on", send(1, 3, time.Minute), 20, 3},
		{"one that is too large", send(1, rememberedBytes+1, time.Hour), 20, 3},
		{"one that leaves little room", send(1, rememberedBytes-4, time.Hour), 3, rememberedBytes - 4},
		{"the older ones' time is up", func() { r.forget(1, began.Add(time.Minute)) }, 1, rememberedBytes - 4},
		{"the last one's", func() { r.forget(1, began.Add(time.Hour)) }, 0, 0},
	} {
		step.do()
		kept, newest := r.of(1), request{}
		if len(kept) > 0 {
			newest = kept[len(kept)-1]
		}
		if len(kept) != step.requests || len(newest.body) != step.newest || newest.header.Get("Authorization") != "" {
			t.Errorf("%s: %d requests, the newest of %d bytes with %v", step.name, len(kept), len(newest.body), newest.header)
		}
	}
}
