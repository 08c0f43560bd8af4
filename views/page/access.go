package page

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
)

type SignIn struct {
	Email string
	// Next is the page to go on to.
	Next         string
	SingleSignOn bool
	// Ended is set for someone whose session has run out, and Unsent has any form that they were sending.
	Ended  bool
	Unsent Unsent
}

// Unsent is a form that was not acted on, because its sender was no longer signed in.
type Unsent struct {
	Action string
	Values url.Values
}

// Typed is the free text in the form, if any.
func (u Unsent) Typed() string {
	return cmp.Or(u.Values.Get("reason"), u.Values.Get("text"), u.Values.Get("note"), u.Values.Get("name"))
}

// Resend offers to send such a form, once its sender has signed in again.
type Resend struct {
	Unsent
	Back string
}

func (s SignIn) SingleSignOnURL() string {
	return "/sign-in/oidc?" + url.Values{"next": {s.Next}}.Encode()
}

type Welcome struct {
	Token string
	// Invitee is zero on the first run, which asks for a Name and an Email instead.
	Invitee     auth.Person
	Name, Email string
}

// Title tells a first run, an invitation and a reset apart.
func (w Welcome) Title() string {
	switch {
	case w.Invitee.ID == "":
		return "Create the first admin"
	case w.Invitee.Status() == auth.Invited:
		return "Welcome to Samekey"
	}
	return "Choose a new password"
}

type Account struct{ Person auth.Person }

// People is the team, and what was typed into the form that invites someone.
type People struct {
	People      []auth.Person
	Name, Email string
	Role        auth.Role
}

type Member struct {
	Person auth.Person
	auth.Dependants
}

// LinksLost says which links a change of the person's role, or disabling them, voids. It is empty if there are none.
func (m Member) LinksLost() string {
	if len(m.Invitees) == 0 {
		return ""
	}
	return "The sign-in links that they made for " + strings.Join(m.Invitees, ", ") + " stop working, so make new ones."
}

// Invitation shows a one-time link, once.
type Invitation struct {
	Person    auth.Person
	URL       string
	ExpiresAt time.Time
}

// Tokens is the API tokens, and what was typed into the form that makes one.
type Tokens struct {
	Tokens []auth.Token
	Name   string
	Role   auth.Role
	// Days is how long the new token lasts; empty is until it is revoked.
	Days string
}

type NewToken struct {
	Token           auth.Token
	Text, PublicURL string
}

// Command tries the token out.
func (n NewToken) Command() string {
	return "curl -H 'Authorization: Bearer " + n.Text + "' " + n.PublicURL + "/api/v1/me"
}

var roles = map[auth.Role]Label{
	auth.Viewer:   {Text: "Viewer", Tone: Neutral, Meaning: "Reads cases, problems and scorecards."},
	auth.Operator: {Text: "Operator", Tone: Info, Meaning: "Reads, and decides and approves cases."},
	auth.Auditor:  {Text: "Auditor", Tone: Violet, Meaning: "Reads, sees the audit log and exports."},
	auth.Admin:    {Text: "Admin", Tone: Warning, Meaning: "Does everything, and manages people, sources and settings."},
}

func Role(role auth.Role) Label { return roles[role] }

// PersonStanding does not call someone invited who has no way in.
func PersonStanding(person auth.Person, now time.Time) Label {
	if person.InvitationEnded(now) {
		return Label{Text: "Invitation expired", Tone: Warning}
	}
	return Standing(person.Status())
}

func Standing(status auth.Status) Label {
	label := Label{Text: Words(status), Tone: Neutral}
	switch status {
	case auth.Active:
		label.Tone = Good
	case auth.Invited:
		label.Tone = Info
	case auth.Lapsed:
		label.Tone = Warning
	}
	return label
}
