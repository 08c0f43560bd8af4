// Package worker runs the background work: judging pending records, and River's jobs.
package worker

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/samekey/samekey/internal/app"
)

// A chore runs periodically on one of the servers. It must end within jobTimeout, and so does
// large work a piece at a time.
type chore struct {
	name  string
	every time.Duration
	run   func(*app.App, context.Context) error
}

var chores []chore

// jobKinds add the River workers for the jobs that use cases enqueue.
var jobKinds []func(*river.Workers, *app.App)
