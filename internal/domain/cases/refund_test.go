package cases

import (
	"strings"
	"testing"
)

func TestAWithdrawnInstructionIsNotSaidToBeUnsentOnceItMayHaveArrived(t *testing.T) {
	for want, instruction := range map[string]Instruction{
		"before orders got it":       {Tries: []Try{{TurnedAway: true}}},
		"orders may have it already": {Tries: []Try{{}}},
	} {
		instruction.Caller, instruction.Status = "orders", Withdrawn
		if got := (&Decision{Instruction: &instruction}).whyWithdrawn(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
