package page

import (
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/setup"
)

func TestASourcesStatusSaysWhatBecameOfWhatItSent(t *testing.T) {
	t.Parallel()
	earlier := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	later := earlier.Add(time.Hour)
	rejected := setup.Rejected{Kept: 1, LastAt: later}
	for want, c := range map[string]struct {
		source setup.Source
		note   setup.SourceNote
		heard  time.Time
	}{
		"No record yet":    {},
		"All rejected":     {setup.Source{Rejected: rejected}, setup.SourceNote{Status: 401, LastAt: earlier}, later},
		"Some rejected":    {setup.Source{LastSeen: earlier, Rejected: rejected}, setup.SourceNote{}, later},
		"All skipped":      {setup.Source{}, setup.SourceNote{LastAt: later}, later},
		"Requests refused": {setup.Source{LastSeen: earlier}, setup.SourceNote{Status: 401, LastAt: later}, earlier},
		"Enabled":          {setup.Source{LastSeen: later}, setup.SourceNote{Status: 401, LastAt: earlier}, later},
	} {
		notes := []setup.SourceNote{c.note}
		if got, heard := SourceStatus(c.source, notes).Text, LastHeard(c.source, notes); got != want || !heard.Equal(c.heard) {
			t.Errorf("%s: got %s, last heard at %s", want, got, heard)
		}
	}
}
