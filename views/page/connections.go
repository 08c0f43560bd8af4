package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest/orders"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/reconcile"
)

// ConnectionsURL is the address of their list.
const ConnectionsURL = "/settings/connections"

// ConnectionURL is the address of one's settings.
func ConnectionURL(name string) string { return ConnectionsURL + "/" + url.PathEscape(name) }

// FieldURL is where the order's field is chosen.
func FieldURL(name string) string { return ConnectionURL(name) + "/field" }

// ConnectURL is where a provider's account is connected.
func ConnectURL(provider string) string { return "/settings/connect/" + provider }

// LandingURL is the page that says what a connection has found.
func LandingURL(state connection.State) string {
	if TakesPayments(state) {
		return OwedURL(state.Name)
	}
	return ConnectionURL(state.Name)
}

// TakesPayments reports whether a connection's provider has refunds.
func TakesPayments(state connection.State) bool { return len(state.Connector().Refunds) > 0 }

// Connections are all that there are.
type Connections []connection.State

// Refund reports whether any has a refund key.
func (list Connections) Refund() bool {
	return slices.ContainsFunc(list, func(state connection.State) bool { return state.Refunds })
}

// Paused reports whether refunds are.
func (list Connections) Paused() bool { return len(list) > 0 && list[0].RefundsPaused }

// ConnectionList is their page in the settings.
type ConnectionList struct {
	Connections Connections
	Paused      bool
}

// ConnectionStatus labels how a connection is doing.
func ConnectionStatus(state connection.State) Label {
	switch {
	case state.Failure != "":
		return Label{Text: "Failing", Tone: Danger, Meaning: state.Failure}
	case state.RefundFailure != "":
		return Label{Text: "Cannot refund", Tone: Danger, Meaning: state.RefundFailure}
	case len(state.Connector().Streams) == 0:
		return Label{Text: "Connected", Tone: Good}
	}
	return ReadingStatus(state)
}

// ReadingStatus labels how far its history has been read.
func ReadingStatus(state connection.State) Label {
	switch {
	case len(state.Gaps) > 0:
		return Label{Text: "Read with gaps", Tone: Warning}
	case !state.CaughtUp:
		return Label{Text: "Reading", Tone: Info}
	}
	return Label{Text: "Up to date", Tone: Good}
}

// ResultsRead counts what a connection's history has listed.
func ResultsRead(state connection.State) string {
	if TakesPayments(state) {
		return Count(state.Results, "payment")
	}
	return Count(state.Results, "result")
}

// Percent rounds down, so that it says 100 only at the end.
func Percent(share float64) int { return int(share * 100) }

// A Tile is one answer to "What do you have?".
type Tile struct{ URL, Title, Text string }

// AccountTiles has one for each provider that can be connected, those that give most first, and then one
// for each that says why it cannot be.
func AccountTiles() (tiles []Tile) {
	names := providers.Connectable()
	slices.SortStableFunc(names, func(x, y string) int {
		a, b := providers.Named(x).Connector, providers.Named(y).Connector
		return cmp.Or(len(b.Refunds)-len(a.Refunds), len(b.Streams)-len(a.Streams))
	})
	for _, name := range names {
		of := providers.Named(name)
		tiles = append(tiles, Tile{ConnectURL(name), accountAt(of), connectorGives(of.Connector)})
	}
	for _, of := range providers.All {
		if of.NoConnector != "" {
			tiles = append(tiles, Tile{ConnectURL(of.Name), accountAt(of), of.NoConnector})
		}
	}
	return tiles
}

func accountAt(of provider.Provider) string {
	title := Words(of.Name)
	if of.Connector != nil {
		title = of.Connector.Title
	}
	switch {
	case of.Connector != nil && of.Connector.URL == "":
		return "A receiver of your own"
	case strings.ContainsAny(title[:1], "AEIOU"):
		return "An " + title + " account"
	}
	return "A " + title + " account"
}

func connectorGives(c *provider.Connector) string {
	switch {
	case len(c.Refunds) > 0:
		return "Paste a key. Samekey finds who was charged twice, and refunds them when you say so."
	case len(c.Streams) > 0:
		return "Paste a key. Samekey reads the history, and looks up what got no answer."
	}
	return "Samekey asks it what became of each request that got no answer."
}

// A StandIn is a made-up account, which the demo offers in place of a real one. It is zero elsewhere.
type StandIn struct{ Provider, Name, URL, ReadKey, RefundKey string }

