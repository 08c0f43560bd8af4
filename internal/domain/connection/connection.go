// Package connection is Samekey's standing way into a team's account at a receiver.
package connection

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bojanz/currency"

	"golang.org/x/time/rate"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/reconcile"
)

const (
	// UsualHistory is how far back a connection reads unless it is told.
	UsualHistory = 90 * provider.Day
	// LimitPeriod is the stretch of time, up to now, to which a daily limit applies.
	LimitPeriod = provider.Day
)

// A Connection goes by the name of its receiver. It never holds a key.
type Connection struct {
	Name     string    `json:"name"`
	Provider string    `json:"provider"`
	URL      string    `json:"url"`
	Since    time.Time `json:"since"`
	// EventIDFrom points to the order's field. It is nil until an admin has chosen one, or none.
	EventIDFrom *string           `json:"event_id_from"`
	DailyLimit  []reconcile.Money `json:"daily_limit"`
	TestMode    bool              `json:"test_mode"`
	// Refunds is set if it has a refund key.
	Refunds bool `json:"refunds"`
	// Failure says why the provider could last not be asked. It is empty once it has answered again.
	Failure  string    `json:"failure,omitzero"`
	FailedAt time.Time `json:"failed_at,omitzero"`
	// RefundFailure says why the provider takes no refund with the refund key.
	RefundFailure string `json:"refund_failure,omitzero"`

	Progress Progress `json:"-"`
	// Version changes with the settings, and Readings each time that all has been read.
	Version  int `json:"-"`
	Readings int `json:"-"`
	// Submission has the records that were read with the present order's field.
	Submission int64 `json:"-"`
}

// Keys are a connection's secrets.
type Keys struct{ Read, Refund string }

// Connector is nil for a provider that this release cannot ask.
func (c *Connection) Connector() *provider.Connector { return providers.Named(c.Provider).Connector }

// NewPace keeps one server's requests for a connection to 20 a second. Stripe allows 25 in test mode, and
// 100 in live mode, which the team's own programs share.
func NewPace() *rate.Limiter { return rate.NewLimiter(20, 1) }

// Open gives the account. What is on this machine is no provider, and needs no pace.
func (c *Connection) Open(keys Keys, client *http.Client, pace *rate.Limiter) provider.Account {
	connector := c.Connector()
	access := provider.Access{Title: connector.Title, URL: c.URL, ReadKey: keys.Read, RefundKey: keys.Refund, HTTP: client}
	if !IsLocal(c.URL) {
		access.Pace = pace.Wait
	}
	return connector.Open(access)
}

// Suits refuses a receiver whose profile would misread what the provider gives, or does not say how to ask.
func (c *Connection) Suits(profile reconcile.Profile) error {
	switch own := c.Provider == reconcile.Generic; {
	case own && profile.AnyLookup() == "":
		return invalid("name", "First give the receiver %s a “lookup” in the configuration.", c.Name)
	case !own && profile.Name != c.Provider:
		return invalid("name", "Name the connection %s, or first give the receiver %s “profile: %[1]s” in the configuration.",
			c.Provider, c.Name)
	}
	return nil
}

// Covers reports whether a case's requests can have gone to this account.
func (c *Connection) Covers(of *reconcile.Case) bool {
	return of.Account == "" && (c.TestMode || !of.Test)
}

// OrderField is empty where none is chosen.
func (c *Connection) OrderField() string { return *cmp.Or(c.EventIDFrom, new("")) }

// LimitIn is zero for a currency that has none.
func (c *Connection) LimitIn(code string) reconcile.Money {
	if i := slices.IndexFunc(c.DailyLimit, func(limit reconcile.Money) bool { return limit.Currency == code }); i >= 0 {
		return c.DailyLimit[i]
	}
	return reconcile.Money{}
}

// A Change to a connection leaves as it is what it does not name.
type Change struct {
	Provider string `json:"provider"`
	URL      string `json:"url"`
	ReadKey  string `json:"read_key"`
	// RefundKey, given as empty, removes the key.
	RefundKey   *string            `json:"refund_key"`
	Since       time.Time          `json:"since"`
	EventIDFrom *string            `json:"event_id_from"`
	DailyLimit  *[]reconcile.Money `json:"daily_limit"`
}

func invalid(field, format string, args ...any) error {
	return fault.Invalid.New(format, args...).With("field", field)
}

