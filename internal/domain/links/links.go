package links

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A Link is something that a unit mentions, by which others find it.
type Link struct {
	Sort                             Sort
	Receiver, Account, Term, Subject string
	// Second is the moment of a bound, and zero for any other sort.
	Second int32
}

// Offered lists the links to store with a record.
func Offered(r *reconcile.Record, p *reconcile.Profile) []Link {
	return appendOffered(nil, new(p.Filled(*r)), p, new(contentTerms))
}

// appendOffered is given a record whose blanks are filled.
func appendOffered(links []Link, r *reconcile.Record, p *reconcile.Profile, terms *contentTerms) []Link {
	links = appendNamed(links, r)
	if r.EventID != "" && p.KnownByContent(r) {
		outline := terms.outline(r.Material, r.ContentType, p)
		links = append(links, Link{eventByContent, r.Receiver, r.Account, r.EventID, outline, 0})
	} else if r.EventID != "" {
		links = append(links, Link{Event, r.Receiver, r.Account, r.EventID, addressee(r), 0})
	}
	if r.Stored != nil && r.Stored.EventID != "" {
		links = append(links, Link{Event, r.Receiver, r.Account, r.Stored.EventID, "", 0})
	}
	// Only its content can tie such a record to a case, and a decision must see it before it is judged.
	if r.EventID == "" {
		for _, term := range terms.of(r.Material, r.ContentType, r.MaterialHash, p) {
			links = append(links, Link{contentWithoutEvent, r.Receiver, r.Account, term, r.Subject, 0})
		}
	}
	if sum := terms.sum(r, p); sum != "" {
		links = append(links, Link{contentWithoutEvent, r.Receiver, r.Account, sum, "", 0})
	}
	if r.Stored != nil {
		// What the receiver holds may be another customer's, who must be found to be erased.
		if subject := p.Filled(reconcile.Record{Material: r.Stored.Material, ContentType: r.ContentType}).Subject; subject != "" {
			links = append(links, Link{Subject, r.Receiver, r.Account, subject, "", 0})
		}
	}
	return links
}

// sumOf has the customer in it, since one sum is paid by many.
func sumOf(sum, subject string) string {
	if sum == "" {
		return ""
	}
	return "sum " + sum + " " + material.FoldSubject(subject)
}

// namesResult is false of an answer such as "ok", which the engine forgets.
func namesResult(r *reconcile.Record) bool {
	aboutResult := r.Type == reconcile.TypeState || r.Type == reconcile.TypeEffect
	return r.ResultID != "" && (aboutResult || !reconcile.IsAcknowledgement(r.ResultID))
}

// addressee is the subject within which a record's event is looked for.
func addressee(r *reconcile.Record) string {
	if r.NoticesMoney() {
		return ""
	}
	return r.Subject
}

func appendNamed(links []Link, r *reconcile.Record) []Link {
	add := func(sort Sort, term, subject string) {
		if term != "" {
			links = append(links, Link{sort, r.Receiver, r.Account, term, subject, 0})
		}
	}
	add(Subject, r.Subject, "")
	if namesResult(r) {
		add(Result, r.ResultID, "")
	}
	add(Result, r.Reverses, "")
	for alias := range strings.FieldsSeq(r.Alias) {
		add(Result, alias, "")
	}
	add(Request, r.RequestID, "")
	if r.Key == "" && r.ID != "" && r.Type != reconcile.TypeState && r.Type != reconcile.TypeEffect {
		add(row, r.ID+" "+r.Time.UTC().String(), "")
	}
	if r.Stored != nil {
		add(Result, r.Stored.ResultID, "")
	}
	return links
}

// Around lists what a unit looks for, and the further links to store for it before it looks. Both
// lists may have repeats.
func Around(unit []reconcile.Record, p *reconcile.Profile) (offers, seeks []Link) {
	return around(unit, fill(unit, p), p, new(contentTerms))
}

func fill(unit []reconcile.Record, p *reconcile.Profile) []reconcile.Record {
	return appendFilled(nil, unit, p)
}

