package simulation

import (
	"net/http"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// The receivers, each named for its bug.
const (
	sound    = "sound"
	ignores  = "ignores-keys"
	races    = "checks-then-inserts"
	swallows = "replays-whatever-comes"
)

var receiverNames = []string{sound, ignores, races, swallows}

type answer struct {
	status                int
	code, result, request string
	replayed              bool
	// thenFails is set when the receiver commits this, and answers 500 instead. Its table has both.
	thenFails bool
	// about is the operation whose true outcome it tells, if any.
	about *Operation
}

func (a answer) conflict() bool { return a.code == "idempotency_conflict" }

func (a answer) on(r reconcile.Record) reconcile.Record {
	r.Status, r.ErrorCode, r.ResultID, r.RequestID = a.status, a.code, a.result, a.request
	if a.replayed {
		r.Replayed = new(true)
	}
	return r
}

type heldKey struct {
	answer

	body reconcile.Body
	at   time.Time
}

func (w *World) receive(op *Operation, r reconcile.Record, declines bool) answer {
	given := w.answer(op, r, declines)
	given.request, op.Refused = w.newID("req-"), op.Refused || given.conflict()
	r.Side, r.Caller, r.Time = reconcile.SideReceiver, "", r.Time.Add(20*time.Millisecond)
	w.report(op, given.on(r))
	if given.thenFails {
		logged := &w.Records[len(w.Records)-1]
		logged.Outcome, logged.Status = reconcile.Profile{}.Outcome(logged), http.StatusInternalServerError
		return answer{status: http.StatusInternalServerError, request: given.request}
	}
	return given
}

func (w *World) answer(op *Operation, r reconcile.Record, declines bool) answer {
	name := [2]string{r.Receiver, r.Key}
	held := w.keys[name]
	if held != nil {
		age := r.Time.Sub(held.at)
		switch {
		case r.Key == "", r.Receiver == ignores, age > retention, age < workTime && r.Receiver == races:
		case age < workTime:
			return answer{status: http.StatusConflict, code: "idempotency_in_progress"}
		case held.body != r.Material && r.Receiver != swallows:
			return answer{status: http.StatusConflict, code: "idempotency_conflict"}
		default:
			replay := held.answer
			replay.replayed = true
			return replay
		}
	}
	// Half of the server's errors come before the commit, and half after it.
	if w.chance(serverError / 2) {
		return answer{status: http.StatusInternalServerError}
	}
	given := answer{status: http.StatusPaymentRequired, code: "declined", about: op}
	if op.Declined = declines; !declines {
		given = answer{status: http.StatusCreated, result: w.newID("result-"), about: op}
		op.Effects++
	}
	w.keys[name] = &heldKey{given, r.Material, r.Time}
	given.thenFails = w.chance(serverError / 2)
	return given
}

// Honours reports whether the operation's receiver would, at the end, know a key again.
func (w *World) Honours(op *Operation, key string) bool {
	held := w.keys[[2]string{op.Receiver, key}]
	return key != "" && op.Receiver != ignores && held != nil && w.End.Sub(held.at) <= retention
}
