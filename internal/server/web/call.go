package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

const pageSize = 50

// A call is one request for a page, or one form sent.
type call struct {
	echo.Context
	app   *app.App
	actor auth.Actor
}

func (c call) ctx() context.Context { return c.Request().Context() }

func (c call) render(view templ.Component) error { return c.draw(http.StatusOK, c.frame(), view) }

// shows serves a page that only draws what load gives.
func shows[P any](load func(handlers, call) (P, error), view func(P) templ.Component) func(handlers, call) error {
	return func(h handlers, c call) error {
		p, err := load(h, c)
		if err != nil {
			return err
		}
		return c.render(view(p))
	}
}

// refuse shows a form's page again under the reason why it was not accepted, so that nothing typed is lost.
func (c call) refuse(err error, view templ.Component) error {
	refusal := c.explain(err)
	frame := c.frame()
	frame.Refusal = refusal.Message
	frame.Field, _ = refusal.Details["field"].(string)
	return c.draw(refusal.Code.Status, frame, view)
}

// redirect ends a form that was accepted. The next page shows the message, if there is one.
func (c call) redirect(path, message string) error {
	if message != "" {
		c.setFlash(flashCookie, message)
	}
	return c.Redirect(http.StatusSeeOther, path)
}

// warn is redirect for a form that did nothing, or that leaves something for the person to see to.
func (c call) warn(path, message string) error {
	c.setFlash(warningCookie, message)
	return c.Redirect(http.StatusSeeOther, path)
}

// typed is a field's text without stray space around it, and with the line ends that the API would send.
func (c call) typed(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(c.Request().PostFormValue(name), "\r\n", "\n"))
}

// pager links this list to its first page, and to the one at the next cursor.
func (c call) pager(next string) page.Pager {
	var pager page.Pager
	address := *c.Request().URL
	query := address.Query()
	if query.Has("cursor") {
		query.Del("cursor")
		address.RawQuery = query.Encode()
		pager.First = address.RequestURI()
	}
	if next != "" {
		query.Set("cursor", next)
		address.RawQuery = query.Encode()
		pager.Next = address.RequestURI()
	}
	return pager
}

func (c call) frame() page.Frame {
	frame := page.Frame{Actor: c.actor, Path: c.Request().URL.Path, Now: c.app.Now()}
	frame.Flash, frame.Warning = c.takeFlash(flashCookie), c.takeFlash(warningCookie)
	if frame.Path == "/search" {
		frame.Search = c.QueryParam("q")
	}
	return frame
}

func (c call) draw(status int, frame page.Frame, view templ.Component) error {
	var html bytes.Buffer
	frame.Once = rand.Text()
	if err := views.Render(c.ctx(), &html, frame, view); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

func (c call) explain(err error) *fault.Error {
	if tooLong, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.TooLarge.New("What was sent is over the limit of %s bytes.", page.Number(tooLong.Limit))
	}
	return c.app.Explain(err)
}

var failureTitles = map[int]string{
	http.StatusForbidden:           "That is not allowed",
	http.StatusNotFound:            "Nothing here",
	http.StatusInternalServerError: "Something went wrong",
	http.StatusServiceUnavailable:  "Samekey is not available just now",
}

func (c call) fail(err error) error {
	refusal := c.explain(err)
	switch {
	case c.Response().Committed:
		// Breaking the connection is the only way left to say that a download is not whole.
		panic(http.ErrAbortHandler)
	case refusal.Code == fault.Unauthenticated:
		return c.Redirect(http.StatusSeeOther, c.signInPath())
	}
	c.Response().Header().Del(echo.HeaderContentDisposition)
	c.Response().Header().Del(echo.HeaderContentType)
	title := cmp.Or(failureTitles[refusal.Code.Status], "That did not work")
	return c.draw(refusal.Code.Status, c.frame(), views.FailurePage(page.Failure{Title: title, Message: refusal.Message}))
}

// signInPath leads back, after signing in, to the page that was asked for or that the form was on.
func (c call) signInPath() string {
	query := url.Values{"next": {c.Request().URL.RequestURI()}}
	if c.Request().Method != http.MethodGet {
		query.Set("next", c.cameFrom("/"))
	}
	if query.Get("next") == "/" {
		query.Del("next")
	}
	if c.cookie(sessionCookie) != "" {
		query.Set("ended", "1")
	}
	return (&url.URL{Path: "/sign-in", RawQuery: query.Encode()}).String()
}

// cameFrom is the path of the page that led to this request.
func (c call) cameFrom(fallback string) string {
	referrer, err := url.Parse(c.Request().Referer())
	if err != nil || referrer.Path == "" {
		return fallback
	}
	return localPath(referrer.RequestURI(), fallback)
}
