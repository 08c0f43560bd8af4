package api_test

import (
	"database/sql"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/kit"
)

func testShop(s *Server) string {
	s.T.Helper()
	return strings.TrimSpace(string(s.Admin(200, "POST /callers/shop/test", nil).Body))
}

func TestACallersTestHasNothingToObeyAndLeavesItsEndpointInUse(t *testing.T) {
	t.Parallel()
	s, shop := Start(t), NewEndpoint(t, 410)
	s.Admin(404, "POST /callers/shop/test", nil)
	secret := s.TellShopAt(shop.URL)
	Equal(t, "the answer", testShop(s), `{"delivered":false,"error":"It answered 410."}`)
	listed := string(s.Admin(200, "GET /callers", nil).Body)
	Equal(t, "marked", strings.Contains(listed, `"gone":true`) || strings.Contains(listed, "failing_since"), false)
	sent := Decode[struct {
		Type string
		Data Object
	}](shop.Received()[0])
	Equal(t, "the message", fmt.Sprint(sent), "{test map[text:This is a test from Samekey. It asks for nothing.]}")

	// The kit has a database that cannot be used, so any attempt to obey would be answered with 503.
	closed := Must(sql.Open("postgres", s.Database))
	Equal(t, "closing", closed.Close(), nil)
	for given, want := range map[string]string{
		secret:                 `{"delivered":true}`,
		s.Source.SigningSecret: `{"delivered":false,"error":"It answered 401. See that it has the signing secret."}`,
	} {
		outbox := &kit.Outbox{DB: closed, Caller: "shop", Logger: slog.New(slog.DiscardHandler)}
		endpoint := httptest.NewServer(Must(outbox.Webhook(given)))
		s.TellShopAt(endpoint.URL)
		Equal(t, "the kit", testShop(s), want)
		endpoint.Close()
	}
}

func TestEachOfACallersSecretsSignsForAsLongAsWasPromised(t *testing.T) {
	t.Parallel()
	s, shop := Start(t), NewEndpoint(t, 204)
	secrets := []string{s.TellShopAt(shop.URL)}
	rotate := func(overlap time.Duration) {
		made := s.Admin(200, "POST /callers/shop/rotate", Object{"overlap_seconds": overlap.Seconds()})
		secrets = append(secrets, Decode[Source](made).SigningSecret)
	}
	signing := func() string {
		testShop(s)
		var valid []int
		post := shop.Received()[len(shop.Received())-1]
		for i, secret := range secrets {
			if Must(standardwebhooks.NewWebhook(secret)).Verify(post.Body, post.Header) == nil {
				valid = append(valid, i)
			}
		}
		return fmt.Sprint(valid)
	}
	rotate(168 * time.Hour)
	rotate(time.Hour)
	Equal(t, "after two rotations", signing(), "[0 1 2]")
	s.Skip(time.Hour)
	Equal(t, "an hour on", signing(), "[0 2]")
	rotate(0)
	Equal(t, "after a leak", signing(), "[3]")
	for range 50 {
		rotate(time.Hour)
	}
	s.Admin(422, "POST /callers/shop/rotate", Object{"overlap_seconds": 1})
	s.Admin(204, "DELETE /callers/shop", nil)
	Equal(t, "secrets left", CountRows(s, "replaced_secrets"), 0)
}
