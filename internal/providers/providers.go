// Package providers lists the built-in receivers, each of which has a folder here. The kit links all
// of them, so a folder only describes its provider: what runs jq or reads spreadsheets is in package ingest.
package providers

import (
	"slices"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/providers/a2a"
	"github.com/samekey/samekey/internal/providers/adyen"
	"github.com/samekey/samekey/internal/providers/ec2"
	"github.com/samekey/samekey/internal/providers/generic"
	"github.com/samekey/samekey/internal/providers/ietf"
	"github.com/samekey/samekey/internal/providers/increase"
	"github.com/samekey/samekey/internal/providers/messagehop"
	"github.com/samekey/samekey/internal/providers/moderntreasury"
	"github.com/samekey/samekey/internal/providers/paypal"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/internal/providers/resend"
	"github.com/samekey/samekey/internal/providers/sendgrid"
	"github.com/samekey/samekey/internal/providers/shopify"
	"github.com/samekey/samekey/internal/providers/sqsfifo"
	"github.com/samekey/samekey/internal/providers/square"
	"github.com/samekey/samekey/internal/providers/stripe"
	"github.com/samekey/samekey/internal/providers/svix"
	"github.com/samekey/samekey/internal/providers/twilio"
	"github.com/samekey/samekey/reconcile"
)

// All is in the order in which the providers' feeds are offered.
//
// To add one:
//
//  1. Make its folder, with a Provider that has its profile. Svix is the smallest example. What its
//     documentation does not confirm goes in Profile.Assumed or Provider.Assumes, and is printed with it.
//  2. If it sends events, give it a feed, as Resend has; a table that it offers for download is a feed with an
//     Export, as Adyen has. Test those with feedtest.
//  3. Write standin/dialect.yaml from the provider's documentation, and not from your profile. The tests of the
//     kit, the proxy and the probe then run against it.
//  4. If Samekey can ask it, give it a Connector. Increase only has keys looked up; Twilio is read too.
//  5. Name it here, and run "go test ./kit -run Generated -update" to give its profile to the TypeScript kit.
var All = []provider.Provider{
	generic.Provider,
	messagehop.Provider,
	ietf.Provider,
	stripe.Provider,
	adyen.Provider,
	paypal.Provider,
	square.Provider,
	shopify.Provider,
	moderntreasury.Provider,
	increase.Provider,
	twilio.Provider,
	sendgrid.Provider,
	resend.Provider,
	svix.Provider,
	ec2.Provider,
	sqsfifo.Provider,
	a2a.Provider,
}

// Feeds is the table of built-in formats: the providers', and then those of no provider.
var profiles, Feeds = gather()

func gather() (map[string]reconcile.Profile, feeds.Table) {
	byName, table := map[string]reconcile.Profile{}, feeds.Table{}
	for _, p := range All {
		byName[p.Name] = p.WholeProfile()
		for _, feed := range p.Feeds {
			feed.Receiver, feed.Source = p.Name, p.Name
			table = append(table, feed)
		}
	}
	return byName, append(table, feeds.General...)
}

// Config is the engine's configuration where a team has written none.
func Config() reconcile.Config { return reconcile.Config{BuiltIn: profiles} }

// Named is zero for a name that is no provider's.
func Named(name string) provider.Provider {
	if i := slices.IndexFunc(All, func(p provider.Provider) bool { return p.Name == name }); i >= 0 {
		return All[i]
	}
	return provider.Provider{}
}

// Connectable names those that Samekey can ask.
func Connectable() (names []string) {
	for _, p := range All {
		if p.Connector != nil {
			names = append(names, p.Name)
		}
	}
	return names
}
