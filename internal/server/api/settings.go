package api

import (
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/setup"
)

func (h handlers) listRejections(c call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	list, next, err := h.app.Intake.Rejections(c.ctx(), c.actor, c.QueryParam("source"), c.QueryParam("cursor"), limit)
	shown := make([]map[string]any, len(list))
	for i, r := range list {
		shown[i] = map[string]any{"source": r.Source, "received_at": r.ReceivedAt.UTC(), "index": r.Index, "field": r.Field, "message": r.Message}
		if record := jsontext.Value(r.Record); record.IsValid() {
			shown[i]["record"] = record
		}
	}
	return c.replyPage("rejections", shown, next, err)
}

func (h handlers) listSetAside(c call) error {
	list, err := h.app.Insight.SetAside(c.ctx(), c.actor)
	return c.replyPage("set_aside", list, "", err)
}

func (h handlers) listSubmissions(c call) error {
	list, err := h.app.Intake.Submissions(c.ctx(), c.actor)
	return replyShortList(c, "submissions", list, err, func(s setup.Submission) (string, any) { return strconv.FormatInt(s.ID, 10), s })
}

func (h handlers) void(c call) error {
	var body reasoned
	if err := c.read(&body); err != nil {
		return err
	}
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64) // no submission has the id 0
	return c.done(h.app.Intake.Void(c.ctx(), c.actor, id, body.Reason))
}

func (h handlers) listAlertTargets(c call) error {
	list, err := h.app.Alerts.AlertTargets(c.ctx(), c.actor)
	return replyShortList(c, "alerts", list, err, func(t setup.AlertTarget) (string, any) { return t.Name, t })
}

func (h handlers) setAlertTarget(c call) error {
	var body struct {
		URL    string                 `json:"url"`
		Format string                 `json:"format"`
		Cases  *analysis.Subscription `json:"cases"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	secret, err := h.app.Alerts.SetAlertTarget(c.ctx(), c.actor, c.name(), body.Format, body.URL, body.Cases)
	return c.answer(http.StatusOK, signingSecret{secret}, err)
}

func (h handlers) testAlertTarget(c call) error {
	return c.tested(h.app.Alerts.TestAlertTarget(c.ctx(), c.actor, c.name()))
}

// tested says how a test message went.
func (c call) tested(failure string, err error) error {
	return c.answer(http.StatusOK, struct {
		Delivered bool   `json:"delivered"`
		Error     string `json:"error,omitzero"`
	}{failure == "", failure}, err)
}

func (h handlers) removeAlertTarget(c call) error {
	return c.done(h.app.Alerts.RemoveAlertTarget(c.ctx(), c.actor, c.name()))
}

func (h handlers) hold(c call) error {
	var body reasoned
	if err := c.read(&body); err != nil {
		return err
	}
	return c.done(h.app.Retention.Hold(c.ctx(), c.actor, c.Param("id"), body.Reason))
}

func (h handlers) release(c call) error {
	return c.done(h.app.Retention.Release(c.ctx(), c.actor, c.Param("id")))
}

func (h handlers) erase(c call) error {
	var body struct {
		Subject   string `json:"subject"`
		Confirmed bool   `json:"confirmed"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	receipt, err := h.app.Eraser.Erase(c.ctx(), c.actor, body.Subject, body.Confirmed)
	return c.answer(http.StatusOK, receipt, err)
}
