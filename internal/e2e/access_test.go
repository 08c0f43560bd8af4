package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	assembly "github.com/samekey/samekey/internal/server"
)

// pageRules gives the least role for each route that the API's description does not.
var pageRules = map[string]string{
	"nobody": `GET /healthz, GET /readyz, GET /static/:name, GET /sign-in, POST /sign-in, GET /sign-in/oidc, GET /sign-in/oidc/callback,
		GET /sign-in/demo, GET /welcome, POST /welcome, POST /sign-out`,
	"viewer": `GET /metrics, GET /, GET /account, POST /account, GET /queue, GET /search, GET /scorecard, GET /problems, GET /problems/:id,
		GET /questions, GET /questions/:id, GET /bulk, GET /bulk/:id, GET /cases/:id, GET /cases/:id/next, GET /cases/:id/records/:digest`,
	"operator": `POST /queue/assign, POST /search/inquiry, POST /problems/:id/repaired, POST /bulk, POST /bulk/:id/start, POST /bulk/:id/stop,
		POST /bulk/:id/resume, POST /bulk/:id/review,
		POST /cases/:id/assignee, POST /cases/:id/notes, POST /cases/:id/reopen, GET /cases/:id/verify, POST /cases/:id/verify,
		GET /cases/:id/decide/:action, POST /cases/:id/decide/:action, POST /cases/:id/decisions/:decision/approve,
		POST /cases/:id/decisions/:decision/reject, POST /cases/:id/decisions/:decision/send,
		POST /cases/:id/decisions/:decision/handed-over, POST /cases/:id/tickets`,
	"auditor": `GET /audit, GET /audit/exports, GET /export`,
	"admin": `POST /cases/:id/hold, POST /cases/:id/release, GET /upload, POST /upload, GET /upload/:id, POST /upload/:id, GET /settings,
		GET /settings/sources, POST /settings/sources, GET /settings/sources/:id, POST /settings/sources/:id/rotate,
		GET /settings/sources/new, GET /settings/sources/:id/reading, POST /settings/sources/:id/reading, POST /settings/sources/:id/reading/preview,
		POST /settings/sources/:id/read-again, POST /settings/sources/:id/provider-secret, POST /upload/:id/preview,
		POST /settings/sources/:id/disabled, GET /settings/callers, POST /settings/callers, POST /settings/callers/rotate,
		POST /settings/callers/remove, POST /settings/callers/release, POST /settings/callers/handed-over,
		GET /settings/configuration, POST /settings/configuration, POST /questions/:id,
		GET /settings/profiles, GET /settings/imports, POST /settings/imports/:id/void, GET /settings/rejections,
		GET /settings/alerts, POST /settings/alerts, POST /settings/alerts/:name/remove,
		POST /settings/alerts/:name/test, GET /settings/erasure, POST /settings/erasure,
		GET /settings/people, POST /settings/people, GET /settings/people/:id, POST /settings/people/:id, POST /settings/people/:id/role,
		POST /settings/people/:id/disable, POST /settings/people/:id/enable, POST /settings/people/:id/reset-password,
		GET /settings/tokens, POST /settings/tokens, POST /settings/tokens/:id/revoke`,
}

var parameter = regexp.MustCompile(`:\w+|\{\w+\}`)

func rules() map[string]string {
	byRoute := map[string]string{}
	for role, routes := range pageRules {
		for route := range strings.SplitSeq(routes, ",") {
			byRoute[strings.TrimSpace(route)] = role
		}
	}
	for path, item := range described().Paths.Map() {
		for method, operation := range item.Operations() {
			byRoute[method+" "+strings.NewReplacer("{", ":", "}", "").Replace(path)] = operation.Extensions["x-role"].(string)
		}
	}
	return byRoute
}

type visitor struct {
	role, token, id string
	cookie          []string
}

func (v visitor) may(rule string) bool {
	person := v.cookie != nil
	return rule == "nobody" || rule == v.role || person && (rule == "viewer" || v.role == "admin" && rule != "source")
}

