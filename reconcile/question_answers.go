package reconcile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile/material"
)

var (
	speaksOfRepeat  = regexp.MustCompile(`(?i)duplicat|dedup|idempoten|already[ _]?(been[ _])?(exists?|used|in[ _]?(use|progress)|processed|submitted|sent|paid|captured)|key[ _]?(reuse|conflict|mismatch|in[ _]?use)`)
	speaksOfAbsence = regexp.MustCompile(`(?i)missing|required|too[ _]?long`)
)

// message is the text with which an answer explains its error.
func message(body material.Document) string {
	usual := body.First("/message", "/error/message", "/errors/0/message", "/errors/0/detail", "/detail", "/title", "/error", "/**/Message")
	if usual != "" {
		return usual
	}
	return body.FirstAt(func(pointer string) bool { return namesMessage.MatchString(nameOfField(pointer)) })
}

// refuses is true of an answer that a rule could yet be written for: a rejection, or a 2xx that says it failed.
func (ns *namespace) refuses(r *Record) bool {
	switch {
	case r.Outcome != "" || !r.isAttempt():
		return false
	case r.Status/100 != 2:
		return r.Status/100 == 4 && ns.outcome(r) == OutcomeRejected
	case !speaksOfRepeat.MatchString(string(r.Response)):
		return false
	}
	isState := func(pointer string) bool { return namesState.MatchString(nameOfField(pointer)) }
	return ns.undone(strings.ToLower(material.ReadDocument(string(r.Response)).FirstAt(isState)))
}

// An answerCensus counts the rejections that sound like a refused key, and that no rule reads.
type answerCensus map[unreadAnswer]*answerCount

type unreadAnswer struct {
	receiver, code, says string
	status               int
}

type answerCount struct {
	oneRoute
	bySide map[Side]int
}

func (c *answerCensus) add(ns *namespace, l *history, routeOf func(string) route) {
	keyUsed := false
	for _, r := range l.records {
		c.note(ns, r, keyUsed, routeOf)
		keyUsed = keyUsed || r.Key != "" && ns.outcome(r).Success()
	}
}

func (c *answerCensus) note(ns *namespace, r *Record, keyUsed bool, routeOf func(string) route) {
	if !ns.refuses(r) {
		return
	}
	body := material.ReadDocument(string(r.Response))
	answer, words := unreadAnswer{receiver: ns.receiver, status: r.Status, code: r.ErrorCode}, r.ErrorCode
	if !speaksOfRepeat.MatchString(words) {
		words = message(body)
		answer.says = strings.ToLower(speaksOfRepeat.FindString(words))
	}
	read := slices.ContainsFunc(ns.profile.Rejected, func(rule AnswerRule) bool { return rule.matches(r.Status, r.ErrorCode, body) })
	// Under a key that has succeeded, such a refusal is likely about the key, whatever its words.
	suspect := keyUsed && (r.Status == statusConflict || r.Status == statusUnprocessable ||
		r.Status == statusBadRequest && r.ErrorCode != "")
	if read || !suspect && (!speaksOfRepeat.MatchString(words) || speaksOfAbsence.MatchString(words)) {
		return
	}
	counted := entryOf(c, answer)
	counted.note(routeOf(r.Operation))
	addTo(&counted.bySide, r.side(), 1)
}

func (c answerCensus) questions() (questions []Question) {
	for answer, counted := range c {
		n := max(counted.bySide[SideCaller], counted.bySide[SideReceiver])
		given := fmt.Sprint(answer.status, " ", cmp.Or(shorten(answer.code), "with no code"))
		if answer.says != "" {
			given += ", saying " + quote(answer.says) + ","
		}
		questions = append(questions, Question{
			About: TopicAnswer, Receiver: answer.receiver, Operation: counted.name,
			Status: answer.status, Code: answer.code, Says: answer.says, Count: n, weight: n,
			Text: fmt.Sprintf("The answer %s came %s from %s. Does it mean that the request was made before, that it is still running, or is it an ordinary refusal?",
				given, times(n), route{answer.receiver, counted.name}),
		})
	}
	return questions
}

// A stateCensus counts the results that are in a state which their profile does not list.
type stateCensus map[unlistedState]*stateCount

type unlistedState struct{ receiver, state string }

type stateCount struct {
	oneRoute
	results int
}

func (c *stateCensus) add(ns *namespace, s *send, routeOf func(string) route) {
	if !s.unrecognised() || s.seenBefore {
		return
	}
	counted := entryOf(c, unlistedState{ns.receiver, strings.ToLower(s.state)})
	counted.note(routeOf(ns.operationOf(s)))
	counted.results++
}

func (c stateCensus) questions() (questions []Question) {
	for unlisted, counted := range c {
		questions = append(questions, Question{
			About: TopicState, Receiver: unlisted.receiver, Operation: counted.name,
			State: unlisted.state, Count: counted.results, weight: counted.results,
			Text: fmt.Sprintf("Samekey does not know the state %s, which it has seen on %s of %s. "+
				"Has such a result taken effect, is it under way, does it wait for someone, or has it come to nothing?",
				quote(unlisted.state), count(counted.results, "result"), route{unlisted.receiver, counted.name}),
		})
	}
	return questions
}
