package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/samekey/samekey/reconcile"
)

const burstSize = 8

type check struct {
	name     string
	requests int
	run      func(*prober, context.Context) reconcile.Measure
}

func (t Target) checks() []check {
	checks := []check{
		{"Control", 2, (*prober).control},
		{"Repeat", 2, (*prober).repeat},
		{"Lost response", 3, (*prober).lostResponse},
		{"Burst", burstSize + 1, (*prober).burst},
		{"Reordered members", 2, (*prober).reordered},
		{"Changed payload", 2, (*prober).changed},
	}
	if t.Wait > 0 {
		checks = append(checks, check{"Retention", 2, (*prober).retention})
	}
	return checks
}

func found(grade reconcile.Grade, format string, args ...any) reconcile.Measure {
	return reconcile.Measure{Grade: grade, Finding: fmt.Sprintf(format, args...)}
}

func (a attempt) String() string {
	if a.failure != nil {
		return "no answer (" + a.failure.Error() + ")"
	}
	return strings.Join(strings.Fields(fmt.Sprint(a.Status, " ", a.ErrorCode, " ", a.ResultID)), " ")
}

func (a attempt) created() bool { return a.outcome.Success() && a.ResultID != "" }

func (p *prober) control(ctx context.Context) reconcile.Measure {
	first := p.settle(ctx, newKey(), p.Body)
	switch {
	case !first.outcome.Success():
		return found(reconcile.GradeFail, "The request itself was not accepted: %s. Check --data, --header and --method.", first)
	case first.ResultID == "":
		return found(reconcile.GradeFail, "The answer has no id at %s, so results cannot be told apart. Say where it is with --result-from.", p.ResultFrom)
	}
	second := p.settle(ctx, newKey(), p.Body)
	if !second.created() || second.ResultID == first.ResultID {
		return found(reconcile.GradeFail, "Two fresh keys got %s and %s, so results cannot be told apart.", first, second)
	}
	return found(reconcile.GradePass, "Two fresh keys gave two results.")
}

// again sends the request under a new key, then calls between, then sends body under the same key.
func (p *prober) again(ctx context.Context, body string, between func(), judge func(first, second attempt) reconcile.Measure) reconcile.Measure {
	key := newKey()
	first := p.settle(ctx, key, p.Body)
	if !first.created() {
		return found(reconcile.GradeFail, "A request under a fresh key got %s.", first)
	}
	between()
	return judge(first, p.settle(ctx, key, body))
}

func atOnce() {}

func replayed(what string) func(first, second attempt) reconcile.Measure {
	return func(first, second attempt) reconcile.Measure {
		switch {
		case !second.created():
			return found(reconcile.GradeFail, "%s got %s, and not the first result.", what, second)
		case second.ResultID != first.ResultID:
			return found(reconcile.GradeFail, "%s was executed again: %s, then %s.", what, first, second)
		case second.Status != first.Status:
			return found(reconcile.GradeFail, "%s got the same result with another status: %s, then %s.", what, first, second)
		}
		return found(reconcile.GradePass, "%s got the same result and status.", what)
	}
}

func (p *prober) repeat(ctx context.Context) reconcile.Measure {
	return p.again(ctx, p.Body, atOnce, replayed("The repeat"))
}

func (p *prober) lostResponse(ctx context.Context) reconcile.Measure {
	key := newKey()
	p.send(ctx, key, p.Body, manner{hangUp: true})
	first := p.settle(ctx, key, p.Body)
	if !first.created() {
		return found(reconcile.GradeFail, "After a dropped connection, the retry got %s.", first)
	}
	return replayed("After a dropped connection, the second retry")(first, p.settle(ctx, key, p.Body))
}

func (p *prober) burst(ctx context.Context) reconcile.Measure {
	key, attempts := newKey(), make([]attempt, burstSize)
	var connected, answered sync.WaitGroup
	connected.Add(burstSize)
	for i := range attempts {
		answered.Go(func() { attempts[i] = p.send(ctx, key, p.Body, manner{together: &connected}) })
	}
	answered.Wait()

	results := map[string]bool{}
	for i, a := range slices.Concat(attempts, []attempt{p.settle(ctx, key, p.Body)}) {
		if a.created() {
			results[a.ResultID] = true
		} else if a.outcome != reconcile.OutcomeInFlight || i == burstSize {
			return found(reconcile.GradeFail, "One of %d at once got %s, which is neither the result nor a passing “in progress”.", burstSize, a)
		}
	}
	if len(results) > 1 {
		return found(reconcile.GradeFail, "%d at once were executed as %d results.", burstSize, len(results))
	}
	return found(reconcile.GradePass, "%d at once gave one result.", burstSize)
}

func (p *prober) reordered(ctx context.Context) reconcile.Measure {
	body := reorder(p.Body, p.Header.Get("Content-Type"))
	if body == "" {
		return found(reconcile.GradeUnmeasured, "The body does not have two members to reorder.")
	}
	return p.again(ctx, body, atOnce, replayed("The same content in another order"))
}

func (p *prober) changed(ctx context.Context) reconcile.Measure {
	if p.Changed == "" {
		return found(reconcile.GradeUnmeasured, "No value in the body is safe to change. Give a second request with --changed.")
	}
	return p.again(ctx, p.Changed, atOnce, func(first, second attempt) reconcile.Measure {
		switch {
		case second.outcome == reconcile.OutcomeConflict:
			return found(reconcile.GradePass, "Other content under a used key was refused: %s.", second)
		case second.created() && second.ResultID != first.ResultID:
			return found(reconcile.GradeFail, "Other content under a used key was executed: %s, then %s.", first, second)
		case second.outcome.Success():
			return found(reconcile.GradeFail, "Other content under a used key was swallowed: it got the first answer, %s.", second)
		case second.outcome == reconcile.OutcomeRejected:
			return found(reconcile.GradeWarn, "It was refused with %s, which the profile does not read as a conflict. If the content was at fault, give --changed.", second)
		}
		return found(reconcile.GradeFail, "Other content under a used key got %s, and no refusal.", second)
	})
}

func (p *prober) retention(ctx context.Context) reconcile.Measure {
	return p.again(ctx, p.Body, func() { sleep(ctx, p.Wait) }, replayed("After "+p.Wait.String()+", the repeat"))
}
