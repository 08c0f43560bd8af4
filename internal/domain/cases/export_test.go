package cases

import (
	"slices"
	"testing"

	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/internal/testing/simulation/money"
	"github.com/samekey/samekey/reconcile"
)

// The tests of what is said about cases are outside this package, since those who say it import it.

var SeedFlag, LongFlag = seed, long

// Held gives a desk's cases as they are shown, and the engine's reading of its records.
type Held func() ([]Case, *reconcile.Reading)

func (d *desk) held() ([]Case, *reconcile.Reading) {
	shown := slices.Clone(d.cases)
	for i := range shown {
		WeighOtherOrders(&shown[i], d.under(&d.cases[i], RequestTopics))
	}
	return shown, reconcile.Read(d.records, d.config, d.now)
}

func DeskOfTheDrill(t *testing.T) (simulation.Desk, Held) {
	d := newDrillDesk(t)
	return d, d.held
}

func DeskOfTheMoneyDrill(t *testing.T) (money.Desk, Held) {
	d := newMoneyDesk(t)
	return d, d.held
}
