// Package api serves the JSON API under /api/v1. Handlers only translate: the rules are in package app.
package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/fault"
)

// Prefix is the path under which the API is served.
const Prefix = "/api/v1"

type handlers struct{ app *app.App }

// A call is one authenticated request.
type call struct {
	echo.Context
	actor auth.Actor
}

func (c call) ctx() context.Context { return c.Request().Context() }

type route struct {
	method, path string
	handle       func(handlers, call) error
}

var routes []route

// BearerToken is the credential in a request's Authorization header, if any.
func BearerToken(request *http.Request) string {
	scheme, token, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Refusal explains any error of a handler, the router's own among them.
func Refusal(application *app.App, err error) *fault.Error {
	routing, ok := errors.AsType[*echo.HTTPError](err)
	if !ok {
		return application.Explain(err)
	}
	text := http.StatusText(routing.Code)
	return fault.Code{Name: strings.ToLower(strings.ReplaceAll(text, " ", "_")), Status: routing.Code}.New("%s.", text)
}
