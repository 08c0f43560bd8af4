package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	assembly "github.com/samekey/samekey/internal/server"
)

// loggedAfter lists the actions of the entries that follow a number of them.
func (s *server) loggedAfter(entries int) (actions []string) {
	all := decode[struct{ Entries []struct{ Action string } }](s.admin(200, "GET /audit?limit=500", nil)).Entries
	for _, entry := range all[:len(all)-entries] {
		actions = append(actions, entry.Action)
	}
	return actions
}

// twiceAtOnceThenAgain sends a form as a double click and a reload do, and returns its one answer.
func twiceAtOnceThenAgain(t *testing.T, what string, post func() answer) answer {
	t.Helper()
	answers := make([]answer, 3)
	var clicks sync.WaitGroup
	clicks.Go(func() { answers[0] = post() })
	clicks.Go(func() { answers[1] = post() })
	clicks.Wait()
	answers[2] = post()
	seen := func(a answer) string {
		return fmt.Sprint(a.status, a.header["Location"], a.header["Set-Cookie"], string(a.body))
	}
	for _, repeat := range answers[1:] {
		if repeat.status < 400 && seen(repeat) != seen(answers[0]) || repeat.status != answers[0].status {
			t.Errorf("%s answered\n%.600s\nand its repeat\n%.600s", what, seen(answers[0]), seen(repeat))
		}
	}
	return answers[0]
}

func TestEveryFormCountsOnce(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin, other := s.visitor("admin"), s.visitor("operator")
	c := s.open(conflict("a")...)
	s.tellShopAt(newEndpoint(t, 204).url)
	token := decode[struct{ ID string }](s.admin(201, "POST /tokens", object{"name": "spare", "role": "viewer"}))
	draft := decode[bulk](s.admin(201, "POST /bulk", object{"cases": []string{s.open(conflict("b")...).ID}}))
	filled := strings.NewReplacer(
		"/cases/:id", "/cases/"+c.ID, "/problems/:id", "/problems/"+c.Problem, "/people/:id", "/people/"+other.id, "/tokens/:id", "/tokens/"+token.ID,
		"/bulk/:id", "/bulk/"+draft.ID, "/sources/:id", "/sources/100", ":action", "dismiss", ":name", "shop")
	values := url.Values{
		"once": {"one drawing"}, "name": {"shop"}, "email": {"new@example.com"}, "role": {"auditor"}, "text": {"A note."}, "reason": {"A reason."},
		"overlap_hours": {"24"}, "case": {c.ID}, "assignee": {admin.id}, "repaired": {"yes"}, "disabled": {"true"}, "format": {"webhook"},
		"url": {newEndpoint(t, 204).url}, "webhook_url": {newEndpoint(t, 204).url}, "action": {"approve"}, "subject": {"nobody"},
		"idempotency_key": {"k"}, "case_version": {fmt.Sprint(c.Version)}, "current": {password}, "password": {password + " anew"},
	}
	var paths []string
	for _, route := range assembly.Router(nil, assembly.Options{}, nil).Routes() {
		if route.Method == "POST" && !strings.HasPrefix(route.Path, "/api/") && !strings.HasPrefix(route.Path, "/ingest/") {
			paths = append(paths, route.Path)
		}
	}
	// The two that end the session come last.
	paths = slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool { return path == "/account" || path == "/sign-out" })
	accepted := map[string]bool{}
	for _, route := range append(paths, "/account", "/sign-out") {
		path, before := parameter.ReplaceAllString(filled.Replace(route), "1"), len(s.loggedAfter(0))
		a := twiceAtOnceThenAgain(t, route, func() answer { return s.form(admin.cookie, path, values) })
		added := s.loggedAfter(before)
		if a.status < 400 && len(slices.Compact(slices.Sorted(slices.Values(added)))) < len(added) {
			t.Errorf("%s was logged as %v", route, added)
		}
		accepted[route] = a.status < 400
	}
	for route := range strings.FieldsSeq(`/account /bulk /cases/:id/notes /cases/:id/decide/:action /cases/:id/hold /settings/alerts /settings/callers
		/settings/people /settings/people/:id/role /settings/sources /settings/sources/:id/rotate /settings/tokens`) {
		equal(t, route+" was accepted, and so put to the test", accepted[route], true)
	}
}

