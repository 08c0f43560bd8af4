package identity_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/identity"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

type claims = map[string]any

// startProvider runs testdata/provider.mjs until the test ends, and returns its issuer.
func (m *team) startProvider() string {
	skiptest.NPMPackage(m.T, "oidc-provider")
	var complaints strings.Builder
	node := exec.CommandContext(m.T.Context(), skiptest.Program(m.T, "node"), "testdata/provider.mjs")
	node.Stderr = &complaints
	_, err := node.StdinPipe()
	m.OK(err)
	printed, err := node.StdoutPipe()
	m.OK(err)
	m.OK(node.Start())
	m.T.Cleanup(func() { _ = node.Wait() })
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if issuer, ok := strings.CutPrefix(lines.Text(), "issuer "); ok {
			return issuer
		}
	}
	m.T.Fatal("the provider ended:", node.Wait(), complaints.String())
	return ""
}

// signInAs follows the provider's redirects as a browser does.
func (m *team) signInAs(person claims) (session string, err error) {
	m.T.Helper()
	address, pending, err := m.Identity.BeginSingleSignOn(m.T.Context(), "/")
	m.OK(err)
	hint, err := json.Marshal(person)
	m.OK(err)
	jar, err := cookiejar.New(nil)
	m.OK(err)
	browser := http.Client{Jar: jar, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == identity.CallbackPath {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	answer, err := browser.Get(address + "&login_hint=" + url.QueryEscape(string(hint)))
	m.OK(err)
	defer answer.Body.Close()
	back, err := answer.Location()
	m.OK(err)
	callback := identity.Callback{Pending: pending, State: back.Query().Get("state"), Code: back.Query().Get("code"), Error: back.Query().Get("error")}
	session, _, err = m.Identity.FinishSingleSignOn(m.T.Context(), callback, officeAddress)
	return session, err
}

func TestEachProvidersWayOfNamingGroups(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Provider = &auth.Provider{
		Issuer: m.startProvider(), ClientID: "samekey", ClientSecret: "secret", GroupsClaim: "groups",
		Groups:  auth.Groups{auth.Admin: {"platform"}, auth.Operator: {"support"}},
		Domains: map[string]auth.Role{"shop.example": auth.Viewer},
		Emails:  map[string]auth.Role{"gil@shop.example": auth.Admin, "hal@shop.example": auth.Admin},
	}
	m = m.anotherServer()
	tooManyGroups := claims{
		"email": "eve@example.com", "_claim_names": claims{"groups": "src1"},
		"_claim_sources": claims{"src1": claims{"endpoint": m.Provider.Issuer + "/retired"}},
	}
	sessions := map[string]string{}
	for _, test := range []struct {
		name    string
		person  claims
		role    auth.Role
		refusal string
	}{
		{"groups in the ID token", claims{"id": "a", "token": claims{"email": "ana@example.com", "groups": []string{"support"}}}, auth.Operator, ""},
		{"groups in the userinfo, as at Okta", claims{"id": "b", "token": claims{"email": "bo@example.com"}, "userinfo": claims{"groups": []string{"platform"}}}, auth.Admin, ""},
		{"everything in the userinfo", claims{"id": "c", "userinfo": claims{"email": "cy@example.com", "groups": []string{"support"}}}, auth.Operator, ""},
		{"no groups anywhere", claims{"id": "d", "token": claims{"email": "di@example.com"}}, "", "forbidden"},
		{"too many groups, as at Entra", claims{"id": "e", "token": tooManyGroups, "graph": []string{"sales", "platform"}}, auth.Admin, ""},
		{"too many groups, and Graph refuses", claims{"id": "e", "token": tooManyGroups}, "", "provider_failed"},
		{"a hosted domain, as at Google", claims{"id": "f", "token": claims{"email": "flo@shop.example", "email_verified": true, "hd": "shop.example"}}, auth.Viewer, ""},
		{"a named member of it", claims{"id": "g", "token": claims{"email": "Gil@shop.example", "email_verified": true, "hd": "shop.example"}}, auth.Admin, ""},
		{"a private account with such an address", claims{"id": "h", "token": claims{"email": "hal@shop.example", "email_verified": true}}, "", "forbidden"},
		{"another domain", claims{"id": "i", "token": claims{"email": "ida@other.example", "email_verified": true, "hd": "other.example"}}, "", "forbidden"},
	} {
		session, err := m.signInAs(test.person)
		m.Want(test.name, err, test.refusal)
		m.wantSession(test.name, session, test.role)
		sessions[test.name] = session
	}
	m.wantSession("groups that were withheld take nothing away", sessions["too many groups, as at Entra"], auth.Admin)
}
