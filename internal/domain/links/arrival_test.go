package links_test

import (
	"slices"
	"testing"

	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

func TestWhoeverWouldFindAPlainUnitFindsItByTheLinksThatItArrivesWith(t *testing.T) {
	profile := new(providers.Config().Profile(message.Receiver))
	seen := message
	seen.Side, seen.EventID = reconcile.SideReceiver, ""
	both := []reconcile.Record{message, seen}
	arrival := new(links.Arrivals).Of(both, profile)
	all, seeks := links.All(both, profile)
	if !arrival.Plain || !slices.Equal(arrival.Seeks, seeks) {
		t.Fatalf("got %+v, want the seeks %v", arrival, seeks)
	}
	for _, event := range []string{"", message.EventID, "other"} {
		for _, status := range []int{0, 202} {
			other := message
			other.Key, other.EventID, other.Status = "other", event, status
			_, seeks := links.Around([]reconcile.Record{other}, profile)
			finds := func(offers []links.Link) bool {
				return slices.ContainsFunc(seeks, func(seek links.Link) bool { return slices.ContainsFunc(offers, seek.Meets) })
			}
			if finds(arrival.Offers) != finds(all) {
				t.Errorf("a record with event %q and status %d: found is %v", event, status, finds(arrival.Offers))
			}
		}
	}

	stored := map[links.Link]bool{}
	for _, link := range arrival.Offers {
		stored[link] = true
	}
	if len(stored) != 4 {
		t.Errorf("got %v, want an event, a content, a phone and a word", stored)
	}
}
