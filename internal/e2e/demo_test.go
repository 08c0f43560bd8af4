package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/providers/stripe/account"
	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func startDemo(t *testing.T) (*server, *browsertest.Browser) {
	t.Helper()
	address := freeAddress()
	s := &server{Site: &Site{T: t, URL: "http://" + address}, process: launch(t, program("demo", "--listen", address))}
	b := browsertest.Open(t, s.URL)
	Equal(t, "signing in", b.Visit(s.await(`Sign in +(\S+)`)), 200)
	return s, b
}

// inspect checks a page, and photographs it if SAMEKEY_SCREENSHOTS names a folder.
func inspect(b *browsertest.Browser, name string) {
	if dir := os.Getenv("SAMEKEY_SCREENSHOTS"); dir != "" {
		for suffix, screen := range map[string]browsertest.Screen{
			"": browsertest.Wide, "-dark": browsertest.WideDark, "-narrow": browsertest.Narrow, "-narrow-dark": browsertest.NarrowDark,
		} {
			b.SetScreen(screen)
			b.Screenshot(filepath.Join(dir, strings.Trim(strings.ReplaceAll(name, "/", "-"), "-")+suffix+".png"))
		}
		b.SetScreen(browsertest.Wide)
	}
	b.CheckLayout()
	b.CheckAccessibility()
}

// One demo serves them all, since it takes seconds to start.
func TestEveryPageOfTheDemoAndItsStories(t *testing.T) {
	t.Parallel()
	s, b := startDemo(t)
	inspectEveryPage(t, s, b)
	readEveryOperatorsPage(t, s, b)
	reissueExactlyOneMessage(t, s, b)
	answerTheQuestionThatOpensCases(t, s, b)
	refundTheMadeUpAccount(t, b)

	s.signal(syscall.SIGTERM)
	Equal(t, "exit code", s.cmd.ProcessState.ExitCode(), 0)
}

func inspectEveryPage(t *testing.T, s *server, b *browsertest.Browser) {
	t.Helper()
	pages := map[string]string{"overview": "/"}
	for path := range strings.FieldsSeq(`/queue /problems /scorecard /bulk /audit /audit/exports /upload /account /inboxes /settings
		/questions /settings/configuration /settings/connections /settings/connect/adyen
		/settings/callers /settings/profiles /settings/imports /settings/rejections /settings/alerts /settings/people /settings/tokens /settings/erasure`) {
		pages[path] = path
	}
	for _, kind := range []string{"duplicate", "swallowed", "conflict", "possible_duplicate", "unconfirmed"} {
		found := s.Cases("state=open&kind=" + kind)
		if len(found) == 0 {
			t.Fatalf("the demo has no %s", kind)
		}
		pages["case-"+kind] = "/cases/" + found[0].ID
	}
	reused := s.Cases("state=open&cause=key_reused&caller=orders")[0]
	pages["case"], pages["problem"] = "/cases/"+reused.ID, "/problems/"+reused.Problem
	pages["search"] = "/search?q=" + strings.ReplaceAll(reused.Subject, "+", "%2B")
	draft := Decode[struct{ ID string }](s.Admin(201, "POST /bulk", Object{"filter": Object{"state": "open"}}))
	pages["bulk-draft"], pages["bulk-preview"] = "/bulk/"+draft.ID, "/bulk/"+draft.ID+"?action=reissue"

	for name, path := range pages {
		Equal(t, path, b.Visit(path), 200)
		inspect(b, name)
	}
	b.Visit(pages["case"])
	b.Follow("Issue a new event")
	inspect(b, "reissue")
}

func reissueExactlyOneMessage(t *testing.T, s *server, b *browsertest.Browser) {
	t.Helper()
	Eventually(t, "the live story has its case", func() bool { return b.Visit("/inboxes") == 200 && strings.Contains(b.Text(), "Open Uma's case") })
	b.Lacks("order 9001 is delayed")
	c := s.Cases("key=order-9001")[0]
	decideInBrowser(b, c, "Issue a new event")
	s.AwaitState(c.ID, "resolved")
	b.Visit("/inboxes")
	Equal(t, "notices", strings.Count(b.Text(), "order 9001 is delayed"), 1)
}

func answerTheQuestionThatOpensCases(t *testing.T, s *server, b *browsertest.Browser) {
	t.Helper()
	Equal(t, "the first question", s.Questions()[0].Operation, "POST /v1/reminders")
	Equal(t, "cases beforehand", len(s.Cases("receiver=pushly")), 0)
	b.Visit("/")
	b.Follow("Problems")
	b.Follow("Are repeats of POST /v1/reminders a bug?")
	b.Shows("POST /v1/reminders", "14 of 48 customers", "Opens 14 cases", "once_per: 24h", "3 times")
	forTheGuide(b, "question", 900)
	inspect(b, "question")
	b.Follow("10 min")
	b.Lacks("Opens 14 cases")
	b.Shows("3 times")
	b.Follow("24 hours")
	b.Follow("Save: It is a bug")
	b.Shows("is in force")
	s.Settle()
	opened := s.Cases("state=open&receiver=pushly")
	Equal(t, "cases", len(opened), 14)
	s.Questions()
	b.Visit("/questions")
	b.Shows("POST /v1/codes")
	b.Lacks("POST /v1/reminders")
	b.Visit("/settings/configuration?from=2")
	b.Shows("Clears 14 cases")
	inspect(b, "configuration-preview")
}

func refundTheMadeUpAccount(t *testing.T, b *browsertest.Browser) {
	t.Helper()
	b.Visit("/")
	b.Follow("Connect it, and refund them")
	b.Shows(account.ReadKey, account.RefundKey)
	address := browsertest.Evaluate[string](b, `document.querySelector("[name=url]").value`)
	Equal(t, "the form's address is on this machine", connection.IsLocal(address), true)
	b.Fill("Read key", account.ReadKey)
	b.Fill("Refund key", account.RefundKey)
	b.Fill("Daily limit USD", "5000")
	inspect(b, "demo-connect")
	b.Follow("Connect")
	b.Follow("Confirm")
	awaitText(t, b, "37 customers are owed $3,150.95 For payments")
	forTheGuide(b, "owed", 620)
	forTheGuide(b, "owed", 620)
	inspect(b, "demo-owed")
	readAsTheDesk(t, b)
	b.Follow("Review and refund")
	b.Fill("Reason", "Charged twice.")
	b.Choose("Pace", "6,000")
	b.Follow("Refund $")
	awaitText(t, b, "39 of 39 refunds made")
}
