package web_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

// pageRules gives the least role for each route that the API's description does not.
var pageRules = map[string]string{
	"nobody": `GET /healthz, GET /readyz, GET /static/:name, GET /sign-in, POST /sign-in, GET /sign-in/oidc, GET /sign-in/oidc/callback,
		GET /sign-in/demo, GET /welcome, POST /welcome, POST /sign-out`,
	"viewer": `GET /metrics, GET /, GET /account, POST /account, GET /queue, GET /search, GET /scorecard, GET /problems, GET /problems/:id,
		GET /owed/:name,
		GET /questions, GET /questions/:id, GET /bulk, GET /bulk/:id, GET /bulk/:id/handed-over/:at,
		GET /cases/:id, GET /cases/:id/next, GET /cases/:id/records/:digest`,
	"operator": `POST /queue/assign, POST /search/inquiry, POST /problems/:id/repaired, POST /bulk, POST /bulk/:id/start, POST /bulk/:id/stop,
		POST /bulk/:id/resume, POST /bulk/:id/review, POST /bulk/:id/handed-over, POST /owed/:name,
		POST /cases/:id/assignee, POST /cases/:id/notes, POST /cases/:id/reopen, GET /cases/:id/verify, POST /cases/:id/verify,
		GET /cases/:id/decide/:action, POST /cases/:id/decide/:action, POST /cases/:id/decisions/:decision/approve,
		POST /cases/:id/decisions/:decision/reject, POST /cases/:id/decisions/:decision/send,
		POST /cases/:id/decisions/:decision/handed-over, POST /cases/:id/tickets,
		POST /cases/:id/findings/:submission/withdraw`,
	"auditor": `GET /audit, GET /audit/exports, GET /export, GET /export/finance`,
	"admin": `POST /cases/:id/hold, POST /cases/:id/release, GET /upload, POST /upload, GET /upload/:id, POST /upload/:id, GET /settings,
		GET /settings/sources, POST /settings/sources, GET /settings/sources/:id, POST /settings/sources/:id/rotate,
		GET /settings/sources/new, GET /settings/sources/:id/reading, POST /settings/sources/:id/reading, POST /settings/sources/:id/reading/preview,
		POST /settings/sources/:id/read-again, POST /settings/sources/:id/provider-secret, POST /upload/:id/preview,
		POST /settings/sources/:id/disabled, GET /settings/callers, POST /settings/callers, POST /settings/callers/rotate,
		POST /settings/callers/remove, POST /settings/callers/release, POST /settings/callers/handed-over,
		GET /settings/connections, GET /settings/connect/:provider, POST /settings/connect/:provider, POST /settings/refunds,
		GET /settings/connections/:name, POST /settings/connections/:name, POST /settings/connections/:name/remove,
		GET /settings/connections/:name/field, POST /settings/connections/:name/field,
		GET /settings/configuration, POST /settings/configuration, POST /questions/:id,
		GET /settings/profiles, GET /settings/imports, POST /settings/imports/:id/void, GET /settings/rejections,
		POST /settings/callers/endpoint, POST /settings/callers/test, POST /settings/sources/:id/remove,
		GET /settings/alerts/:name, POST /settings/alerts/:name,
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
	for path, item := range Described().Paths.Map() {
		for method, operation := range item.Operations() {
			byRoute[method+" "+strings.NewReplacer("{", ":", "}", "").Replace(path)] = operation.Extensions["x-role"].(string)
		}
	}
	return byRoute
}

func may(v Visitor, rule string) bool {
	person := v.Cookie != nil
	return rule == "nobody" || rule == v.Role || person && (rule == "viewer" || v.Role == "admin" && rule != "source")
}

func turnedAway(a Answer) bool {
	return a.Status == 401 || a.Status == 403 || a.Status == 303 && strings.HasPrefix(a.Header.Get("Location"), "/sign-in")
}

func TestEveryRouteAsEveryRole(t *testing.T) {
	t.Parallel()
	s := Start(t).StartWorkers()
	s.Source = s.NewSource(Object{"name": "shop", "caller": "shop"})
	visitors := []Visitor{{Role: "nobody"}, {Role: "source", Token: s.Source.Token}, s.Visitor("admin")}
	for _, role := range []string{"viewer", "operator", "auditor"} {
		v := s.Visitor(role)
		s.Admin(200, "PUT /people/"+v.ID+"/role", Object{"role": role})
		visitors = append(visitors, v)
	}
	c, unused := s.Open(Conflict("a")...), rules()

	for _, route := range s.Routes {
		name := route.Method + " " + route.Path
		rule, ruled := unused[name]
		if delete(unused, name); !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, route.Method) {
			continue
		} else if !ruled {
			t.Errorf("%s has no rule", name)
		}
		path := strings.NewReplacer("/cases/:id", "/cases/"+c.ID, ":source", "shop", ":action", "dismiss").Replace(route.Path)
		for _, v := range visitors {
			if rule == "nobody" && v.Role != "nobody" {
				continue
			}
			a := s.Visit(v, route.Method, parameter.ReplaceAllString(path, "1"))
			if rule == "nobody" && strings.HasPrefix(path, "/sign-") && a.Status < 500 {
				continue // signing in with nothing is turned away, but by its own rules
			}
			if turnedAway(a) == may(v, rule) || a.Status >= 500 || a.Status == 0 {
				t.Errorf("%s, for %s and above, gave %s %d", name, rule, v.Role, a.Status)
			}
		}
	}
	for name := range unused {
		t.Errorf("%s has a rule and no route", name)
	}
}

func TestADisabledPersonsSessionsAndTokensStopAtOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Visitor("admin")
	leaver := s.Visitor("operator")
	s.Expect(200, s.Visit(leaver, "GET", "/queue"))
	s.Admin(200, "POST /people/"+leaver.ID+"/disable", nil)
	s.Expect(303, s.Visit(leaver, "GET", "/queue"))
	s.Expect(401, s.As(leaver.Token, "GET /cases", nil))
}