// visitor makes a person of a role, signed in and with a token of their own.
func (s *server) visitor(role string) visitor {
	v := visitor{role: role}
	v.token, v.cookie = s.colleague("the-"+role, role)
	v.id = decode[struct{ ID string }](s.expect(200, s.as(v.token, "GET /me", nil))).ID
	return v
}

func turnedAway(a answer) bool {
	return a.status == 401 || a.status == 403 || a.status == 303 && strings.HasPrefix(a.header.Get("Location"), "/sign-in")
}

func TestEveryRouteAsEveryRole(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.source = s.newSource(object{"name": "shop", "caller": "shop"})
	visitors := []visitor{{role: "nobody"}, {role: "source", token: s.source.Token}, s.visitor("admin")}
	for _, role := range []string{"viewer", "operator", "auditor"} {
		v := s.visitor(role)
		s.admin(200, "PUT /people/"+v.id+"/role", object{"role": role})
		visitors = append(visitors, v)
	}
	c, unused := s.open(conflict("a")...), rules()

	for _, route := range assembly.Router(nil, assembly.Options{}, nil).Routes() {
		name := route.Method + " " + route.Path
		rule, ruled := unused[name]
		if delete(unused, name); !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, route.Method) {
			continue
		} else if !ruled {
			t.Errorf("%s has no rule", name)
		}
		path := strings.NewReplacer("/cases/:id", "/cases/"+c.ID, ":source", "shop", ":action", "dismiss").Replace(route.Path)
		for _, v := range visitors {
			if rule == "nobody" && v.role != "nobody" {
				continue
			}
			a := s.visit(v, route.Method, parameter.ReplaceAllString(path, "1"))
			if rule == "nobody" && strings.HasPrefix(path, "/sign-") && a.status < 500 {
				continue // signing in with nothing is turned away, but by its own rules
			}
			if turnedAway(a) == v.may(rule) || a.status >= 500 || a.status == 0 {
				t.Errorf("%s, for %s and above, gave %s %d", name, rule, v.role, a.status)
			}
		}
	}
	for name := range unused {
		t.Errorf("%s has a rule and no route", name)
	}
}

func (s *server) visit(v visitor, method, path string) answer {
	if strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/ingest/") || path == "/metrics" {
		body := object{}
		if path == "/api/v1/bulk" {
			body["cases"] = []string{}
		}
		return send(method, s.url+path, v.token, body)
	}
	if method == http.MethodPost {
		return s.form(v.cookie, path, url.Values{"case": {"1"}, "overlap": {"0s"}})
	}
	return send(method, s.url+path, v.token, nil, v.cookie...)
}

func TestADisabledPersonsSessionsAndTokensStopAtOnce(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.visitor("admin")
	leaver := s.visitor("operator")
	s.expect(200, s.visit(leaver, "GET", "/queue"))
	s.admin(200, "POST /people/"+leaver.id+"/disable", nil)
	s.expect(303, s.visit(leaver, "GET", "/queue"))
	s.expect(401, s.as(leaver.token, "GET /cases", nil))
}

func TestFormsRefuseOtherOriginsAndPagesLoadNothingFromOutside(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin, c := s.visitor("admin"), s.open(conflict("a")...)
	foreign := append([]string{"Content-Type", "application/x-www-form-urlencoded", "Origin", "https://elsewhere.example"}, admin.cookie...)
	s.expect(403, send("POST", s.url+"/cases/"+c.ID+"/notes", "", []byte("text=planted"), foreign...))
	s.expect(401, send("GET", s.url+"/api/v1/cases", "", nil, admin.cookie...))
	if policy := s.visit(admin, "GET", "/").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	link := must(url.Parse(strings.TrimSpace(s.command(0, "reset-password", "the-admin@example.com"))))
	s.session(s.form(nil, link.Path, url.Values{"token": {link.Query().Get("token")}, "password": {password + " again"}}))
	s.expect(303, s.visit(admin, "GET", "/"))
}

func TestAnEmptyPatchChangesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	problem := "/problems/" + s.open(conflict("a")...).Problem
	s.admin(200, "PATCH "+problem, object{"repaired": true})
	s.admin(204, "PATCH /sources/all", object{"disabled": true})
	person := decode[struct{ Person struct{ ID string } }](s.admin(201, "POST /people",
		object{"name": "Ana", "email": "ana@example.com", "role": "viewer"})).Person
	shownAt := map[string]string{problem: problem, "/sources/all": "/sources", "/people/" + person.ID: "/people"}
	for changed, read := range shownAt {
		before := string(s.admin(200, "GET "+read, nil).body)
		equal(t, "the class of the status", s.as(adminToken, "PATCH "+changed, object{}).status/100, 2)
		equal(t, changed, string(s.admin(200, "GET "+read, nil).body), before)
	}
}

func TestWhoeverStartedABulkDecisionCannotApproveWhatAColleagueResumed(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "receivers: {sms: {approval: [reissue]}}"))
	b := s.firstAdmin()
	s.conflicts("order", 3, time.Hour)
	run := decode[bulk](s.admin(201, "POST /bulk", object{"filter": object{"state": "open"}}))
	s.restart("--judges=0")
	s.admin(200, "POST /bulk/"+run.ID+"/start", object{"action": "reissue", "reason": "The key was reused."})
	s.admin(200, "POST /bulk/"+run.ID+"/stop", nil)
	s.restart()
	b.Visit("/bulk/" + run.ID)
	b.Follow("Go on in my name")
	equal(t, "proposed", s.awaitBulk(run.ID).Decided, 3)

	proposal := s.show(s.cases("key=order-0")[0].ID).Decisions[0]
	s.refused("own_decision", s.as(adminToken, "POST /decisions/"+proposal.ID+"/approve", nil))
	b.Visit("/cases/" + proposal.CaseID)
	b.Shows("Withdraw my proposal")
	review := decode[bulk](s.admin(201, "POST /bulk/"+run.ID+"/review", nil))
	const refused = "[{own_decision} {own_decision} {own_decision}]"
	preview := decode[bulk](s.admin(200, "GET /bulk/"+review.ID+"?action=approve", nil))
	equal(t, "the preview", fmt.Sprint(preview.Skipped), refused)
	s.admin(200, "POST /bulk/"+review.ID+"/start", object{"action": "approve"})
	equal(t, "approving in bulk", fmt.Sprint(s.awaitBulk(review.ID).Skipped), refused)
}

func TestThePagesSayWhichCredentialsHaveStopped(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	secret := "whsec_" + strings.Repeat("a", 32)
	s.newSource(object{"name": "stripe", "format": "stripe-events", "provider_secret": secret})
	b.Visit("/settings")
	b.Follow("stripe")
	inspect(b, "source-with-a-providers-secret")
	b.Choose("The old ones keep working", "Not at all")
	b.Follow("Make new secrets")
	b.Shows("The provider’s signing secret is removed")
	inspect(b, "source-leaked")
	b.Follow("save it on the source’s page")
	b.Lacks("One is saved")

	s.admin(201, "POST /people", object{"name": "Ana", "email": "anna@example.com", "role": "viewer"})
	b.Visit("/settings/people")
	b.Follow("Ana")
	b.Fill("Email", "ana@example.com")
	b.Follow("Save")
	b.Shows("The earlier link no longer works")
	inspect(b, "email-corrected")

	s.sql(`UPDATE people SET identity = 'https://login.example u1' WHERE name = 'First admin'`)
	b.Visit("/settings/tokens")
	b.Fill("Name", "nightly")
	b.Follow("Make the token")
	b.Shows("have not signed in for 30 days")
	b.Visit("/settings/tokens")
	b.Shows("without a sign-in")
	inspect(b, "token-lapsing")
	s.sql(`UPDATE people SET last_sign_in_at = now() - interval '31 days'`)
	b.Visit("/settings/tokens")
	b.Shows("Lapsed", "until First admin signs in", "Revoke")
	listed := decode[struct{ Tokens []struct{ Status string } }](s.admin(200, "GET /tokens", nil))
	equal(t, "in the API", listed.Tokens[0].Status, "lapsed")
}