// Apply gives the connection, which is zero but for its name if it is new, as the change leaves it.
func (change Change) Apply(c Connection, keys Keys, now time.Time) (Connection, Keys, error) {
	was := c
	c.Provider = cmp.Or(strings.ToLower(strings.TrimSpace(change.Provider)), c.Provider)
	connector := c.Connector()
	if connector == nil {
		if why := providers.Named(c.Provider).NoConnector; why != "" {
			return c, keys, invalid("provider", "%s", why)
		}
		return c, keys, invalid("provider", "The provider must be one of %v.", providers.Connectable())
	}
	if c.Provider != was.Provider {
		c.URL, c.EventIDFrom = "", nil
	}
	c.URL = cmp.Or(strings.TrimRight(strings.TrimSpace(change.URL), "/"), c.URL, connector.URL)
	if err := checkURL(c.URL, connector); err != nil {
		return c, keys, err
	}
	keys, err := change.keys(keys, was.Provider != "" && (c.URL != was.URL || c.Provider != was.Provider))
	if err != nil {
		return c, keys, err
	}
	c.Refunds = keys.Refund != ""
	if c.Refunds && len(connector.Refunds) == 0 {
		return c, keys, invalid("refund_key", "Samekey makes no refunds at this receiver.")
	}
	c.Since = cmp.Or(change.Since, c.Since, now.Add(-UsualHistory)).UTC().Truncate(time.Second)
	if c.Since.After(now) || c.Since.Year() < 2000 {
		return c, keys, invalid("since", "The history must begin between the year 2000 and now.")
	}
	if change.EventIDFrom != nil {
		if c.EventIDFrom = new(strings.TrimSpace(*change.EventIDFrom)); !isField(c.OrderField()) {
			return c, keys, invalid("event_id_from", "The order's field is a JSON Pointer, such as /metadata/order_id.")
		}
	}
	if c.OrderField() != "" && connector.ObjectAt == "" {
		return c, keys, invalid("event_id_from", "Nothing that Samekey reads at this receiver names an order.")
	}
	if change.DailyLimit != nil {
		c.DailyLimit, err = limits(*change.DailyLimit)
	}
	return c, keys, err
}

// keys never lets a stored key go to another address than the one that it was given for.
func (change Change) keys(stored Keys, moved bool) (Keys, error) {
	const again = "A stored key is never sent to a new address. Give it again."
	keys := Keys{cmp.Or(strings.TrimSpace(change.ReadKey), stored.Read), strings.TrimSpace(*cmp.Or(change.RefundKey, &stored.Refund))}
	switch {
	case keys.Read == "":
		return keys, invalid("read_key", "Give the key with which Samekey may read the account.")
	case moved && strings.TrimSpace(change.ReadKey) == "":
		return keys, invalid("read_key", again)
	case moved && change.RefundKey == nil && stored.Refund != "":
		return keys, invalid("refund_key", again)
	}
	for _, key := range [][2]string{{"read_key", keys.Read}, {"refund_key", keys.Refund}} {
		if len(key[1]) > ingest.MaxNameBytes || strings.ContainsFunc(key[1], func(r rune) bool { return r <= ' ' || r > '~' }) {
			return keys, invalid(key[0], "A key has no spaces, line breaks or unusual characters. Copy it again, and nothing else.")
		}
	}
	return keys, nil
}

func checkURL(address string, connector *provider.Connector) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "":
		return invalid("url", "The URL must begin with https:// and name a host.")
	case parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "":
		return invalid("url", "The URL is shown to admins, so it may have no password, query or fragment.")
	case parsed.Scheme == "http" && connector.URL != "" && !IsLocal(address):
		return invalid("url", "The URL must begin with https://, or the keys would cross the network in plain.")
	}
	return nil
}

// IsLocal reports whether a URL is on this machine.
func IsLocal(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name is no loopback address
	return ip.IsLoopback() || parsed.Hostname() == "localhost"
}

func isField(pointer string) bool {
	return pointer == "" || len(pointer) <= ingest.MaxNameBytes && strings.HasPrefix(pointer, "/") &&
		!strings.ContainsFunc(pointer, unicode.IsControl)
}

func limits(given []reconcile.Money) ([]reconcile.Money, error) {
	var checked []reconcile.Money
	for _, limit := range given {
		amount, err := currency.NewAmount(strings.TrimSpace(limit.Amount), strings.ToUpper(strings.TrimSpace(limit.Currency)))
		if err != nil || amount.IsNegative() || !amount.Equal(amount.Round()) {
			return nil, invalid("daily_limit", "A daily limit is an amount such as 2000.00, with a currency such as EUR.")
		}
		if slices.ContainsFunc(checked, func(other reconcile.Money) bool { return other.Currency == amount.CurrencyCode() }) {
			return nil, invalid("daily_limit", "%s has two daily limits.", amount.CurrencyCode())
		}
		checked = append(checked, reconcile.Money{Amount: amount.Round().Number(), Currency: amount.CurrencyCode()})
	}
	return checked, nil
}
