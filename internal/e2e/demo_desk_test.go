package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// forTheGuide photographs the top of a page for the operator's guide, if SAMEKEY_GUIDE names a folder.
func forTheGuide(b *browsertest.Browser, name string, height int64) {
	if dir := os.Getenv("SAMEKEY_GUIDE"); dir != "" {
		b.ScreenshotOfTop(filepath.Join(dir, name+".png"), height)
	}
}

func TestTheDemoShowsWhatTheOperatorsGuideTellsOf(t *testing.T) {
	t.Parallel()
	s, b := startDemo(t)
	lookUp(b, "Ada@Example.com")
	b.Shows("The payment of €120.00 for order-", "went through twice. €120.00 is still owed.")
	forTheGuide(b, "customer", 680)
	inspect(b, "customer")
	b.Follow("was charged €120.00 twice")
	b.Shows("ZD-4411", "went through twice by mistake")
	forTheGuide(b, "duplicate", 780)
	b.Visit("/")
	b.Shows("Charged more than once", "€64.50", "¥5,000")
	forTheGuide(b, "money", 660)

	b.Visit("/cases/" + s.Cases("state=open&cause=lost_response")[0].ID)
	forTheGuide(b, "unconfirmed", 640)
	b.Visit("/cases/" + s.Cases("state=open&cause=key_reused&caller=orders")[0].ID)
	forTheGuide(b, "conflict", 760)
	b.Follow("Issue a new event")
	forTheGuide(b, "reissue", 930)
	b.Visit("/queue")
	forTheGuide(b, "queue", 700)
	Eventually(t, "a case is overdue", func() bool { return b.Visit("/queue?kind=swallowed") == 200 && strings.Contains(b.Text(), "Overdue") })
}
