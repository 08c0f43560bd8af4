package browsertest

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/samekey/samekey/internal/testing/skiptest"
)

// A Screen is a window's size and the reader's choice of colours.
type Screen struct {
	Width, Height int64
	Dark          bool
}

// A laptop and a phone.
var (
	Wide       = Screen{1280, 800, false}
	WideDark   = Screen{1280, 800, true}
	Narrow     = Screen{375, 740, false}
	NarrowDark = Screen{375, 740, true}
)

// SetScreen changes the window. A browser starts as [Wide].
func (b *Browser) SetScreen(screen Screen) {
	b.t.Helper()
	scheme := "light"
	if screen.Dark {
		scheme = "dark"
	}
	run(b, chromedp.EmulateViewport(screen.Width, screen.Height))
	send(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

// Screenshot saves the whole page as a PNG file.
func (b *Browser) Screenshot(path string) {
	b.t.Helper()
	const lossless = 100
	if err := os.WriteFile(path, run(b, chromedp.FullScreenshot(lossless)), 0o600); err != nil {
		b.t.Fatal(err)
	}
}

// ScreenshotOfTop saves as a PNG file what a laptop's window of some height shows.
func (b *Browser) ScreenshotOfTop(path string, height int64) {
	b.t.Helper()
	b.SetScreen(Screen{Width: Wide.Width, Height: height})
	defer b.SetScreen(Wide)
	if err := os.WriteFile(path, run(b, chromedp.CaptureScreenshot()), 0o600); err != nil {
		b.t.Fatal(err)
	}
}

// CheckLayout fails the test if, with every fold open, the page is wider than a laptop or a phone.
func (b *Browser) CheckLayout() {
	b.t.Helper()
	b.onEachScreen([]Screen{Narrow, Wide}, "overflows")
}

// CheckAccessibility fails the test for each serious or critical violation that axe-core finds
// with every fold open, in light and in dark. It needs JavaScript on.
func (b *Browser) CheckAccessibility() {
	b.t.Helper()
	axe, err := os.ReadFile(filepath.Join(skiptest.NPMPackage(b.t, "axe-core"), "axe.min.js"))
	if err != nil {
		b.t.Fatal(err)
	}
	Evaluate[chromedp.Void](b, string(axe))
	b.onEachScreen([]Screen{WideDark, Wide}, "violations")
}

func (b *Browser) onEachScreen(screens []Screen, check string) {
	b.t.Helper()
	for _, screen := range screens {
		b.SetScreen(screen)
		for _, finding := range inspect[[]string](b, check) {
			b.t.Errorf("on %s at %+v: %s", b.Path(), screen, finding)
		}
	}
}
