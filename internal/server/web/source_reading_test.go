package web_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestWhatASamplesPreviewShowsIsSavedEvenIfNothingWasTyped(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, row := s.Visitor("admin"), `{"created_at":"`+Ago(time.Minute)+`","idempotency_key":"k","receiver":"sms"}`
	s.Expect(422, s.Ingest([]byte(row)))
	shown := string(s.Expect(200, s.Form(admin.Cookie, "/settings/sources/100/reading/preview", url.Values{"sample": {row}})).Body)
	Equal(t, "the verdict", strings.Contains(shown, "would open no case. Some are so recent") && strings.Contains(shown, "that makes 1 case"), true)
	s.Expect(303, s.Form(admin.Cookie, "/settings/sources/100/reading", url.Values{"sample": {row}}))
	Eventually(t, "the row is taken", func() bool { return s.Ingest([]byte(row)).Status == 200 })
}

func TestTryingAMappingShowsNoValueOfARememberedRequest(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Visitor("admin")
	try := func(jq string) string {
		answer := s.Form(admin.Cookie, "/settings/sources/100/reading/preview", url.Values{"jq": {jq}})
		return string(s.Expect(200, answer).Body)
	}
	private := Text("a", "shipped", time.Hour, Sent("m1"), Object{"material": Object{"password": "hunter22"}})
	s.Post(private)
	for _, jq := range []string{
		`error(.material.password + .subject)`, `{type: "unreadable", field: .subject, reason: .material.password}`,
	} {
		shown := try(jq)
		Equal(t, jq+" is tried", strings.Contains(shown, "1 would be lost"), true)
		Equal(t, jq+" shows the secret", strings.Contains(shown, "hunter22"), false)
		Equal(t, jq+" shows the customer", strings.Contains(shown, "customer-of-a"), false)
	}

	const untried = "this server remembers none of it"
	s.Twin().Erase("customer-of-a")
	Equal(t, "forgotten, after another server's erasure", strings.Contains(try("empty"), untried), true)
	s.Post(private)
	Equal(t, "not tried, when it arrives again", strings.Contains(try("empty"), untried), true)
	s.Post(Text("b", "shipped", time.Hour, Sent("m2")))
	Equal(t, "another customer's is", strings.Contains(try("empty"), "Of 1 record "), true)
}
