package reconcile

import (
	"fmt"
	"strings"
)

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
	if *c == nil {
		*c = stateCensus{}
	}
	unlisted := unlistedState{ns.receiver, strings.ToLower(s.state)}
	if (*c)[unlisted] == nil {
		(*c)[unlisted] = new(stateCount)
	}
	(*c)[unlisted].note(routeOf(ns.operationOf(s)))
	(*c)[unlisted].results++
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
