package links

import (
	"iter"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// spoken links lead from what a customer says to the units that may be meant. Only search follows
// them, and it checks what it finds.
const spoken Sort = "spoken"

const (
	// Each word is a row of the index, so a record has only so many, and a long one is taken for
	// a random id. That is found whole, like any key.
	mostWords      = 8
	longestWord    = 20
	shortestWord   = 3
	shortestCode   = 5
	longestValue   = 48
	phoneTailBytes = 7
)

// Stored lists the links that a server keeps with a record: those that judging needs, and those of search.
func Stored(r *reconcile.Record, p *reconcile.Profile) []Link {
	filled := p.Filled(*r)
	return append(Offered(&filled, p), Spoken(&filled)...)
}

// Spoken lists the links by which search finds a record, whose blanks are filled.
func Spoken(r *reconcile.Record) []Link { return appendSpoken(nil, r, new(materialWords)) }

func appendSpoken(links []Link, r *reconcile.Record, words *materialWords) []Link {
	terms := make([]string, 0, mostWords)
	if alias := Alias(r.Subject); alias != r.Subject {
		terms = append(terms, alias)
	}
	terms = addTerms(addTerms(terms, words.ofID(r.Key)), words.ofID(r.EventID))
	terms = addTerms(terms, words.of(r).terms)
	for _, contact := range contactsOf(r, words) {
		terms = append(terms, Alias(contact))
	}
	for _, term := range terms {
		links = append(links, Link{spoken, r.Receiver, r.Account, term, "", 0})
	}
	return links
}

func addTerms(terms, more []string) []string {
	for _, term := range more {
		if len(terms) < mostWords && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// materialWords remembers what the last material and the last ids say, since both sides and every retry repeat it.
type materialWords struct {
	body                 reconcile.Body
	contentType, subject string
	terms, contacts      []string
	ids                  [2]idWords
}

type idWords struct {
	id    string
	terms []string
}

func (m *materialWords) ofID(id string) []string {
	if id == "" {
		return nil
	}
	for _, known := range m.ids {
		if known.id == id {
			return known.terms
		}
	}
	m.ids = [...]idWords{{id, WordTerms(wordsOfID(id))}, m.ids[0]}
	return m.ids[0].terms
}

func (m *materialWords) of(r *reconcile.Record) *materialWords {
	if r.Material == m.body && r.ContentType == m.contentType && r.Subject == m.subject {
		return m
	}
	*m = materialWords{body: r.Material, contentType: r.ContentType, subject: r.Subject, ids: m.ids}
	for pointer, value := range material.Parse(string(r.Material), r.ContentType).Leaves() {
		text := value.Text()
		if text == r.Subject {
			continue
		}
		m.contacts = addContact(m.contacts, contactAt(pointer, text), r.Subject)
		if len(m.terms) < mostWords {
			m.terms = addTerms(m.terms, WordTerms(wordsAt(pointer, text)))
		}
	}
	return m
}

// Alias is a term that every spelling of a subject has: an email in lower case, the end of a phone
// number, and anything else as it is.
func Alias(subject string) string {
	if number := PhoneNumber(subject); number != "" {
		return "phone " + number[len(number)-phoneTailBytes:]
	}
	return material.FoldSubject(subject)
}

// isPhoneLike is true of digits and what people write between them, after a plus or a scheme such as "tel:".
func isPhoneLike(text string) bool {
	scheme, rest, found := strings.Cut(text, ":")
	if found && scheme != "" && !strings.ContainsFunc(scheme, isNoLetter) {
		text = rest
	}
	return !strings.ContainsFunc(strings.TrimPrefix(strings.TrimPrefix(text, "("), "+"), func(r rune) bool {
		return !isDigit(r) && !strings.ContainsRune("./()", r) && !unicode.In(r, unicode.Zs, unicode.Pd)
	})
}

func isNoLetter(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// PhoneNumber is the digits of a text that could be a phone number, after any plus. It is empty for any other.
func PhoneNumber(text string) string {
	const mostDigits = 17
	if len(text) < phoneTailBytes || !hasDigit(text[len(text)-1:]) || !isPhoneLike(text) {
		return ""
	}
	number := strings.Map(func(r rune) rune {
		if r == '+' || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
	if digits := len(strings.TrimPrefix(number, "+")); digits < phoneTailBytes || digits > mostDigits {
		return ""
	}
	return number
}

// noReferences names the members whose numbers are none: order 1041 is not a payment of 1041, nor a postal code.
var noReferences = []string{
	"amount", "price", "total", "value", "cents", "fee", "tax", "quantity", "time", "date", "expir", "nonce", "version",
	"postal", "postcode", "post_code", "zip", "street", "line1", "line2", "address", "phone", "last4", "exp_",
}

func namesNoReference(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "_at") || containsAny(name, noReferences)
}

func isDate(text string) bool {
	return len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-' && strings.Trim(text[:len(time.DateOnly)], "0123456789-") == ""
}

func isUUID(text string) bool { return strings.Count(text, "-") == 4 && uuid.Validate(text) == nil }

// References yields the words of each text that may hold a reference to a request: its key, its event,
// and the short values in its material. Each comes with its member's pointer, which the first two lack.
func References(r reconcile.Request) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		if !yield("", wordsOfID(r.Key)) || !yield("", wordsOfID(r.EventID)) {
			return
		}
		for pointer, value := range material.Parse(string(r.Material), r.ContentType).Leaves() {
			if text := value.Text(); text != r.Subject && !yield(pointer, wordsAt(pointer, text)) {
				return
			}
		}
	}
}

func wordsOfID(id string) []string {
	if id == "" || isUUID(id) {
		return nil
	}
	return Words(id)
}

// wordsAt lists those of a value, after the first word of its member's name.
func wordsAt(pointer, text string) []string {
	if !mayHoldReference(text) {
		return nil
	}
	name := path.Base(pointer)
	if namesNoReference(name) || strings.Contains(strings.ToLower(pointer), "address/") {
		return nil
	}
	label := Words(name)
	return append(label[:min(len(label), 1)], Words(text)...)
}

func mayHoldReference(text string) bool {
	return len(text) <= longestValue && (hasDigit(text) || isCode(text)) && text[0] != '+' && !strings.Contains(text, "@") &&
		!material.IsMasked(text) && !isDate(text) && !isUUID(text)
}

// Words splits a text at whatever is neither a letter nor a digit. Of a UUID it keeps only the first
// group, since each of the short ones is somebody's order number.
func Words(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := 0; i+len(uuidGroups) <= len(words); i++ {
		if slices.EqualFunc(words[i+1:i+len(uuidGroups)], uuidGroups[1:], isHex) && len(words[i]) >= uuidGroups[0] {
			words = slices.Delete(words, i+1, i+len(uuidGroups))
		}
	}
	return words
}

var uuidGroups = []int{8, 4, 4, 4, 12}

func isHex(word string, length int) bool {
	return len(word) == length && strings.Trim(word, "0123456789abcdefABCDEF") == ""
}

// WordTerms lists the words that can tell one request from others: those with a digit, and codes in
// capitals. A very short one goes with the word before it, as in "order 7".
func WordTerms(words []string) (terms []string) {
	for i, word := range words {
		switch {
		case len(word) > longestWord || !hasDigit(word) && !isCode(word):
		case len(word) >= shortestWord:
			terms = append(terms, "word "+strings.ToLower(word))
		case i > 0 && len(words[i-1]) <= longestWord:
			terms = append(terms, "word "+strings.ToLower(words[i-1]+" "+word))
		}
	}
	return terms
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, isDigit) }

func isCode(text string) bool {
	return len(text) >= shortestCode && !strings.ContainsFunc(text, func(r rune) bool { return r < 'A' || r > 'Z' })
}
