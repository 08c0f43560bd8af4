package auth

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Identity is what a provider says of someone.
type Identity struct {
	Issuer, Subject string
	Name, Email     string
	// EmailVerified is nil where the provider does not say.
	EmailVerified *bool
	Groups        []string
	// Domain is the Google Workspace that the account belongs to. An address alone does not show that.
	Domain string
}

// ID is the issuer with the subject. Unlike an email, it is never given to someone else.
func (i Identity) ID() string { return i.Issuer + " " + i.Subject }

// IsKnownTo reports whether the person has an identity from this issuer.
func (p Person) IsKnownTo(issuer string) bool { return strings.HasPrefix(p.Identity, issuer+" ") }

// Groups names, for each role, the provider's groups whose members get it.
type Groups map[Role][]string

// RoleOf is the role for a member of these groups, or "" if they get none. Where several apply,
// admin comes first, then operator, auditor and viewer.
func (g Groups) RoleOf(memberOf []string) Role {
	for _, role := range []Role{Admin, Operator, Auditor, Viewer} {
		if slices.ContainsFunc(g[role], func(group string) bool { return slices.Contains(memberOf, group) }) {
			return role
		}
	}
	return ""
}

func (g Groups) areUsed() bool {
	return slices.ContainsFunc(Roles, func(role Role) bool { return len(g[role]) > 0 })
}

// RoleOf is the role that someone's groups give, or else their address, or else their domain.
// It is "" if they get none.
func (p *Provider) RoleOf(identity Identity) Role {
	byGroup, byDomain := p.Groups.RoleOf(identity.Groups), p.Domains[identity.Domain]
	if identity.Domain == "" || byDomain == "" || identity.EmailVerified == nil || !*identity.EmailVerified {
		return byGroup
	}
	return cmp.Or(byGroup, p.Emails[identity.Email], byDomain)
}

func identityOf(issuer, subject string, claims map[string]any, groupsClaim string) Identity {
	text := func(name string) string {
		value, _ := claims[name].(string)
		return strings.TrimSpace(value)
	}
	identity := Identity{Issuer: issuer, Subject: subject, Email: NormalEmail(text("email")), Groups: texts(claims[groupsClaim])}
	identity.Domain = strings.ToLower(text("hd"))
	identity.Name = cmp.Or(text("name"), text("preferred_username"), identity.Email)
	if utf8.RuneCountInString(identity.Name) > MaxNameLength {
		identity.Name = string([]rune(identity.Name)[:MaxNameLength])
	}
	if verified, said := claims["email_verified"]; said {
		// Some providers write it as a string.
		identity.EmailVerified = new(verified == true || verified == "true")
	}
	return identity
}

// texts reads a list of strings, which some providers write as a bare string when it has one member.
func texts(claim any) []string {
	list, ok := claim.([]any)
	if !ok {
		list = []any{claim}
	}
	var found []string
	for _, member := range list {
		if text, ok := member.(string); ok {
			found = append(found, text)
		}
	}
	return found
}
