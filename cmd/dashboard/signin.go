package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app"
)

// signInFlags set up single sign-on. Groups are parted by semicolons, because LDAP names hold commas.
type signInFlags struct {
	Issuer         string   `name:"oidc-issuer" group:"Single sign-on" placeholder:"URL" help:"The OpenID Connect provider. Register <public URL>/sign-in/oidc/callback with it."`
	ClientID       string   `name:"oidc-client-id" group:"Single sign-on" placeholder:"ID" help:"Samekey's client id at the provider."`
	ClientSecret   string   `name:"oidc-client-secret" group:"Single sign-on" placeholder:"SECRET" help:"Its secret; a public client has none."`
	Scopes         []string `name:"oidc-scopes" group:"Single sign-on" placeholder:"SCOPE" help:"Scopes to ask for besides openid, email and profile. Some providers need \"groups\"."`
	GroupsClaim    string   `name:"oidc-groups-claim" group:"Single sign-on" default:"groups" help:"The claim that lists a person's groups."`
	AdminGroups    []string `name:"oidc-admin-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are admins."`
	OperatorGroups []string `name:"oidc-operator-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are operators."`
	AuditorGroups  []string `name:"oidc-auditor-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are auditors."`
	ViewerGroups   []string `name:"oidc-viewer-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are viewers."`

	DomainRoles map[string]string `name:"oidc-domain-roles" group:"Single sign-on" placeholder:"DOMAIN=ROLE" help:"For Google, which names no groups: the role of everyone in a Workspace domain."`
	EmailRoles  map[string]string `name:"oidc-email-roles" group:"Single sign-on" placeholder:"EMAIL=ROLE" help:"Another role for some people of those domains."`
}

// provider is nil when single sign-on was not asked for.
func (f signInFlags) provider() (*auth.Provider, error) {
	domains, domainErr := rolesByName("--oidc-domain-roles", f.DomainRoles)
	emails, emailErr := rolesByName("--oidc-email-roles", f.EmailRoles)
	givesRoles := len(f.AdminGroups)+len(f.OperatorGroups)+len(f.AuditorGroups)+len(f.ViewerGroups)+len(domains) > 0
	switch {
	case domainErr != nil || emailErr != nil:
		return nil, errors.Join(domainErr, emailErr)
	case len(emails) > 0 && len(domains) == 0:
		return nil, errors.New("--oidc-email-roles counts only within a domain of --oidc-domain-roles")
	case f.Issuer == "" && f.ClientID == "" && !givesRoles:
		return nil, nil
	case f.Issuer == "" || f.ClientID == "":
		return nil, errors.New("single sign-on needs both --oidc-issuer and --oidc-client-id")
	case !givesRoles:
		return nil, errors.New("single sign-on would let nobody in: give a group a role, as with --oidc-operator-groups")
	}
	return &auth.Provider{
		Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: f.ClientSecret, Scopes: f.Scopes, GroupsClaim: f.GroupsClaim,
		Groups: auth.Groups{
			auth.Admin: f.AdminGroups, auth.Operator: f.OperatorGroups, auth.Auditor: f.AuditorGroups, auth.Viewer: f.ViewerGroups,
		},
		Domains: domains, Emails: emails,
	}, nil
}

func rolesByName(flag string, given map[string]string) (map[string]auth.Role, error) {
	roles := map[string]auth.Role{}
	for name, word := range given {
		role := auth.Role(strings.TrimSpace(word))
		if role.Check() != nil {
			return nil, fmt.Errorf("%s: the role of %s must be viewer, operator, auditor or admin, not %q", flag, name, word)
		}
		roles[strings.ToLower(strings.TrimSpace(name))] = role
	}
	return roles, nil
}

type resetPasswordCommand struct {
	installationFlags

	Email     string `arg:"" help:"The person's email address."`
	PublicURL string `default:"http://127.0.0.1:8080" placeholder:"URL" help:"Where people reach the dashboard."`
}

func (*resetPasswordCommand) Help() string {
	return `Give the same --data-dir or --database-url as to serve. The link works for a day, and using it signs the person out
everywhere else. It also helps while a single sign-on provider is down: the password then lasts until the person next
signs in through the provider.`
}

func (c *resetPasswordCommand) Run(ctx context.Context) error {
	c.publicURL = strings.TrimRight(c.PublicURL, "/")
	return c.withExisting(ctx, func(application *app.App) error {
		invitation, err := application.Identity.ResetPasswordByEmail(ctx, auth.CommandLine, c.Email)
		if err == nil {
			fmt.Println(invitation.URL)
		}
		return err
	})
}
