package web

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/identity"
	"github.com/samekey/samekey/views/page"
)

const (
	sessionCookie = "samekey_session"
	// cookieLifetime outlasts the session, so that one which has ended can be told from none.
	cookieLifetime = identity.SessionLifetime + 7*24*time.Hour
)

func (h handlers) actor(context echo.Context) (auth.Actor, error) {
	c := call{Context: context, app: h.app}
	return h.app.Identity.ActorForSession(c.ctx(), c.cookie(sessionCookie))
}

// enter ends a sign-in: it hands the browser its session, and sends it on to a page of this site.
func (c call) enter(session, next, message string) error {
	c.setCookie(sessionCookie, session, cookieLifetime)
	return c.redirect(localPath(next, "/"), message)
}

func (c call) cookie(name string) string {
	cookie, err := c.Cookie(c.newCookie(name).Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (c call) setCookie(name, value string, lifetime time.Duration) {
	cookie := c.newCookie(name) //nolint:gosec // newCookie sets the attributes
	cookie.Value, cookie.MaxAge = value, int(lifetime.Seconds())
	c.SetCookie(cookie)
}

func (c call) dropCookie(name string) { c.setCookie(name, "", -time.Second) }

// newCookie goes by the public URL, since behind a TLS proxy the request itself is plain HTTP.
// The __Host- prefix keeps a neighbouring subdomain from planting a cookie of the same name.
func (c call) newCookie(name string) *http.Cookie {
	secure := strings.HasPrefix(c.app.PublicURL(), "https:")
	if secure {
		name = "__Host-" + name
	}
	return &http.Cookie{Name: name, Path: "/", HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode} //nolint:gosec // Secure wherever there is TLS.
}

const (
	flashCookie   = "samekey_flash"
	warningCookie = "samekey_warning"
	// maxFlash, in characters, keeps the cookie under a browser's limit of 4,096 bytes.
	maxFlash     = 300
	flashSeconds = 60
)

// setFlash leaves a message for the next page. It travels in a cookie, so it must hold no secret.
func (c call) setFlash(name, message string) {
	c.writeFlash(name, url.QueryEscape(page.Clip(message, maxFlash)), flashSeconds)
}

func (c call) takeFlash(name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	c.writeFlash(name, "", -1)
	message, _ := url.QueryUnescape(cookie.Value)
	return message
}

func (c call) writeFlash(name, value string, seconds int) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // Secure wherever the dashboard is served over HTTPS.
		Name: name, Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(c.app.PublicURL(), "https:"),
	})
}
