package worker

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestALullBeginsOnceTheLastWriterHasRested(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lull := NewLull()
		expectAfter := func(d time.Duration, want bool, when string) {
			t.Helper()
			time.Sleep(d)
			synctest.Wait()
			if signalled := len(lull.began) == 1; lull.holds() != want || signalled != want {
				t.Fatalf("%s: holds is %v and the signal %v; want %v", when, lull.holds(), signalled, want)
			}
		}
		first, second := lull.Storing(), lull.Storing()
		first()
		expectAfter(time.Second, false, "while one of two writers stores")
		second()
		expectAfter(lullAfter/2, false, "in a short gap")
		lull.Storing()()
		expectAfter(lullAfter/2, false, "in a second short gap")
		expectAfter(lullAfter/2, true, "after a long one")
	})
}
