package cases

import (
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// Emails are those of the customers who made some payments. They are read from the records whenever they
// are needed, so that no case holds a copy for erasure or retention to miss.
type Emails map[payment]string

type payment struct{ receiver, account, id string }

// Want names the sends whose emails are to be noted.
func (e Emails) Want(sends []reconcile.Send) {
	for _, s := range sends {
		if s.ResultID != "" && s.Money.Positive() {
			e[payment{s.Receiver, s.Account, s.ResultID}] = ""
		}
	}
}

// Note takes a record's email, if it is wanted. The order of the records makes no difference.
func (e Emails) Note(r *reconcile.Record) {
	if r.Email == "" || material.IsMasked(r.Email) {
		return
	}
	of := payment{r.Receiver, r.Account, r.ResultID}
	if known, wanted := e[of]; wanted && (known == "" || r.Email < known) {
		e[of] = r.Email
	}
}

// Of lists the different emails of some sends.
func (e Emails) Of(sends []reconcile.Send) (emails []string) {
	for _, s := range sends {
		if email := e[payment{s.Receiver, s.Account, s.ResultID}]; email != "" {
			emails = append(emails, email)
		}
	}
	slices.Sort(emails)
	return slices.Compact(emails)
}

// EmailIn finds the email of a case's customer among its records. It is empty unless they give just one.
func EmailIn(c *Case, records []StoredRecord) (email string) {
	subject, sends := material.FoldSubject(c.Subject), c.OwnSends()
	for i := range records {
		r := &records[i]
		if r.Email == "" || r.Voided || material.IsMasked(r.Email) {
			continue
		}
		isItsResult := func(s reconcile.Send) bool { return s.ResultID != "" && s.ResultID == r.ResultID }
		theirs := r.Own || slices.ContainsFunc(sends, isItsResult)
		if r.Subject != "" {
			theirs = material.FoldSubject(r.Subject) == subject
		}
		if !theirs {
			continue
		}
		if email != "" && !strings.EqualFold(email, r.Email) {
			return ""
		}
		email = r.Email
	}
	return email
}
