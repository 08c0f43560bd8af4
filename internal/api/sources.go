package api

import (
	"net/http"
	"net/url"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/store"
	"github.com/samekey/samekey/reconcile"
)

func init() {
	routes = append(routes,
		route{http.MethodGet, "/sources", handlers.listSources},
		route{http.MethodPost, "/sources", handlers.createSource},
		route{http.MethodPatch, "/sources/:name", handlers.changeSource},
		route{http.MethodPost, "/sources/:name/rotate", handlers.rotateSource},
		route{http.MethodGet, "/callers", handlers.listCallers},
		route{http.MethodPut, "/callers/:name", handlers.setCaller},
		route{http.MethodPost, "/callers/:name/rotate", handlers.rotateCaller},
	)
}

// name is the path's parameter. The router leaves it escaped exactly when the path has an unusual escape.
func (c call) name() string {
	if c.Request().URL.RawPath == "" {
		return c.Param("name")
	}
	name, _ := url.PathUnescape(c.Param("name")) // the server has already parsed this path
	return name
}

func (h handlers) listSources(c call) error {
	sources, err := h.app.Sources(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return replyShortList(c, "sources", sources, func(s store.Source) (string, any) { return s.Name, s })
}

func (h handlers) createSource(c call) error {
	var body struct {
		Name     string         `json:"name"`
		Side     reconcile.Side `json:"side"`
		Caller   string         `json:"caller"`
		Receiver string         `json:"receiver"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	made, err := h.app.CreateSource(c.ctx(), c.actor, body.Name, ingest.Binding{Side: body.Side, Caller: body.Caller, Receiver: body.Receiver})
	return c.answer(http.StatusCreated, made, err)
}

func (h handlers) changeSource(c call) error {
	var body struct {
		Disabled bool `json:"disabled"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	return c.done(h.app.DisableSource(c.ctx(), c.actor, c.name(), body.Disabled))
}

func (c call) overlap() (time.Duration, error) {
	var body struct {
		Seconds int32 `json:"overlap_seconds"`
	}
	err := c.read(&body)
	return time.Duration(body.Seconds) * time.Second, err
}

func (h handlers) rotateSource(c call) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	made, err := h.app.RotateSource(c.ctx(), c.actor, c.name(), overlap)
	return c.answer(http.StatusOK, made, err)
}

func (h handlers) listCallers(c call) error {
	callers, err := h.app.Callers(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return replyShortList(c, "callers", callers, func(caller store.Caller) (string, any) { return caller.Name, caller })
}

type signingSecret struct {
	Secret string `json:"signing_secret"`
}

func (h handlers) setCaller(c call) error {
	var body struct {
		WebhookURL string `json:"webhook_url"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	secret, err := h.app.SetCaller(c.ctx(), c.actor, c.name(), body.WebhookURL)
	return c.answer(http.StatusOK, signingSecret{secret}, err)
}

func (h handlers) rotateCaller(c call) error {
	overlap, err := c.overlap()
	if err != nil {
		return err
	}
	secret, err := h.app.RotateCaller(c.ctx(), c.actor, c.name(), overlap)
	return c.answer(http.StatusOK, signingSecret{secret}, err)
}
