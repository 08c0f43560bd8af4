package api

import (
	"net/http"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/server/app/insight"
)

func (h handlers) status(c call) error {
	status, err := h.app.Insight.Status(c.ctx(), c.actor)
	return c.answer(http.StatusOK, status, err)
}

func (h handlers) overview(c call) error {
	overview, err := h.app.Insight.Overview(c.ctx(), c.actor)
	return c.answer(http.StatusOK, overview, err)
}

func (h handlers) scorecard(c call) error {
	card, err := h.app.Insight.Scorecard(c.ctx(), c.actor)
	return c.answer(http.StatusOK, card, err)
}

func (h handlers) search(c call) error {
	sense := analysis.Sense(c.QueryParam("as"))
	found, err := h.app.Insight.Search(c.ctx(), c.actor, c.QueryParam("q"), sense, c.QueryParam("cursor"))
	var also []map[string]any
	for _, other := range found.Also {
		also = append(also, map[string]any{"as": other.Sense, "answer": other.Answer(), "cases": other.Cases})
	}
	answer := map[string]any{
		"answer": found.Answer(), "sends": found.Sends(), "cases": found.Cases, "others": found.Others,
		"partial": found.Next != "" || len(found.Doubts) > 0, "doubts": found.Doubts,
		"as": found.Sense, "aliases": found.Aliases, "also": also,
	}
	if found.Next != "" {
		answer["next"] = found.Next
	}
	return c.answer(http.StatusOK, answer, err)
}

func (h handlers) money(c call) error {
	period, err := c.period()
	if err != nil {
		return err
	}
	totals, err := h.app.Insight.Money(c.ctx(), c.actor, period, c.QueryParam("problem"))
	return c.replyPage("totals", totals, "", err)
}

func (h handlers) listProblems(c call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	list, next, err := h.app.Insight.Problems(c.ctx(), c.actor, analysis.Status(c.QueryParam("status")), c.QueryParam("cursor"), limit)
	return c.replyPage("problems", list, next, err)
}

func (h handlers) showProblem(c call) error {
	diagnosis, err := h.app.Insight.Problem(c.ctx(), c.actor, c.Param("id"))
	return c.answer(http.StatusOK, diagnosis, err)
}

func (h handlers) markRepaired(c call) error {
	var body struct {
		Repaired *bool `json:"repaired"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	if body.Repaired != nil {
		if err := h.app.Insight.MarkRepaired(c.ctx(), c.actor, c.Param("id"), *body.Repaired); err != nil {
			return err
		}
	}
	return h.showProblem(c)
}

func (h handlers) listQuestions(c call) error {
	asked, err := h.app.Insight.Questions(c.ctx(), c.actor)
	return c.answer(http.StatusOK, asked, err)
}

func (h handlers) showQuestion(c call) error {
	choice, err := h.app.Insight.Question(c.ctx(), c.actor, c.Param("id"), c.QueryParam("once_per"))
	return c.answer(http.StatusOK, choice, err)
}

func (h handlers) answerQuestion(c call) error {
	var reply insight.Reply
	if err := c.read(&reply); err != nil {
		return err
	}
	return c.replyConfiguration(h.app.Insight.AnswerQuestion(c.ctx(), c.actor, c.Param("id"), reply))
}