func TestAnUploadAndItsImportCountOnce(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin := s.visitor("admin")
	uploaded := twiceAtOnceThenAgain(t, "the upload", func() answer {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		must(must(form.CreateFormFile("file", "log.csv")).Write([]byte("time,receiver,key,status\n2026-01-05T10:00:00Z,sms,a,201\n")))
		equal(t, "writing", errors.Join(form.WriteField("once", "a"), form.Close()), nil)
		return send("POST", s.url+"/upload", "", body.Bytes(), append([]string{"Content-Type", form.FormDataContentType(), "Origin", s.url}, admin.cookie...)...)
	})
	s.expect(303, twiceAtOnceThenAgain(t, "the import", func() answer {
		return s.form(admin.cookie, s.expect(303, uploaded).header.Get("Location"), url.Values{"once": {"b"}})
	}))
	equal(t, "imports", len(decode[struct{ Submissions []object }](s.admin(200, "GET /submissions", nil)).Submissions), 1)
}

func TestAnAnswerIsShownAgainOnlyToItsBrowserAndNotForLong(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin, other := s.visitor("admin"), s.visitor("auditor")
	values := url.Values{"once": {"a"}, "name": {"export"}, "role": {"viewer"}}
	first := tokenPattern.Find(s.form(admin.cookie, "/settings/tokens", values).body)
	s.expect(409, s.form(other.cookie, "/settings/tokens", values))
	s.expect(401, s.form(nil, "/settings/tokens", values))
	s.sql(`UPDATE sent_forms SET answer = ''`)
	s.expect(409, s.form(admin.cookie, "/settings/tokens", values))

	anew := maps.Clone(values)
	anew.Set("once", "b")
	second := tokenPattern.Find(s.form(admin.cookie, "/settings/tokens", anew).body)
	equal(t, "a new drawing of the page makes a new token", second != nil && !bytes.Equal(first, second), true)
}

func TestReloadingNewSecretsKeepsTheOldOnesWorking(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	secret := regexp.MustCompile(`samekey_src_\w+`)
	b.Visit("/settings/sources/100")
	b.Follow("Make new secrets")
	shown := secret.FindString(b.Text())
	equal(t, "reloading", b.Reload(), 200)
	equal(t, "the token after a reload", secret.FindString(b.Text()), shown)
	s.post(unanswered("with-the-old-token"))
	s.source.Token = shown
	s.post(unanswered("with-the-new-token"))
}

func TestWhatWasTypedSurvivesTheEndOfASignIn(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b, c := s.firstAdmin(), s.open(conflict("a")...)
	signInAgain := func() {
		b.Fill("Email", "admin@example.com")
		b.Fill("Password", password)
		equal(t, "after signing in", b.Follow("Sign in"), 200)
	}
	b.Visit("/cases/" + c.ID + "/decide/reissue")
	b.Fill("Reason", "The customer rang twice.")
	s.sql(`UPDATE sessions SET expires_at = now()`)
	b.Follow("Issue a new event")
	b.Shows("Your sign-in has ended, so nothing was done")
	inspect(b, "sign-in-ended")
	signInAgain()
	b.Shows("The customer rang twice.")
	inspect(b, "resend")
	equal(t, "decisions before it is sent", len(s.show(c.ID).Decisions), 0)
	b.Follow("Send it now")
	equal(t, "reason", s.show(c.ID).Decisions[0].Reason, "The customer rang twice.")

	// A browser stays at a form's target, such as this one, once it has shown a refusal.
	s.sql(`UPDATE sessions SET expires_at = now()`)
	b.Visit("/cases/" + c.ID + "/notes")
	b.Shows("Your sign-in has ended")
	signInAgain()
	equal(t, "page", b.Path(), "/cases/"+c.ID)
}
