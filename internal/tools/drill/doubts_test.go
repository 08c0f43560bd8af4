package drill

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/reconcile"
)

func TestWhatTheDrillCannotTellIsSaidAndNeverPasses(t *testing.T) {
	oneKey := func(c client) {
		for range 4 {
			thrice(func() bool { return c.try("k", "a") })
		}
	}
	twoMessages := func(c client) { c.try("", "a"); c.try("", "b") }
	for _, c := range []struct {
		name, receiver, expect string
		caller                 func(client)
		cases                  string
		doubt                  ambiguity
		writes                 int
	}{
		{"one key for equal orders", "stripe", "", oneKey, "", repeatAfterSuccess, 3},
		{"repeats on purpose", "stripe", ExpectRepeats, oneKey, "", ambiguity{}, 0},
		{"a new key and content for each try", "stripe", "", func(c client) {
			c.try("k1", "a")
			c.try("k2", "b")
			c.try("k3", "c")
		}, "3 unconfirmed lost_response", otherAfterSilence, 2},
		{"an equal order after one that was given up", "stripe", "", func(c client) {
			c.try("k", "a")
			c.sendWell("a")
		}, "1 unconfirmed lost_response", equalAfterSilence, 1},
		{"other content where no key is taken", "twilio", ExpectRepeats, twoMessages, "", otherAfterSilence, 1},
		{"a caller that is known not to retry", "twilio", ExpectNoRetry, twoMessages, "", ambiguity{}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			caller := startAt(t, c.receiver, 1)
			caller.Expect = strings.Fields(c.expect)
			c.caller(caller)
			report := caller.finish(t)
			text := report.Text()
			if verdict(report) != c.cases || len(report.Doubts) != min(c.writes, 1) {
				t.Fatalf("got %q%s", verdict(report), text)
			}
			passed := report.Untested == nil && strings.Contains(text, "The caller passed")
			if passed != (c.writes == 0) {
				t.Fatal(text)
			}
			if c.writes == 0 {
				return
			}
			title := "could not be judged"
			if c.doubt == equalAfterSilence {
				title = "the cause above is the likelier of two"
			}
			if doubt := report.Doubts[0]; doubt.ambiguity != c.doubt || doubt.Writes != c.writes ||
				!strings.Contains(text, title) || report.Measures[0].Grade == reconcile.GradePass ||
				c.cases == "" && report.Untested == nil {
				t.Error(text)
			}
		})
	}
}

func TestWritesThatAreCountedAsDoubledAreNotAlsoCalledUnjudged(t *testing.T) {
	caller := startAt(t, "stripe", 1)
	for _, key := range []string{"k1", "k2", "k3"} {
		caller.try(key, "a")
	}
	text := caller.finish(t).Text()
	if !strings.Contains(text, "1 operation doubled") || strings.Contains(text, "could not be judged") ||
		!strings.Contains(text, "for 2 writes, the cause above is the likelier of two") {
		t.Error(text)
	}
}