// A ConnectionForm makes or changes one. It has no place for a real key, so none can be shown again.
type ConnectionForm struct {
	Provider provider.Provider
	// State is zero for a new one.
	State            connection.State
	Name, URL, Since string
	Limits           []reconcile.Money
	// Needed has the currencies of the refunds that the reader came to make possible.
	Needed  []string
	StandIn StandIn
}

// NewConnectionForm has the defaults.
func NewConnectionForm(of provider.Provider, standIn StandIn, now time.Time) ConnectionForm {
	form := ConnectionForm{Provider: of, Since: now.UTC().Add(-connection.UsualHistory).Format(time.DateOnly)}
	switch {
	case standIn.Provider == of.Name:
		form.Name, form.URL, form.StandIn = standIn.Name, standIn.URL, standIn
	case of.Connector != nil && of.Connector.URL != "":
		form.Name, form.URL = of.Name, of.Connector.URL
	}
	return form
}

// ConnectionFormOf has a connection's settings. The query is that of limitURL.
func ConnectionFormOf(state connection.State, standIn StandIn, query url.Values) ConnectionForm {
	form := ConnectionForm{
		Provider: providers.Named(state.Provider), State: state, Name: state.Name, URL: state.URL,
		Since: state.Since.Format(time.DateOnly), Limits: state.DailyLimit, Needed: query["for"],
	}
	if standIn.URL == state.URL {
		form.StandIn = standIn
	}
	return form
}

// Title names what is to be connected.
func (f ConnectionForm) Title() string { return accountAt(f.Provider) }

// Lead says what connecting gives.
func (f ConnectionForm) Lead() string { return connectorGives(f.Provider.Connector) }

// About says, for a connection that reads no history, what it does instead.
func (f ConnectionForm) About() string {
	if len(f.Provider.Connector.Streams) > 0 {
		return ""
	}
	return f.Title() + ". " + f.Lead()
}

// AddressHint says what the API's address is for.
func (f ConnectionForm) AddressHint() string {
	switch {
	case !f.IsNew():
		return "The keys are sent there. A new address needs them again."
	case f.Provider.Connector.URL == "":
		return "What comes before the lookup’s path, such as https://billing.internal. The key is sent there."
	}
	return "The keys are sent there. Change it for a sandbox or a proxy."
}

// IsNew is true until the connection is saved.
func (f ConnectionForm) IsNew() bool { return f.State.Name == "" }

// Action is where the form goes.
func (f ConnectionForm) Action() string {
	if f.IsNew() {
		return ConnectURL(f.Provider.Name)
	}
	return withCurrencies(ConnectionURL(f.Name), f.Needed)
}

func withCurrencies(path string, currencies []string) string {
	if len(currencies) == 0 {
		return path
	}
	return path + "?" + url.Values{"for": currencies}.Encode()
}

// LimitRows has the limits, a row for each currency that needs one, and a row to spare.
func (f ConnectionForm) LimitRows() []reconcile.Money {
	rows := slices.Clone(f.Limits)
	for _, code := range f.Needed {
		if !slices.ContainsFunc(rows, func(row reconcile.Money) bool { return row.Currency == code }) {
			rows = append(rows, reconcile.Money{Currency: code})
		}
	}
	if len(rows) == 0 {
		rows = append(rows, reconcile.Money{Currency: "USD"})
	}
	return append(rows, reconcile.Money{})
}

// KeyHint says what leaving a key's field empty does.
func KeyHint(stored bool, otherwise string) string {
	if stored {
		return "One is stored. Leave this empty to keep it."
	}
	return otherwise
}

// OrderField asks which field of an account's payments names their order.
type OrderField struct {
	State    connection.State
	Proposal orders.Proposal
	// Unread is set if the payments could not be had.
	Unread bool
}

// Fields are those proposed, and the one in use even if the latest payments lack it.
func (p OrderField) Fields() []orders.Field {
	inUse := p.State.OrderField()
	if inUse == "" || slices.ContainsFunc(p.Proposal.Fields, func(f orders.Field) bool { return f.Pointer == inUse }) {
		return p.Proposal.Fields
	}
	return append(slices.Clone(p.Proposal.Fields), orders.Field{Pointer: inUse})
}

// Ticked reports whether a pointer, or with the empty one "none", is chosen as the page opens.
func (p OrderField) Ticked(pointer string) bool {
	if chosen := p.State.EventIDFrom; chosen != nil {
		return pointer == *chosen
	}
	return pointer != "" && pointer == p.Proposal.Likely()
}

// FieldName is a pointer as the provider's own dashboard shows it.
func FieldName(pointer string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(pointer, "/metadata/"), "/")
	return Clip(cmp.Or(strings.NewReplacer("~1", "/", "~0", "~").Replace(name), "None"), 80)
}
