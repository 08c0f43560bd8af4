package provider

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A Connector is how Samekey asks a provider about an account there.
type Connector struct {
	// Title names the provider in a sentence, and URL is that of its API. A team's own receiver has no URL.
	Title, URL string
	// KeysPage is where an admin makes a key, and ReadNeeds and RefundNeeds are the permissions to give it.
	KeysPage               string
	ReadNeeds, RefundNeeds []string
	// KeyForm says what the read key is, where it is not one that KeysPage shows whole.
	KeyForm string

	// Streams are read in this order, so what takes money back comes before what took it.
	Streams []Stream
	// Format is the feed that makes records of their items. It is empty where the items are records already.
	Format string
	// ObjectAt points to the object within an item. The order's field is a pointer below it.
	// It is empty where no field can name an order.
	ObjectAt string
	// Lag is how long after a request the provider may still not show what came of it.
	Lag time.Duration

	// Reads says which results [Account.Result] knows, and Refunds which of them [Refunder] can give back.
	Reads, Refunds Prefixes
	Open           func(Access) Account
}

// LiveStream is the one that tells of every change, if there is one.
func (c *Connector) LiveStream() (live Stream, exists bool) {
	if i := slices.IndexFunc(c.Streams, func(s Stream) bool { return s.Live }); i >= 0 {
		return c.Streams[i], true
	}
	return Stream{}, false
}

// Prefixes are those of some kinds of id.
type Prefixes []string

func (p Prefixes) Has(id string) bool {
	return slices.ContainsFunc(p, func(prefix string) bool { return len(id) > len(prefix) && strings.HasPrefix(id, prefix) })
}

// A Stream is one list of an account's history.
type Stream struct {
	Name string
	// Live is set for the one that tells of every change, and so is read again and again.
	Live bool
	// Keeps is how far back it goes, or zero for all the way.
	Keeps time.Duration
	// Results is set for the one that lists each payment or message once.
	Results bool
}

// A Span of time includes both its ends.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// An Account is a team's own at a provider. No method here writes to it. Each gives a [*Failure] where
// the provider is at fault or the key is.
type Account interface {
	// Check tries every permission that can be tried without writing.
	Check(ctx context.Context, profile reconcile.Profile) error
	// TestMode reports whether the keys are those of a sandbox.
	TestMode() bool
	// Page lists what a stream has of a span, newest first, from after the cursor of an earlier page.
	Page(ctx context.Context, stream string, span Span, cursor string) (Page, error)
	// Result reads one afresh, with all that has gone back of it. It gives [ErrNoSuchResult] for another account's.
	Result(ctx context.Context, id string) (Result, error)
	LookUp(ctx context.Context, q Question) (Answer, error)
}

var ErrNoSuchResult = errors.New("the account has no such result")

// A Page is a part of a stream.
type Page struct {
	Items []json.RawMessage
	// Cursor is empty on the last page. On any other, everything later than Oldest has now been listed.
	Cursor string
	Oldest time.Time
	// Witness is the id of one of its results, by which the account can be known again.
	Witness string
	// At is when the provider answered, by its own clock.
	At time.Time
}

// A Result is a payment or message as it stands now.
type Result struct {
	// Items tell of it as a page's would.
	Items []json.RawMessage
	// Holds is what a payment has taken and not given back, in minor units, by the provider's own count.
	Holds int64
	// Refunds has the ids of the refunds that Samekey asked for, failed ones too, by their keys.
	Refunds map[string]string
}

// A Question asks what became of a send.
type Question struct {
	Send    reconcile.Send
	Profile reconcile.Profile
	Now     time.Time
	// Listed is the result that the account's history has shown under the send's key.
	Listed string
	// ReadThrough is how far the live stream has been read without a gap, from before the send. It is
	// zero if the send's time is not read. ReadFrom is how far back that stream is read at all.
	ReadThrough, ReadFrom time.Time
	// Errored is set if a try was answered with a 500.
	Errored bool
	// Taken reports whether the records give a result to another send.
	Taken func(ctx context.Context, resultID string) (bool, error)
}

// An Answer has a Found, an AbsentAt or a Doubt.
type Answer struct {
	// Found is the result. ByKey is set if the key proves it, and not just the content.
	Found string
	ByKey bool
	// AbsentAt is a time, after the send, at which a complete search shows that nothing had come of it.
	AbsentAt time.Time
	// Doubt says, in a sentence, why there is no telling.
	Doubt string
	// MayBeThere is set where the receiver was asked for the key, and did not say that it has nothing under it.
	MayBeThere bool
	// ReadAt is when a further reading of the history would settle the doubt, or zero.
	ReadAt time.Time
	// Asked is set if the provider has just answered a request for this.
	Asked bool
}

// A Refunder is an account that can give a payment back.
type Refunder interface {
	// Draft writes the request for a refund, in minor units. Equal arguments give an equal request.
	Draft(payment string, amount int64, key string) Call
	// Refund sends it once.
	Refund(ctx context.Context, call Call) Receipt
}

// A Call is a request that changes something.
type Call struct{ Operation, Key, ContentType, Body string }

// A Receipt is how a refund's request ended. With none of ID, Refusal and NotTaken, nobody knows.
type Receipt struct {
	// Status is zero if no answer came.
	Status int
	// ID and State are those of the refund.
	ID, State string
	// Refusal is the provider's code, where it has looked at the request and will never carry it out.
	Refusal string
	// Why is that code in an operator's words, to follow "refused it: ".
	Why string
	// NotTaken is set where this try was turned away unread.
	NotTaken bool
	// Failure is nil if the provider made the refund or refused it.
	Failure *Failure
}
