package web_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

// loggedAfter lists the actions of the entries that follow a number of them.
func loggedAfter(s *Server, entries int) (actions []string) {
	all := Decode[struct{ Entries []struct{ Action string } }](s.Admin(200, "GET /audit?limit=500", nil)).Entries
	for _, entry := range all[:len(all)-entries] {
		actions = append(actions, entry.Action)
	}
	return actions
}

// twiceAtOnceThenAgain sends a form as a double click and a reload do, and returns its one answer.
func twiceAtOnceThenAgain(t *testing.T, what string, post func() Answer) Answer {
	t.Helper()
	answers := make([]Answer, 3)
	var clicks sync.WaitGroup
	clicks.Go(func() { answers[0] = post() })
	clicks.Go(func() { answers[1] = post() })
	clicks.Wait()
	answers[2] = post()
	seen := func(a Answer) string {
		return fmt.Sprint(a.Status, a.Header["Location"], a.Header["Set-Cookie"], string(a.Body))
	}
	for _, repeat := range answers[1:] {
		if repeat.Status < 400 && seen(repeat) != seen(answers[0]) || repeat.Status != answers[0].Status {
			t.Errorf("%s answered\n%.600s\nand its repeat\n%.600s", what, seen(answers[0]), seen(repeat))
		}
	}
	return answers[0]
}

func TestEveryFormCountsOnce(t *testing.T) {
	t.Parallel()
	s := Start(t).StartWorkers()
	admin, other := s.Visitor("admin"), s.Visitor("operator")
	c := s.Open(Conflict("a")...)
	s.TellShopAt(NewEndpoint(t, 204).URL)
	token := Decode[struct{ ID string }](s.Admin(201, "POST /tokens", Object{"name": "spare", "role": "viewer"}))
	draft := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"cases": []string{s.Open(Conflict("b")...).ID}}))
	filled := strings.NewReplacer(
		"/cases/:id", "/cases/"+c.ID, "/problems/:id", "/problems/"+c.Problem, "/people/:id", "/people/"+other.ID, "/tokens/:id", "/tokens/"+token.ID,
		"/bulk/:id", "/bulk/"+draft.ID, "/sources/:id", "/sources/100", ":action", "dismiss", ":name", "shop")
	values := url.Values{
		"once": {"one drawing"}, "name": {"shop"}, "email": {"new@example.com"}, "role": {"auditor"}, "text": {"A note."}, "reason": {"A reason."},
		"overlap_hours": {"24"}, "case": {c.ID}, "assignee": {admin.ID}, "repaired": {"yes"}, "disabled": {"true"}, "format": {"webhook"},
		"url": {NewEndpoint(t, 204).URL}, "webhook_url": {NewEndpoint(t, 204).URL}, "action": {"approve"}, "subject": {"nobody"},
		"idempotency_key": {"k"}, "case_version": {fmt.Sprint(c.Version)}, "current": {Password}, "password": {Password + " anew"},
	}
	var paths []string
	for _, route := range s.Routes {
		if route.Method == "POST" && !strings.HasPrefix(route.Path, "/api/") && !strings.HasPrefix(route.Path, "/ingest/") {
			paths = append(paths, route.Path)
		}
	}
	// Those that end the source and the session come last.
	last := []string{"/settings/sources/:id/remove", "/account", "/sign-out"}
	paths = slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool { return slices.Contains(last, path) })
	accepted := map[string]bool{}
	for _, route := range append(paths, last...) {
		path, before := parameter.ReplaceAllString(filled.Replace(route), "1"), len(loggedAfter(s, 0))
		a := twiceAtOnceThenAgain(t, route, func() Answer { return s.Form(admin.Cookie, path, values) })
		added := loggedAfter(s, before)
		if a.Status < 400 && len(slices.Compact(slices.Sorted(slices.Values(added)))) < len(added) {
			t.Errorf("%s was logged as %v", route, added)
		}
		accepted[route] = a.Status < 400
	}
	for route := range strings.FieldsSeq(`/account /bulk /cases/:id/notes /cases/:id/decide/:action /cases/:id/hold /settings/alerts
		/settings/callers/endpoint /settings/people /settings/people/:id/role /settings/sources /settings/sources/:id/rotate /settings/tokens`) {
		Equal(t, route+" was accepted, and so put to the test", accepted[route], true)
	}
}

func TestAnUploadAndItsImportCountOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Visitor("admin")
	uploaded := twiceAtOnceThenAgain(t, "the upload", func() Answer {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		Must(Must(form.CreateFormFile("file", "log.csv")).Write([]byte("time,receiver,key,status\n2026-01-05T10:00:00Z,sms,a,201\n")))
		Equal(t, "writing", errors.Join(form.WriteField("once", "a"), form.Close()), nil)
		return Send("POST", s.URL+"/upload", "", body.Bytes(), append([]string{"Content-Type", form.FormDataContentType(), "Origin", s.URL}, admin.Cookie...)...)
	})
	s.Expect(303, twiceAtOnceThenAgain(t, "the import", func() Answer {
		return s.Form(admin.Cookie, s.Expect(303, uploaded).Header.Get("Location"), url.Values{"once": {"b"}})
	}))
	Equal(t, "imports", len(Decode[struct{ Submissions []Object }](s.Admin(200, "GET /submissions", nil)).Submissions), 1)
}

func TestAnAnswerIsShownAgainOnlyToItsBrowserAndNotForLong(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, other := s.Visitor("admin"), s.Visitor("auditor")
	values := url.Values{"once": {"a"}, "name": {"export"}, "role": {"viewer"}}
	first := TokenPattern.Find(s.Form(admin.Cookie, "/settings/tokens", values).Body)
	s.Expect(409, s.Form(other.Cookie, "/settings/tokens", values))
	s.Expect(401, s.Form(nil, "/settings/tokens", values))
	s.SQL(`UPDATE sent_forms SET answer = ''`)
	s.Expect(409, s.Form(admin.Cookie, "/settings/tokens", values))

	anew := maps.Clone(values)
	anew.Set("once", "b")
	second := TokenPattern.Find(s.Form(admin.Cookie, "/settings/tokens", anew).Body)
	Equal(t, "a new drawing of the page makes a new token", second != nil && !bytes.Equal(first, second), true)
}
