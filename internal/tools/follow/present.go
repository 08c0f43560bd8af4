package follow

import (
	"fmt"
	"time"
)

// presentOf is SQL for the highest cursor that a row written now can rightly have. It is empty for a number.
func presentOf(cursorType string, zone *time.Location, now time.Time) string {
	if cursorType == "TIMESTAMPTZ" {
		return "now()"
	}
	if cursorType != "TIMESTAMP" && cursorType != "DATE" {
		return ""
	}
	inZone := fmt.Sprintf("now() AT TIME ZONE 'UTC' + make_interval(secs => %.0f)", lead(zone, now).Seconds())
	if zone != time.UTC {
		return inZone
	}
	// Nobody has named a zone, and a column's default of now() writes in the database's. Its next full hour
	// is the lower time when the clocks are about to go back.
	return "least(" + inZone + ", localtimestamp, (date_trunc('hour', now()) + interval '1 hour')::timestamp)"
}

// lead is how far the lowest time that a zone's clocks will yet show is ahead of UTC. That is the zone's
// offset, except just before the clocks go back.
func lead(zone *time.Location, now time.Time) time.Duration {
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	_, change := now.In(zone).ZoneBounds()
	if change.IsZero() {
		return offsetAt(now)
	}
	return min(offsetAt(now), offsetAt(change)+change.Sub(now).Truncate(time.Second))
}
