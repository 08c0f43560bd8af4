package offline

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/internal/providers/stripe/account"
)

// throttled is an account of 150 orders, each paid twice, whose refunds or charges are answered 429 for as
// long as refuse says. Waiting only moves its clock.
func throttled(t *testing.T, refuse func(r *http.Request) bool) (*Account, *time.Duration) {
	start, waited := time.Now(), new(time.Duration)
	shop := account.New(time.Now)
	for i := range 300 {
		order := fmt.Sprint("order-", i/2)
		at := start.Add(-40*provider.Day + time.Duration(i)*time.Second)
		payment := shop.Pay(account.Payment{Order: order, Customer: "cus_" + order, Amount: 4900, At: at})
		if i == 1 {
			shop.RefundByHand(payment, 0, at.Add(time.Hour))
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !refuse(r) {
			shop.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Retry-After", "3")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	t.Cleanup(server.Close)
	c := connection.Connection{
		Name: "stripe", Provider: "stripe", URL: server.URL, Since: start.Add(-connection.UsualHistory),
		EventIDFrom: new("/metadata/order_id"),
	}
	return &Account{
		Connection: c, Provider: c.Open(connection.Keys{Read: account.ReadKey}, server.Client(), nil),
		Options: ingest.Options{Config: providers.Config(), Feeds: providers.Feeds},
		Now:     func() time.Time { return start.Add(*waited) }, Sleep: func(d time.Duration) { *waited += d },
		Advanced: func(*connection.Progress) {}, Failed: func(*provider.Failure) {},
	}, waited
}

func TestAPageThatFailsForAWhileLosesNothing(t *testing.T) {
	t.Parallel()
	failures := 0
	a, waited := throttled(t, func(r *http.Request) bool {
		refused := r.URL.Query().Has("starting_after") && failures < mostFailures-1
		if refused {
			failures++
		}
		return refused
	})
	var ledger Ledger
	if err := a.ReadInto(t.Context(), &ledger); err != nil {
		t.Fatal(err)
	}
	answer, err := ledger.Judge(providers.Config(), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	if len(answer.Cases) != 149 || len(answer.PutRight) != 1 || *waited < 6*time.Second {
		t.Errorf("%d cases and %d put right, after waiting %v", len(answer.Cases), len(answer.PutRight), *waited)
	}
}

func TestAListThatKeepsFailingIsNamedAsAGap(t *testing.T) {
	t.Parallel()
	a, _ := throttled(t, func(r *http.Request) bool { return r.URL.Path == "/v1/refunds" })
	err := a.ReadInto(t.Context(), new(Ledger))
	if _, isGap := errors.AsType[GapsError](err); !isGap || !strings.Contains(err.Error(), "refunds from ") {
		t.Errorf("got %v", err)
	}
}
