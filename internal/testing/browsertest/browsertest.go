// Package browsertest uses the pages in a real Chromium, by keyboard alone. A control that Tab does not reach
// fails the test. So does an error of the script or a breach of the content policy.
package browsertest

import (
	"context"
	_ "embed"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/samekey/samekey/internal/testing/skiptest"
)

// patience is how long one step may take on a busy machine.
const patience = time.Minute

// A Browser is one person's window on a site.
type Browser struct {
	t    testing.TB
	ctx  context.Context //nolint:containedctx // It is chromedp's handle on the window.
	site string
}

// Open starts a browser that lasts until the test ends. Site is the URL that paths are under.
func Open(t testing.TB, site string) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)),
		chromedp.StartTimeout(patience),
		// Without a graphics card, these spare processor time.
		chromedp.DisableGPU, chromedp.Flag("in-process-gpu", true), chromedp.Flag("disable-software-rasterizer", true),
		chromedp.Flag("disable-back-forward-cache", true), chromedp.Flag("disable-smooth-scrolling", true),
		// Every page is of one site, so one renderer and one frame can show them all.
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("disable-features", "Translate,RenderDocument,SpareRendererForSitePerProcess,PaintHolding"),
		// No page lives long enough to earn back the optimising of its script.
		chromedp.Flag("js-flags", "--no-maglev --no-turbofan"),
		// Containers seldom have what the sandbox needs, and the browser can reach only this machine.
		chromedp.NoSandbox, chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeWindow := chromedp.NewContext(allocator)
	t.Cleanup(closeWindow)

	b := &Browser{t: t, ctx: ctx, site: strings.TrimSuffix(site, "/")}
	if err := chromedp.Listen(ctx, b.watchForErrors); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	b.SetScreen(Wide)
	return b
}

func findChromium(t testing.TB) string {
	t.Helper()
	// The headless shell is the same engine without the browser around it, and takes far less time.
	for _, name := range []string{
		"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	skiptest.Missing(t, "chromium")
	return ""
}

func (b *Browser) watchForErrors(event any) {
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		b.t.Errorf("the page's script failed: %+v", event.ExceptionDetails.Exception)
	case *log.EventEntryAdded:
		if event.Entry.Source == "security" {
			b.t.Errorf("%s: %s", event.Entry.URL, event.Entry.Text)
		}
	}
}

// WithoutScript turns JavaScript off for the pages that follow.
func (b *Browser) WithoutScript() *Browser {
	b.t.Helper()
	send(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	return b
}

// SetTimeZone puts the reader in a zone such as Asia/Tokyo.
func (b *Browser) SetTimeZone(zone string) {
	b.t.Helper()
	send(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
}

// Visit goes to a path or a whole URL, and returns the status of the page.
func (b *Browser) Visit(address string) int {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.site + address
	}
	return b.load("visiting "+address, chromedp.Navigate(address))
}

// SignIn fills in the form for it.
func (b *Browser) SignIn(email, password string) {
	b.t.Helper()
	b.Visit("/sign-in")
	b.Fill("Email", email)
	b.Fill("Password", password)
	b.Follow("Sign in")
	b.Lacks("No password, or forgot it?")
}

// SetCookie gives the browser a cookie of the site, such as a session that was started elsewhere.
func (b *Browser) SetCookie(name, value string) {
	b.t.Helper()
	send(b, network.SetCookie, network.SetCookieParams{Name: name, Value: value, URL: b.site, HTTPOnly: new(true)})
}

// Path is the page's address without the site.
func (b *Browser) Path() string {
	b.t.Helper()
	return Evaluate[string](b, "location.pathname + location.search")
}

// Text is what the page shows, with each run of white space as one space.
func (b *Browser) Text() string {
	b.t.Helper()
	return strings.Join(strings.Fields(Evaluate[string](b, "document.body.innerText")), " ")
}

// Shows ends the test unless the page shows each text.
func (b *Browser) Shows(texts ...string) {
	b.t.Helper()
	shown := b.Text()
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			b.fail("it does not show %q", text)
		}
	}
}

// Lacks ends the test if the page shows any of the texts.
func (b *Browser) Lacks(texts ...string) {
	b.t.Helper()
	shown := b.Text()
	for _, text := range texts {
		if strings.Contains(shown, text) {
			b.fail("it shows %q", text)
		}
	}
}

func (b *Browser) fail(format string, args ...any) {
	b.t.Helper()
	b.t.Logf("the page says: %.4000s", b.Text())
	b.t.Fatalf("on %s, "+format, append([]any{b.Path()}, args...)...)
}

// Evaluate gives the value of a JavaScript expression. It works even where the page's own script is off.
func Evaluate[T any](b *Browser, expression string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

//go:embed inspect.js
var inspectScript string

// inspect calls a function of inspect.js.
func inspect[T any](b *Browser, function string, args ...any) T {
	b.t.Helper()
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		b.t.Fatal(err)
	}
	return Evaluate[T](b, "(() => {"+inspectScript+"; return "+function+"(..."+string(list)+")})()")
}

func (b *Browser) load(doing string, step chromedp.Action[chromedp.Void]) int {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, step)
	if err != nil || response == nil {
		b.fail("%s loaded no page: %v", doing, err)
		return 0
	}
	return int(response.Status)
}

func run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("browser: %v", err)
	}
	return result
}

func send[P, R any](b *Browser, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	return run(b, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}
