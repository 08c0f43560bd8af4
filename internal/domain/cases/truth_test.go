package cases_test

import (
	"slices"
	"testing"

	"github.com/samekey/samekey/internal/domain/account"
	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/internal/testing/simulation/money"
	"github.com/samekey/samekey/reconcile"
)

// A hearing reads what is said, and counts the sorts of claim that it met.
type hearing struct {
	*testing.T

	met map[string]int
}

func (h hearing) read(text string) claims {
	c, err := claimsOf(text)
	if err != nil {
		h.Errorf("%v in %q", err, text)
	}
	for sort, made := range map[string]bool{
		"once": c.exact && c.went == 1, "twice": c.went == 2, "more often": c.went > 2, "nothing": c.nothing,
		"no repeat": c.noRepeat, "mistake": c.mistake, "undone": c.undone > 0, "under way": c.underway > 0,
		"refunded": c.refunded > 0, "pending": c.pending > 0, "disputed": c.disputed > 0, "owed": c.owed > 0,
		"promised": c.promised > 0,
	} {
		if made {
			h.met[sort]++
		}
	}
	return c
}

func (h hearing) wantMet(sorts ...string) {
	h.Logf("claims: %v", h.met)
	for _, sort := range sorts {
		if h.met[sort] == 0 {
			h.Errorf("no sentence said %q, so the test shows nothing of it", sort)
		}
	}
}

func saidOf(c *cases.Case) []string {
	a := account.Of(c)
	return []string{a.Headline(c.Subject), a.Answer(), a.Reply().String()}
}

func answerTo(text string, stored []cases.Case, reading *reconcile.Reading) string {
	findings := analysis.Findings{Sends: reading.Sends(), Raised: reading.Cases, Cases: stored}
	found := findings.PickCustomer(analysis.NewPerson(analysis.NewQuery(text)))
	return found.Answer()
}

func size(quick, long int) int {
	if *cases.LongFlag {
		return long
	}
	return quick
}

func TestNoSentenceContradictsTheBooks(t *testing.T) {
	h := hearing{t, map[string]int{}}
	desk, held := cases.DeskOfTheMoneyDrill(t)
	drill, faulted := money.NewDrill(*cases.SeedFlag, desk), -1
	drill.Informed = func(truth money.Truth) {
		fail := func(text string) {
			if faulted != truth.Number {
				t.Errorf("with -seed %d, order %d: %q, but %+v", *cases.SeedFlag, truth.Number, text, truth)
			}
			faulted = truth.Number
		}
		stored, reading := held()
		if text := answerTo(truth.Customer, stored, reading); h.read(text).noRepeat && truth.Repeated {
			fail(text)
		}
		texts := []string{answerTo(truth.Order, stored, reading)}
		for i := range stored {
			texts = append(texts, saidOf(&stored[i])...)
		}
		for i, text := range texts {
			c, headline := h.read(text), i%3 == 1
			fits := func(books money.Books) bool { return fitsBooks(c, books, truth, headline) }
			if truth.Told && text != "" && !c.test && !slices.ContainsFunc(truth.Parts, fits) && !fitsReturns(c, truth) {
				fail(text)
			}
		}
	}
	for order := range size(200, 20_000) {
		drill.Run(order)
	}
	h.wantMet("once", "twice", "more often", "no repeat", "mistake", "under way", "refunded", "pending", "disputed", "owed")
}

// fitsReturns is for what is said of a request that gives money back.
func fitsReturns(c claims, truth money.Truth) bool {
	thing := map[bool]string{false: "refund", true: "reversal"}[truth.PaysOut]
	made := slices.DeleteFunc(slices.Clone(truth.Returns), func(amount int64) bool {
		return len(c.prices) > 0 && amount != c.prices[0]
	})
	return slices.Equal(c.things, []string{thing}) && c.went+c.underway <= len(made)
}

