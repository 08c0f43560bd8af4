package reconcile

import "strings"

// The tables of states are in the files builtin_states_*.go. They place a state by these rules:
//
//   - It is settled once money has moved and no further state is due. An object that carries no
//     money is settled for as long as it exists, whether or not it is switched on.
//   - It is undone if it is a failure for good, or if it can follow a settled state and end its effect.
//   - Any other failure is idle, since the result can still recover.
//   - A word that means "nobody knows" has no place, so that it holds back advice.
//
// A failure that the answer to the request itself can name goes in the profile's own Undone, from
// which the kit learns that a 2xx was a refusal.

// staged takes each stage's states as words with spaces between them.
type staged struct{ settled, underway, idle, undone string }

func (s staged) states() States {
	return States{
		Settled: stateWords(s.settled), Underway: stateWords(s.underway),
		Idle: stateWords(s.idle), Undone: stateWords(s.undone),
	}
}

func stateWords(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Fields(text)
}

// routesUnder is a collection's route that makes an object, and then those that act on one.
func routesUnder(path string) []string { return []string{"POST " + path, path + "/**"} }
