package links

import (
	"os"
	"regexp"
	"testing"
)

func TestEverySortThatIsJudgedByHasABitOfItsOwn(t *testing.T) {
	source, err := os.ReadFile("sorts.go")
	declared := regexp.MustCompile(`Sort = "(.+)"`).FindAllStringSubmatch(string(source), -1)
	if err != nil || len(declared) != len(sorts)+1 {
		t.Fatalf("%d are declared, and %d listed besides the subject: %v", len(declared), len(sorts), err)
	}
	var taken Sorts
	for _, match := range declared {
		bit := Sort(match[1]).Bit()
		if bit == 0 || taken&bit != 0 {
			t.Errorf("%s has the bit %b", match[1], bit)
		}
		taken |= bit
	}
}
