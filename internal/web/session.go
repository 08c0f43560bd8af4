package web

import (
	"github.com/labstack/echo/v4"

	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/fault"
)

const sessionCookie = "samekey_session"

func (h handlers) actor(c echo.Context) (auth.Actor, error) {
	cookie, err := c.Cookie(sessionCookie)
	if err != nil {
		return auth.Actor{}, fault.Unauthenticated.New("Sign in first.")
	}
	return h.app.ActorForSession(c.Request().Context(), cookie.Value)
}
