package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// boundGarbage has Go collect garbage once there is a fixed amount of it, until the context ends. By default it waits
// for as much again as is in use, which doubles the memory of a ledger with many cases or a large group.
func boundGarbage(ctx context.Context) {
	const garbageBytes, leastPercent, mostPercent = 128 << 20, 30, 200
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for ticks, was := time.Tick(100*time.Millisecond), 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(live)
		percent := int(100 * garbageBytes / (1 + live[0].Value.Uint64()))
		if percent = min(max(percent, leastPercent), mostPercent); percent != was {
			debug.SetGCPercent(percent)
			was = percent
		}
	}
}
