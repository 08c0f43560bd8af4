package cases

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A Stray is a new key that may have been issued for a case's request, and that no standing case
// accounts for: its decision was lost in a restore, or the records of its case were voided.
type Stray struct {
	Key string
	// Again is set when a reissue would get this very key, while the receiver still knows it.
	Again bool
}

// StrayMargin is for an import whose times were in the wrong zone.
const StrayMargin = 24 * time.Hour

// StraysSince is the earliest that a stray of the case's request can be from.
func StraysSince(c *Case) time.Time { return c.First.Add(-StrayMargin) }

var newEventID = regexp.MustCompile(`reissue-[0-9a-f]{24}`)

// StrayIn looks for the request among the records of a key that no stored decision issued. The
// customer is enough to go by, since a restore may also have lost the settings that made content agree.
func StrayIn(c *Case, records []reconcile.Record, issuing secret.Key, in Circumstances) (Stray, bool) {
	own := c.Incoming
	own.EventID, own.EventVersion = "", ""
	mayBeOwn := func(r reconcile.Record) bool {
		if r.Key == own.Key || r.Type == reconcile.TypeVerification || differ(r.Operation, own.Operation) {
			return false
		}
		if r = in.Profile.Filled(r); r.Subject != "" && own.Subject != "" {
			return material.FoldSubject(r.Subject) == material.FoldSubject(own.Subject)
		}
		body := newEventID.ReplaceAllLiteralString(string(r.Material), c.Incoming.EventID)
		sent := reconcile.Request{Material: reconcile.Body(body), ContentType: r.ContentType, Time: r.Time}
		return in.Profile.Agree(own, sent)
	}
	i := slices.IndexFunc(records, mayBeOwn)
	if i < 0 {
		return Stray{}, false
	}
	key, retention := reconcile.BareKey(records[i].Key), in.Profile.RetentionOf(c.Operation)
	forgotten := slices.ContainsFunc(records, func(r reconcile.Record) bool { return in.Now.Sub(r.Time) > retention })
	return Stray{Key: key, Again: !forgotten && strings.EqualFold(key, c.issue(issuing, Person{}, in).Key)}, true
}

// MayHaveHad reports whether the reissue of a voided case may be of this one's request. A corrected
// import can differ in any column, so two that are as they were are enough.
func MayHaveHad(c *Case, voided Issue, in Circumstances) bool {
	known := slices.ContainsFunc(in.Earlier, func(own Issue) bool { return own.Key == voided.Key })
	if known || voided.Key == c.Incoming.Key {
		return false
	}
	a, b := voided.Replaces, c.Incoming
	equal := func(x, y string) bool { return x != "" && x == y }
	content := func(r reconcile.Request) reconcile.Digest { return in.Profile.Outline(r.Material, r.ContentType) }
	unchanged := []bool{
		equal(a.Key, b.Key), equal(a.EventID, b.EventID), a.Time.Equal(b.Time),
		equal(material.FoldSubject(a.Subject), material.FoldSubject(b.Subject)),
		equal(a.CallerHash, b.CallerHash) || a.Material != "" && content(a) == content(b),
	}
	return len(slices.DeleteFunc(unchanged, func(same bool) bool { return !same })) >= 2
}

// strayed reports whether sending may add to what a stray has done.
func (in Circumstances) strayed() bool {
	return slices.ContainsFunc(in.Strays, func(stray Stray) bool { return !stray.Again })
}

// reissuedAndLost reports whether the records have the very key that a reissue would get.
func (in Circumstances) reissuedAndLost() bool {
	return slices.ContainsFunc(in.Strays, func(stray Stray) bool { return stray.Again })
}
