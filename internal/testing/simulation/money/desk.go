package money

import "time"

// A Desk is Samekey as reporters, operators and a caller meet it. It has one order's affairs at a time.
type Desk interface {
	// Begin empties it.
	Begin()
	// Report moves its clock, and gives it any items. One that it has had before is the same pointer.
	Report(now time.Time, items []*Item)
	// Queue lists the open cases.
	Queue() []Case
	// Decide is refused if the action has a risk that is not acknowledged.
	Decide(c Case, action, keep string, acknowledge []string) (decided bool)
	// Fetch takes the caller's instructions.
	Fetch() [][]byte
	Totals() Totals
}

// A Case is what an operator sees of one.
type Case struct {
	ID, Advised string
	// Live has the ids of the results that stand, and Unknown the keys of the sends whose fate is not known.
	Live, Unknown []string
}

// An instruction is what the caller reads of one.
type instruction struct {
	Type string `json:"type"`
	Data struct {
		DecisionID string   `json:"decision_id"`
		Key        string   `json:"key"`
		Keep       string   `json:"keep"`
		Reverse    []string `json:"reverse"`
		Refund     []struct {
			ResultID string `json:"result_id"`
			Amount   string `json:"amount"`
			Currency string `json:"currency"`
		} `json:"refund"`
		CallsOff []string `json:"calls_off"`
	} `json:"data"`

	// fetched is the step at which it left the desk, which could then do no more to stop it.
	fetched int
}
