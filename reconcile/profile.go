package reconcile

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile/material"
)

// KeysKnown reports whether a profile or a setting says how the receiver treats the keys of an operation.
func (p Profile) KeysKnown(operation string) bool {
	ownRetention := p.operation(operation, func(o *Operation) bool { return o.Retention != 0 }).Retention
	return !p.Fallback && (!p.Unvouched || ownRetention != 0)
}

// Fingerprint is the SHA-256 of a body's canonical form, without the paths that the profile sets
// aside. The form is that of RFC 8785, except that integers keep every digit.
func (p Profile) Fingerprint(body Body, contentType string) Digest {
	return p.scope().Fingerprint(p.content(body, contentType))
}

// Agree reports whether two requests may be the same one: they have no material difference, and
// contradict each other in none of operation, event and subject. Clock readings in their material
// are held against the requests' own times.
func (p Profile) Agree(a, b Request) bool {
	switch {
	case a.contradicts(&b):
		return false
	case a.Material == "" || b.Material == "":
		return !a.hashesDiffer(&b)
	}
	return a.sameBytes(&b) || p.scope().Alike(p.content(a.Material, a.ContentType), p.content(b.Material, b.ContentType), clockAt(a.Time, b.Time))
}

// Identity is a digest of what a request asks for. It leaves out the key and the caller, what is
// volatile or cosmetic, and the hashes where there is material. A clock reading is left out only
// when it is of the request's own Time, so two different appointments keep two identities.
func (p Profile) Identity(r Request) Digest {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q %q ", r.Operation, r.EventID, r.EventVersion, r.Subject)
	if r.Material == "" {
		fmt.Fprintf(h, "%q %q", r.CallerHash, r.ReceiverHash)
	} else {
		fmt.Fprintf(h, "%x", p.scope().Outline(p.content(r.Material, r.ContentType), clockAt(r.Time)))
	}
	return Digest(h.Sum(nil))
}

// Outline is equal for any two bodies that may be alike, whenever they were sent. It finds the few
// that are worth comparing among many.
func (p *Profile) Outline(body Body, contentType string) Digest {
	return p.scope().Outline(p.content(body, contentType), func(time.Time) bool { return true })
}

// Filled returns the record as this receiver means it. What it lacks is taken from where the profile
// says: the event id and subject from its material, and the result, state and error code from its
// response. Where the response alone decides the outcome, that is set too, so the record that is
// returned is judged alike with and without its response.
func (p Profile) Filled(r Record) Record {
	p.Fill(&r)
	return r
}

// Fill is [Profile.Filled] in place. It does not write through r.Stored.
func (p *Profile) Fill(r *Record) {
	if read := p.read(r); read != r {
		*r = *read
	}
	r.EventID, r.Subject = p.names(r)
	if r.Stored != nil {
		stored := *r.Stored
		stored.EventID, _ = p.names(&Record{EventID: stored.EventID, Material: stored.Material, ContentType: r.ContentType})
		r.Stored = &stored
	}
}

// names parses the material only if it may supply something.
func (p *Profile) names(r *Record) (eventID, subject string) {
	eventID, subject = r.EventID, r.Subject
	wantEvent, wantSubject := eventID == "" && p.EventIDFrom != "", subject == "" && p.SubjectFrom != ""
	if r.Material == "" || !wantEvent && !wantSubject {
		return eventID, subject
	}
	body := p.content(r.Material, r.ContentType)
	if wantEvent {
		eventID = nameAt(body, p.EventIDFrom)
	}
	if wantSubject {
		subject = nameAt(body, p.SubjectFrom)
	}
	return eventID, subject
}

// maxNameBytes holds a name taken from material to the limit of one that is reported.
const maxNameBytes = 1024

// nameAt takes the first of a list, as of a message's recipients.
func nameAt(body material.Value, pointer string) string {
	v, _ := body.At(pointer)
	if first, isList := v.At("/0"); isList {
		v = first
	}
	return asName(v.Text())
}

func asName(text string) string {
	name := printable(text)
	if len(name) > maxNameBytes {
		return fmt.Sprintf("%s %x", shorten(name), sha256.Sum256([]byte(name)))
	}
	return name
}

// content parses a body to compare it.
func (p *Profile) content(body Body, contentType string) material.Value {
	return material.Parse(p.Key.Blanked(body), p.contentType(body, contentType))
}

func (p *Profile) contentType(body Body, given string) string {
	if given == "" && p.TakesForms && material.LooksLikeForm(string(body)) {
		return "application/x-www-form-urlencoded"
	}
	return given
}

func (p *Profile) scope() material.Scope { return material.Scope{Only: p.Material, Ignore: p.Ignore} }

// clockSlack is how far a reading in a body may be from the time of its request.
const clockSlack = 5 * time.Second

func clockAt(times ...time.Time) material.Clock {
	return func(reading time.Time) bool {
		return slices.ContainsFunc(times, func(t time.Time) bool { return reading.Sub(t).Abs() <= clockSlack })
	}
}
