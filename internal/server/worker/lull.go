package worker

import (
	"sync"
	"time"
)

// lullAfter is longer than the gaps in a steady stream of requests.
const lullAfter = 20 * time.Millisecond

// A Lull tells the judges when this server has stopped storing records. While records keep coming
// it pays to wait, since a larger claim costs less for each key. Once they stop, it only delays cases.
type Lull struct {
	began chan struct{}

	mutex   sync.Mutex
	storing int
	timer   *time.Timer
	ended   time.Time
}

// NewLull makes one that has already begun.
func NewLull() *Lull {
	l := &Lull{began: make(chan struct{}, 1)}
	l.timer = time.AfterFunc(lullAfter, func() {
		select {
		case l.began <- struct{}{}:
		default:
		}
	})
	return l
}

// Storing suspends the lull until done is called.
func (l *Lull) Storing() (done func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.storing++
	l.timer.Stop()
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.storing--; l.storing == 0 {
			l.ended = time.Now()
			l.timer.Reset(lullAfter)
		}
	}
}

func (l *Lull) holds() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.storing == 0 && time.Since(l.ended) >= lullAfter
}
