package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// firstAdmin takes the first-run link, and hands its session to a browser.
func (s *server) firstAdmin() *browsertest.Browser {
	s.T.Helper()
	b := browsertest.Open(s.T, s.URL)
	link := Must(url.Parse(s.await(`one-time link: (\S+)`)))
	session := s.Session(s.Form(nil, link.Path, url.Values{
		"token": {link.Query().Get("token")}, "name": {"First admin"}, "email": {"admin@example.com"}, "password": {Password},
	}))
	name, value, _ := strings.Cut(session[1], "=")
	b.SetCookie(name, value)
	b.Visit("/")
	Equal(s.T, "the page that a new admin gets", b.Path(), "/")
	return b
}

func decideInBrowser(b *browsertest.Browser, c Case, action string) {
	b.Visit("/cases/" + c.ID)
	if !strings.Contains(b.Text(), action+"…") {
		b.Toggle("Other choices")
	}
	b.Follow(action + "…")
	for _, risk := range []string{"The records do not show that this request went through", "Nobody knows whether"} {
		if strings.Contains(b.Text(), risk) {
			b.Toggle(risk)
		}
	}
	b.Fill("Reason", "Chose: "+action)
	b.Follow(action)
}

func TestEachActionByKeyboardWithoutScriptEndsUpInTheExport(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin().WithoutScript()
	b.Shows("No records have arrived yet")
	actions := map[string]Case{"Retry with the same key": s.Open(Unanswered("silent")), "Keep one, reverse the rest": s.Open(Duplicate("twice")...)}
	for i, action := range []string{"Issue a new event", "Preserve the original", "Cancel the request", "Mark as handled", "Dismiss"} {
		actions[action] = s.Open(Conflict(fmt.Sprint("order-", i))...)
	}
	for action, c := range actions {
		decideInBrowser(b, c, action)
		Equal(t, action, s.Show(c.ID).Decisions[0].Reason, "Chose: "+action)
	}
	reissued := s.Show(actions["Issue a new event"].ID)
	b.Visit("/cases/" + reissued.ID)
	b.Shows(reissued.Decisions[0].Key, reissued.Decisions[0].EventID)

	b.Follow("Audit")
	b.Follow("Exports")
	b.Visit("/export?format=xlsx&from=never")
	b.Fill("First day", "")
	b.Toggle("CSV")
	file := string(b.Download("Download"))
	for action, c := range actions {
		if !strings.Contains(file, c.ID) || !strings.Contains(file, "Chose: "+action) {
			t.Errorf("the export lacks %q:\n%s", action, file)
		}
	}
}

func TestAnOperatorsDayWithoutScript(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin().WithoutScript()
	b.Toggle("First admin")
	b.Follow("Sign out")
	b.SignIn("admin@example.com", Password)
	silent := s.Open(Unanswered("silent"))
	b.Visit("/cases/" + silent.ID)
	b.Fill("Note", "Rang the customer.")
	b.Follow("Add note")
	b.Choose("Assigned to", "First admin")
	b.Follow("Assign")
	b.Shows("Rang the customer.", "Assigned to First admin")
	b.Visit("/cases/" + silent.ID + "/verify")
	b.Toggle("It is not there")
	b.Follow("Record")
	Equal(t, "cause", s.Show(silent.ID).Cause, "never_arrived")

	s.Post(append(Conflict("a"), Conflict("b")...)...)
	s.Settle()
	b.Visit("/queue")
	b.Follow("Decide all 3 together")
	b.Toggle("Preserve the original")
	b.Follow("Preview")
	b.Toggle("Accept on 2 cases")
	b.Fill("Reason", "All were sent by hand.")
	b.Follow("Count again")
	b.Shows("2 of 3 cases", "this action does not apply")
	b.Follow("Start on 2 cases")
	Eventually(t, "the bulk decision is done", func() bool { return b.Visit(b.Path()) == 200 && strings.Contains(b.Text(), "Done") })
	b.Shows("2 decided, 1 skipped")

	b.Follow("Problems")
	b.Follow("Key reused for another event")
	b.Follow("Mark repaired")
	b.Shows("Marked repaired")

	s.Post(Text("fine", "shipped", time.Hour, Sent("msg-fine")))
	b.Fill("Search", "customer-of-fine")
	b.PressToLoad(browsertest.Enter)
	b.Shows("These records show no repeat.")
	b.Follow("Open a case")
	b.Shows("An operator opened a case on it")

	b.Visit("/settings/erasure")
	b.Fill("Customer", "customer-of-fine")
	b.Follow("See what would go")
	b.Follow("Erase for good")
	b.Shows("Keep this receipt")
}

