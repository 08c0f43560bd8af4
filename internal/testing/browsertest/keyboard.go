package browsertest

import (
	"context"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// mostPresses is more than the stops on any page.
const mostPresses = 500

// Enter is the key of that name, for [Browser.Press].
const Enter = kb.Enter

// Press types keys wherever the focus is.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	run(b, chromedp.KeyEvent(keys))
}

// PressToLoad types keys that lead to another page, and returns its status.
func (b *Browser) PressToLoad(keys string) int {
	b.t.Helper()
	return b.load("pressing "+keys, chromedp.KeyEvent(keys))
}

// TabTo moves the focus to the control of a name: the first that has just that name, or else the
// first whose name contains it. The other methods find their control in this way.
func (b *Browser) TabTo(name string) {
	b.t.Helper()
	for range mostPresses {
		switch inspect[string](b, "wayTo", name) {
		case "here":
			return
		case "forward":
			b.Press(kb.Tab)
		case "back":
			run(b, chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
		case "arrow":
			b.Press(kb.ArrowDown)
		default:
			b.fail("no control is named %q", name)
		}
	}
	b.fail("the keyboard does not reach %q", name)
}

// Follow presses a link or a form's button, and returns the status of the page that it leads to.
func (b *Browser) Follow(name string) int {
	b.t.Helper()
	b.TabTo(name)
	return b.load("following "+name, chromedp.KeyEvent(Enter))
}

// Toggle presses the space bar on a checkbox, a radio button, a fold or a button that loads no page.
func (b *Browser) Toggle(name string) {
	b.t.Helper()
	b.TabTo(name)
	b.Press(" ")
}

// Fill replaces the text of a field.
func (b *Browser) Fill(name, text string) {
	b.t.Helper()
	b.TabTo(name)
	Evaluate[chromedp.Void](b, "document.activeElement.select()")
	send(b, input.InsertText, input.InsertTextParams{Text: text})
}

// Choose picks from a list the first option that contains a text.
func (b *Browser) Choose(name, option string) {
	b.t.Helper()
	b.TabTo(name)
	index := inspect[int](b, "optionIndex", option)
	if index < 0 {
		b.fail("%q has no option %q", name, option)
	}
	b.Press(kb.Home)
	for range index {
		b.Press(kb.ArrowDown)
	}
}

// Attach gives a file to a field that takes one.
func (b *Browser) Attach(name, path string) {
	b.t.Helper()
	b.TabTo(name)
	run(b, chromedp.SetUploadFiles(chromedp.JSPath("document.activeElement"), []string{path}))
}

// Download presses a link or button that saves a file, and returns the file's content.
func (b *Browser) Download(name string) []byte {
	b.t.Helper()
	folder := b.t.TempDir()
	b.TabTo(name)
	send(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: folder, EventsEnabled: new(true),
	})
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	ended := func(e browser.EventDownloadProgress) bool { return e.State != browser.DownloadProgressStateInProgress }
	download, err := chromedp.Run(ctx, chromedp.WaitEvent(browser.DownloadProgress, ended, chromedp.KeyEvent(Enter)))
	if err != nil {
		b.fail("%q saved no file: %v", name, err)
	}
	content, err := os.ReadFile(filepath.Join(folder, download.GUID))
	if err != nil {
		b.fail("the download of %q was %s: %v", name, download.State, err)
	}
	return content
}

// Reload loads the page again, sending its form a second time if one led to it.
func (b *Browser) Reload() int {
	b.t.Helper()
	return b.load("reloading", chromedp.Reload())
}
