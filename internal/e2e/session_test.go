package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

const password = "a long enough passphrase"

var tokenPattern = regexp.MustCompile(`samekey_api_\w+`)

// form posts as a browser on the site would. The cookie is a header's name and value.
func (s *server) form(cookie []string, path string, values url.Values) answer {
	headers := append([]string{"Content-Type", "application/x-www-form-urlencoded", "Origin", s.url}, cookie...)
	return send("POST", s.url+path, "", []byte(values.Encode()), headers...)
}

func (s *server) session(a answer) []string {
	s.t.Helper()
	for _, line := range s.expect(303, a).header.Values("Set-Cookie") {
		if cookie := must(http.ParseSetCookie(line)); strings.HasSuffix(cookie.Name, "samekey_session") {
			return []string{"Cookie", cookie.Name + "=" + cookie.Value}
		}
	}
	s.t.Fatal("no session was started")
	return nil
}
