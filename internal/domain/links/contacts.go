package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// mostContacts keeps a mailing to many from filling the index.
const mostContacts = 4

// Contacts lists the emails and phone numbers that a record gives for its customer, other than its subject.
func Contacts(r *reconcile.Record) []string { return contactsOf(r, new(materialWords)) }

// LostContacts lists the links of a unit's [Contacts] that no record has once some are rewritten.
func LostContacts(unit, rewritten []reconcile.Record, p *reconcile.Profile) (lost []Link) {
	now, kept := map[reconcile.Digest]reconcile.Record{}, map[string]bool{}
	for _, r := range slices.Concat(unit, rewritten) {
		now[r.Digest] = r
	}
	for _, r := range now {
		for _, contact := range Contacts(new(p.Filled(r))) {
			kept[Alias(contact)] = true
		}
	}
	filled := fill(unit, p)
	// The same link may stand for a subject's.
	for i := range filled {
		kept[Alias(filled[i].Subject)] = true
	}
	for i := range filled {
		for _, contact := range Contacts(&filled[i]) {
			if r := &filled[i]; !kept[Alias(contact)] {
				lost = append(lost, Link{spoken, r.Receiver, r.Account, Alias(contact), "", 0})
			}
		}
	}
	return lost
}

func contactsOf(r *reconcile.Record, words *materialWords) []string {
	contacts := addContact(nil, EmailIn(r.Email), r.Subject)
	contacts = addContact(contacts, EmailIn(r.Subject), r.Subject)
	for _, contact := range words.of(r).contacts {
		contacts = addContact(contacts, contact, r.Subject)
	}
	return contacts
}

func addContact(contacts []string, contact, subject string) []string {
	known := strings.EqualFold(contact, subject) || slices.Contains(contacts, contact)
	if contact == "" || known || len(contacts) == mostContacts {
		return contacts
	}
	return append(contacts, contact)
}

// EmailIn is the address in "anna@example.com" or in "Anna <anna@example.com>". It is empty for any other text.
func EmailIn(text string) string {
	const longest = 254
	if strings.IndexByte(text, '@') < 0 {
		return ""
	}
	if open := strings.LastIndexByte(text, '<'); open >= 0 && strings.HasSuffix(text, ">") {
		text = text[open+1 : len(text)-1]
	}
	mailbox, domain, _ := strings.Cut(text, "@")
	plain := !strings.ContainsAny(text, " \t\r\n<>,;:/") && !strings.Contains(domain, "@")
	if !plain || mailbox == "" || !strings.Contains(domain, ".") || len(text) > longest {
		return ""
	}
	return text
}

var (
	// addressing matches the members that say where a message goes.
	addressing = regexp.MustCompile(`(?i)/(to|recipients?)(/\d+)?$`)
	// someoneElses matches those of a contact that is not the customer's own.
	someoneElses = regexp.MustCompile(`(?i)from|sender|reply|support|merchant|seller|store|agent|gift|/b?cc`)
)

// contactAt is the customer's email or phone number in a member of a request, or is empty.
func contactAt(pointer, text string) string {
	contact, names := EmailIn(text), []string{"mail"}
	if contact == "" && len(text) >= phoneTailBytes && hasDigit(text[len(text)-1:]) {
		contact, names = text, []string{"phone", "mobile", "msisdn"}
	}
	if contact == "" {
		return ""
	}
	// Bare digits under "to" may as well be an account's number.
	addressed := strings.ContainsAny(text, "@+") && addressing.MatchString(pointer)
	named := addressed || containsAny(strings.ToLower(pointer), names)
	if !named || someoneElses.MatchString(pointer) || material.IsMasked(text) || contact == text && !IsContact(text) {
		return ""
	}
	return contact
}

// IsContact reports whether a text reads as an email or a phone number.
func IsContact(text string) bool { return EmailIn(text) != "" || PhoneNumber(text) != "" }

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