func TestAFileIsPreviewedMappedAndImported(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	b.Visit("/upload")
	b.Attach("File", writeFile(t, "outbox.csv", "Created At;Token;Payload;Result\n2026-01-05 10:00;00123;a;sent\n2026-01-05 10:05;00123;b;refused\nsoon;1;c;sent\n"))
	b.Follow("Preview")
	b.Shows("Nothing names the receiver")
	b.Fill("Receiver", "sms")
	b.Choose("Column of key", "Token")
	b.Choose("Column of outcome", "Result")
	b.Fill("What the words mean", "outcome:sent=accepted\noutcome:refused=conflict")
	b.Follow("Preview again")
	b.Shows("1 row cannot be read", "Row 4")
	inspect(b, "upload-preview")
	b.Follow("Import 2 records")
	s.Settle()
	Equal(t, "cases", len(s.Cases("key=00123")), 1)
}

func TestMarkupStaysTextAndHugeValuesBreakNoLayout(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="document.title='broken'">`
	s := serve(t)
	b := s.firstAdmin()
	named, pair := Object{"key": strings.Repeat("k", 1024)}, Conflict("a")
	for field := range strings.FieldsSeq("caller receiver account operation subject build") {
		named[field] = markup
	}
	c := s.Open(
		With(pair[0], named, Object{"event_id": markup, "result_id": markup, "material": Object{markup: markup}}),
		With(pair[1], named, Object{"material": Object{markup: strings.Repeat("W", 1_040_000)}}))
	s.Admin(204, "POST /cases/"+c.ID+"/notes", Object{"text": markup})
	for _, path := range []string{
		"/", "/queue", "/cases/" + c.ID, "/cases/" + c.ID + "/decide/reissue", "/problems/" + c.Problem, "/scorecard", "/search?q=" + url.QueryEscape(markup),
	} {
		Equal(t, path, b.Visit(path), 200)
		b.Shows("<img src=x")
		b.CheckLayout()
		Equal(t, "elements made on "+path, browsertest.Evaluate[int](b, `document.querySelectorAll("[onerror]").length`), 0)
	}
}

func TestKeysMoveThroughTheQueue(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	s.Open(Duplicate("worst")...)
	second := s.Open(Conflict("next")...)
	b.Visit("/queue")
	b.Press("jjjk")
	b.Press("j")
	b.PressToLoad(browsertest.Enter)
	Equal(t, "page", strings.HasPrefix(b.Path(), "/cases/"+second.ID), true)
	b.Press("/")
	Equal(t, "focus", browsertest.Evaluate[string](b, `document.activeElement.name`), "q")
}

func TestApprovalDeliveryBulkAndErasurePages(t *testing.T) {
	t.Parallel()
	s, shop := serve(t, withConfig(t, "receivers: {sms: {approval: [reissue]}}")), NewEndpoint(t, 503)
	b := s.firstAdmin()
	s.TellShopAt(shop.URL)
	c := s.Open(Conflict("a")...)
	s.Decided(c, "reissue")
	b.Visit("/cases/" + c.ID)
	inspect(b, "approval")
	b.Follow("Approve")
	shop.Await(t, 1)
	b.SetTimeZone("Asia/Kolkata")
	b.Visit("/cases/" + c.ID)
	Equal(t, "the reader's zone", browsertest.Evaluate[bool](b, `[...document.querySelectorAll("[data-local]")].some(t => t.textContent.includes("UTC"))`), false)
	inspect(b, "awaiting-caller")
	shop.AnswerWith(204)
	b.Follow("Send again now")
	s.AwaitInstruction(c.ID, "delivered")

	run := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"cases": []string{c.ID, s.Open(Conflict("b")...).ID, s.Open(Conflict("c")...).ID}}))
	s.Admin(200, "POST /bulk/"+run.ID+"/start", Object{"action": "dismiss", "reason": "Test traffic.", "per_minute": 1})
	b.Visit("/bulk/" + run.ID)
	inspect(b, "bulk-running")
	b.Follow("Stop")
	b.Shows("Stopped")

	b.Visit("/settings/erasure")
	b.Fill("Customer", "customer-of-a")
	b.Follow("See what would go")
	inspect(b, "erasure-preview")
}
