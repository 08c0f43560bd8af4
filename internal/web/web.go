// Package web serves the pages. Handlers only translate: the rules are in package app.
package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/static"
)

type handlers struct{ app *app.App }

// A route is a page or a form's target. Each file adds its own with get and post.
type route struct {
	method, path string
	handle       func(handlers, call) error
	// public routes are served without a session too, and then with the zero actor.
	public bool
	// uploadBytes, when set, replaces maxFormBytes and leaves the body for the handler to read.
	uploadBytes int64
}

var routes []*route

func get(path string, handle func(handlers, call) error) *route {
	return add(&route{method: http.MethodGet, path: path, handle: handle})
}

func post(path string, handle func(handlers, call) error) *route {
	return add(&route{method: http.MethodPost, path: path, handle: handle})
}

func add(r *route) *route {
	routes = append(routes, r)
	return r
}

// Mount adds the pages and their assets, and a page for every path that nothing else serves.
func Mount(e *echo.Echo, application *app.App) {
	h := handlers{application}
	for _, r := range routes {
		e.Add(r.method, r.path, h.serve(r))
	}
	e.GET(static.Prefix+":name", serveAsset)
	e.RouteNotFound("/*", h.serve(&route{handle: handlers.noSuchPage, public: true}))
}

func (h handlers) serve(r *route) echo.HandlerFunc {
	return func(context echo.Context) error {
		setPageHeaders(context.Response().Header())
		c := call{Context: context, app: h.app}
		err := h.admit(&c, r)
		if err == nil {
			err = r.handle(h, c)
		}
		if err != nil {
			return c.fail(err)
		}
		return nil
	}
}

// admit finds who is asking, and reads their form.
func (h handlers) admit(c *call, r *route) error {
	actor, err := h.actor(c.Context)
	if err != nil && (!r.public || !fault.Unauthenticated.Is(err)) {
		return err
	}
	c.actor = actor
	if err := h.checkOrigin(c.Request()); err != nil {
		return err
	}
	return readForm(c.Context, r)
}

func (h handlers) noSuchPage(call) error {
	return fault.NotFound.New("There is no page at this address.")
}

func serveAsset(c echo.Context) error {
	asset, ok := static.Find(c.Param("name"))
	if !ok {
		return echo.ErrNotFound
	}
	// During an upgrade another process may be asked for a version that it does not have.
	caching := "no-cache"
	if c.QueryParam("v") == asset.Version {
		caching = "public, max-age=31536000, immutable"
	}
	c.Response().Header().Set(echo.HeaderCacheControl, caching)
	c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
	return c.Blob(http.StatusOK, asset.ContentType, asset.Content)
}

// localPath is target if that is a path on this site, and otherwise the fallback.
func localPath(target, fallback string) string {
	// Browsers take a backslash for a slash, and so "/\host" for another site.
	if _, err := url.Parse(target); err != nil || !strings.HasPrefix(target, "/") ||
		strings.HasPrefix(target, "//") || strings.Contains(target, `\`) {
		return fallback
	}
	return target
}