func appendFilled(filled, unit []reconcile.Record, p *reconcile.Profile) []reconcile.Record {
	filled = append(filled, unit...)
	for i := len(filled) - len(unit); i < len(filled); i++ {
		p.Fill(&filled[i])
	}
	return filled
}

// usualLinks is room for the links of both sides of a request, before repeats are taken out.
const usualLinks = 20

func around(unit, filled []reconcile.Record, p *reconcile.Profile, terms *contentTerms) (offers, seeks []Link) {
	m := mentions{unit[0].Receiver, unit[0].Account, make([]Link, 0, usualLinks), make([]Link, 0, usualLinks/2)}
	m.around(unit, filled, p.Plain(unit), p, terms)
	return m.offers, m.seeks
}

func (m *mentions) around(unit, filled []reconcile.Record, plain bool, p *reconcile.Profile, terms *contentTerms) {
	inTrouble := !plain && !p.PlainButForRetries(unit)
	// Whether a PUT or DELETE without a key is in trouble depends on the later ones, so its leads say that.
	isOther := func(r reconcile.Record) bool { return r.Key != "" || !r.Overwrites() }
	seeksContent := inTrouble && slices.ContainsFunc(unit, isOther)
	m.repeats(p.RepeatTerms(unit))
	m.events(filled, p, terms)
	stands := standing{inTrouble: seeksContent, began: unit[0].Time}
	stands.hasHorizon = seeksContent && p.NamelessAndUnanswered(filled)
	for i := range unit {
		if unit[i].Time.Before(stands.began) {
			stands.began = unit[i].Time
		}
	}
	for i := range filled {
		r := &filled[i]
		var room [4]Link
		for _, l := range appendNamed(room[:0], r) {
			if l.Sort != Subject && (l.Sort != Request || r.Key == "") {
				m.seeks = append(m.seeks, l)
			}
		}

		// A finding about a send with no id at all names its record.
		if r.Key == "" && r.RequestID == "" && (inTrouble || !namesResult(r)) {
			m.both(Request, r.Digest.String(), "")
		}

		if r.Key == "" && (inTrouble || r.Overwrites()) {
			m.seek(settles, r.Digest.String(), "")
		}
		if p.SettlesOverwrite(r) {
			m.bound(reconcile.Bound{Term: r.Operation, At: r.At(), Upper: true})
			m.seek(settledBy, r.Digest.String(), "")
		}

		m.relate(terms.of(r.Material, r.ContentType, r.MaterialHash, p), r.EventID, r.Subject, stands)
		if r.Stored != nil {
			m.relate(terms.of(r.Stored.Material, r.ContentType, r.Stored.Hash, p), r.Stored.EventID, "", stands)
		}
		// A customer's equal sums bear on a request in trouble, whatever events they name.
		if sum := terms.sum(r, p); sum != "" {
			m.relateSum(sum, seeksContent)
		}
	}
}

// contentTerms remembers the last body that it parsed, since retries repeat it, and the last record's sum.
type contentTerms struct {
	body              reconcile.Body
	contentType, term string
	room              [2]string

	summed  *reconcile.Record
	sumTerm string
}

func (c *contentTerms) sum(r *reconcile.Record, p *reconcile.Profile) string {
	if r != c.summed {
		c.summed, c.sumTerm = r, sumOf(p.SumTerm(r), r.Subject)
	}
	return c.sumTerm
}

// of gives a list that lasts until it is called again.
func (c *contentTerms) of(body reconcile.Body, contentType, hash string, p *reconcile.Profile) []string {
	terms := c.room[:0]
	if hash != "" {
		terms = append(terms, "hash "+hash)
	}
	if body == "" {
		return terms
	}
	return append(terms, c.outline(body, contentType, p))
}

// outline is empty where there is no body.
func (c *contentTerms) outline(body reconcile.Body, contentType string, p *reconcile.Profile) string {
	if body == "" {
		return ""
	}
	if body != c.body || contentType != c.contentType {
		var text [len("outline ") + 2*sha256.Size]byte
		outline := p.Outline(body, contentType)
		c.body, c.contentType = body, contentType
		c.term = string(hex.AppendEncode(append(text[:0], "outline "...), outline[:]))
	}
	return c.term
}
