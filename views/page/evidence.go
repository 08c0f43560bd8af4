package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/reconcile"
)

// Submissions lists the imports and verifications, each of which can be voided.
type Submissions struct {
	Submissions []setup.Submission
	Verified    map[string]*cases.Case
}

// About names an import's file, or a verification's case.
func (p Submissions) About(s setup.Submission) Link {
	if id := s.CaseID(); id != "" {
		return caseLink(p.Verified[id])
	}
	return Link{Text: s.Name}
}

// ImportCounts leaves out what there was none of.
func ImportCounts(c setup.Counts) string {
	parts := []string{Count(c.Accepted, "record") + " stored"}
	for i, n := range []int{c.Duplicates, c.Rejected, c.Skipped} {
		if n > 0 {
			parts = append(parts, Number(n)+[]string{" already here", " left out", " skipped"}[i])
		}
	}
	return strings.Join(parts, ", ")
}

// Rejections lists the records that were not stored, and the keys that could not be judged.
type Rejections struct {
	Rejections []setup.Rejection
	Refusals   []setup.SourceNote
	Pager      Pager
	SetAside   []setup.SetAside
}

type Profiles struct{ config.File }

// A Receiver is a profile under the name that selects it.
type Receiver struct {
	Name string
	reconcile.Profile
	Approval []string
}

func (p Profiles) Configured() []Receiver {
	return p.receivers(slices.Sorted(maps.Keys(p.Engine.Receivers)))
}

// BuiltIn lists the receivers that are known without any.
func (p Profiles) BuiltIn() []Receiver {
	return p.receivers(slices.DeleteFunc(p.Engine.BuiltInNames(), func(name string) bool {
		_, configured := p.Engine.Receivers[name]
		return configured
	}))
}

func (p Profiles) receivers(names []string) []Receiver {
	receivers := make([]Receiver, len(names))
	for i, name := range names {
		receivers[i] = Receiver{name, p.Engine.Profile(name), p.Approval[name]}
	}
	return receivers
}

// Grace is how long a request may go unanswered before it is a case.
func (p Profiles) Grace() time.Duration { return cmp.Or(p.Engine.Grace, reconcile.DefaultGrace) }

// Excerpt is as much of a rejected record as a page of fifty has room for.
func Excerpt(record []byte) string {
	const mostCharacters = 4000
	return Clip(strings.ToValidUTF8(string(record), "\uFFFD"), mostCharacters)
}
