package kit

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// troublePause keeps an outage from filling the log.
const troublePause = 5 * time.Second

// repeat calls step until ctx ends: at once while there is more to do, and otherwise after a pause.
func repeat(ctx context.Context, log *slog.Logger, task string, pause time.Duration, step func(context.Context) (more bool, err error)) {
	for ctx.Err() == nil {
		more, err := step(ctx)
		wait := pause
		if err != nil && ctx.Err() == nil {
			logger(log).WarnContext(ctx, "kit: could not "+task+"; will try again", "error", err)
			wait = max(pause, troublePause)
		} else if more {
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

func logger(log *slog.Logger) *slog.Logger { return cmp.Or(log, slog.Default()) }