// fitsBooks holds what is left unsaid against the books too, but for a headline, which tells only what was taken.
func fitsBooks(c claims, b money.Books, truth money.Truth, headline bool) bool {
	thing := map[bool]string{false: "payment", true: "payout"}[truth.PaysOut]
	went, back := c.went+c.elsewhere, c.refunded+c.pending+c.disputed+c.chargedBack+c.back
	complete := !c.open && !headline
	return !slices.Contains([]bool{
		!slices.ContainsFunc(c.things, func(said string) bool { return said != thing }),
		!slices.ContainsFunc(c.prices, func(said int64) bool { return said != b.Price }),
		went <= b.Taken && (went == b.Taken || c.open || headline && !c.exact),
		c.underway <= b.Underway,
		!c.nothing || b.Taken == 0,
		!c.noRepeat || b.Taken < 2,
		!c.mistake || b.Bills == 1 && b.Taken > 1,
		back <= b.Back() && (back == b.Back() || !complete),
		!truth.Itemised || c.refunded <= b.Refunded && c.pending <= b.Pending &&
			c.disputed <= b.Disputed && c.chargedBack <= b.ChargedBack,
		c.owed == 0 || c.owed == b.Over(),
		c.promised == 0 || c.promised <= b.Over(),
		!c.refundFailed || b.FailedRefunds > 0,
	}, false)
}

func TestNoSentenceContradictsTheWorld(t *testing.T) {
	h := hearing{t, map[string]int{}}
	desk, held := cases.DeskOfTheDrill(t)
	drill := simulation.NewDrill(*cases.SeedFlag, desk)
	for drill.Operations < size(600, 50_000) {
		drill.NextCustomer()
		world, sight := drill.Disclose()
		h.holdAgainst(world, sight, held)
	}
	h.wantMet("once", "twice", "nothing", "no repeat", "mistake", "undone")
}

func TestNoSentenceContradictsAWorldInWhichNobodyDecides(t *testing.T) {
	h := hearing{t, map[string]int{}}
	desk, held := cases.DeskOfTheDrill(t)
	world := simulation.New(*cases.SeedFlag, size(1500, 5000), desk.Begin(""))
	desk.Report(world.Records)
	h.holdAgainst(world, simulation.Sight{BothSides: true, Events: true, Results: true}, held)
	h.wantMet("once", "twice", "nothing", "no repeat", "mistake")
}

// holdAgainst wants of a sentence as much as the records can show.
func (h hearing) holdAgainst(world *simulation.World, sight simulation.Sight, held cases.Held) {
	stored, reading := held()
	effects, repeated := map[string]int{}, map[string]bool{}
	for _, op := range world.Operations {
		effects[op.Customer()] += op.Effects
		repeated[op.Customer()] = repeated[op.Customer()] || op.Standing() > 1
	}
	for i := range stored {
		op := world.OperationOf(stored[i].Incoming)
		for n, text := range saidOf(&stored[i]) {
			c := h.read(text)
			if op != nil && text != "" && !fitsOperation(c, op, effects[op.Customer()], sight, n == 0) {
				h.Errorf("with -seed %d, %s (%s, %s; %+v): %q, but %+v",
					*cases.SeedFlag, op.Customer(), stored[i].Kind, stored[i].Cause, sight, text, *op)
			}
		}
	}
	findings := analysis.Findings{Sends: reading.Sends(), Raised: reading.Cases, Cases: stored}
	for customer, total := range effects {
		found := findings.PickCustomer(analysis.NewPerson(analysis.NewQuery(customer)))
		c := h.read(found.Answer())
		hidden := repeated[customer] || c.went != total && !c.open
		if c.went > total || c.noRepeat && sight.Whole() && hidden {
			h.Errorf("with -seed %d, %s has %d effects: %q", *cases.SeedFlag, customer, total, found.Answer())
		}
	}
}

func fitsOperation(c claims, op *simulation.Operation, ofCustomer int, sight simulation.Sight, headline bool) bool {
	if !sight.Whole() {
		return c.went <= ofCustomer && (!sight.Events || !c.nothing || c.earlier || op.Standing() == 0)
	}
	return !slices.Contains([]bool{
		c.went <= op.Effects,
		c.undone <= op.Effects-op.Standing(),
		// A result that was undone before the request was sent again is no part of its case.
		headline || c.open || c.earlier || c.went-c.undone == op.Standing(),
		!c.exact || c.open || c.went >= op.Standing(),
		!c.nothing || c.earlier || op.Effects == 0,
		!c.mistake || op.Effects > 1,
	}, false)
}
