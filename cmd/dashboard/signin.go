package main

import (
	"errors"

	"github.com/samekey/samekey/internal/auth"
)

// signInFlags set up single sign-on. Groups are parted by semicolons, because LDAP names hold commas.
type signInFlags struct {
	Issuer         string   `name:"oidc-issuer" group:"Single sign-on" placeholder:"URL" help:"The OpenID Connect provider. Register <public URL>/sign-in/oidc/callback with it."`
	ClientID       string   `name:"oidc-client-id" group:"Single sign-on" placeholder:"ID" help:"Samekey's client id at the provider."`
	ClientSecret   string   `name:"oidc-client-secret" group:"Single sign-on" placeholder:"SECRET" help:"Its secret; a public client has none."`
	Scopes         []string `name:"oidc-scopes" group:"Single sign-on" placeholder:"SCOPE" help:"Scopes to ask for besides openid, email and profile. Some providers need \"groups\"."`
	GroupsClaim    string   `name:"oidc-groups-claim" group:"Single sign-on" default:"groups" help:"The claim of the ID token that lists a person's groups."`
	AdminGroups    []string `name:"oidc-admin-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are admins."`
	OperatorGroups []string `name:"oidc-operator-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are operators."`
	AuditorGroups  []string `name:"oidc-auditor-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are auditors."`
	ViewerGroups   []string `name:"oidc-viewer-groups" group:"Single sign-on" sep:";" placeholder:"GROUP" help:"Groups whose members are viewers."`
}

// provider is nil when single sign-on was not asked for.
func (f signInFlags) provider() (*auth.Provider, error) {
	hasGroups := len(f.AdminGroups)+len(f.OperatorGroups)+len(f.AuditorGroups)+len(f.ViewerGroups) > 0
	switch {
	case f.Issuer == "" && f.ClientID == "" && !hasGroups:
		return nil, nil
	case f.Issuer == "" || f.ClientID == "":
		return nil, errors.New("single sign-on needs both --oidc-issuer and --oidc-client-id")
	case !hasGroups:
		return nil, errors.New("single sign-on would let nobody in: give a group a role, as with --oidc-operator-groups")
	}
	return &auth.Provider{
		Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: f.ClientSecret, Scopes: f.Scopes, GroupsClaim: f.GroupsClaim,
		Groups: auth.Groups{
			auth.Admin: f.AdminGroups, auth.Operator: f.OperatorGroups, auth.Auditor: f.AuditorGroups, auth.Viewer: f.ViewerGroups,
		},
	}, nil
}
