// Package page holds what each page shows, as plain data. It does no I/O.
package page

import (
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
)

// A Frame is what every page knows about the request for it.
type Frame struct {
	// Actor is zero before signing in.
	Actor auth.Actor
	Path  string
	Now   time.Time
	// Once is new each time that a page is drawn. The same form from the same drawing is a double click
	// or a reload; from a new one it is meant.
	Once string
	// Search is the text in the search box.
	Search string
	// Flash says what the form that led here has done, and Warning what it has not.
	Flash, Warning string
	// Refusal says why the form on this page was not accepted, and Field names the input at fault.
	Refusal string
	Field   string
}

type Link struct {
	Text, URL string
	Current   bool
}

type destination struct {
	text  string
	needs auth.Permission
	// paths starts with the link's own; the others are of pages that belong under it.
	paths []string
}

var sections = []destination{
	{"Overview", auth.Read, []string{"/", "/owed"}},
	{"Queue", auth.Read, []string{"/queue", "/cases", "/bulk"}},
	{"Problems", auth.Read, []string{"/problems", "/questions"}},
	{"Scorecard", auth.Read, []string{"/scorecard"}},
	{"Audit", auth.Audit, []string{"/audit", "/export"}},
	{"Settings", auth.Manage, []string{"/settings", "/upload"}},
}

var settings = []destination{
	{"Sources", auth.Manage, []string{"/settings", "/settings/sources"}},
	{"Connections", auth.Manage, []string{ConnectionsURL, "/settings/connect"}},
	{"Callers", auth.Manage, []string{"/settings/callers"}},
	{"Receivers", auth.Manage, []string{"/settings/profiles"}},
	{"Configuration", auth.Manage, []string{"/settings/configuration"}},
	{"Imports", auth.Manage, []string{"/settings/imports", "/upload"}},
	{"Rejected records", auth.Manage, []string{"/settings/rejections"}},
	{"Alerts", auth.Manage, []string{"/settings/alerts"}},
	{"People", auth.Manage, []string{"/settings/people"}},
	{"Tokens", auth.Manage, []string{"/settings/tokens"}},
	{"Erasure", auth.Manage, []string{"/settings/erasure"}},
}

// Sections is the main menu, as far as the actor's role reaches.
func (f Frame) Sections() []Link { return f.menu(sections) }

func (f Frame) Settings() []Link { return f.menu(settings) }

// menu marks as current the destination with the longest path that leads to this page.
func (f Frame) menu(destinations []destination) []Link {
	open := slices.DeleteFunc(slices.Clone(destinations), func(d destination) bool { return !f.Actor.May(d.needs) })
	links := make([]Link, len(open))
	current, longest := 0, 0
	for i, d := range open {
		links[i] = Link{Text: d.text, URL: d.paths[0]}
		for _, path := range d.paths {
			if len(path) > longest && (f.Path == path || strings.HasPrefix(f.Path, path+"/")) {
				current, longest = i, len(path)
			}
		}
	}
	if longest > 0 {
		links[current].Current = true
	}
	return links
}

// A Pager links a list to its other pages. A link is empty where there is no such page.
type Pager struct{ First, Next string }

// Failure is the page for a request that could not be served.
type Failure struct {
	Title   string
	Message string
}
