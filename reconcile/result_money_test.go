package reconcile

import (
	"strings"
	"testing"
)

func TestWhatIsADecimal(t *testing.T) {
	longest := strings.Repeat("9", 30)
	for text, want := range map[string]bool{
		"0": true, "120": true, "-0.50": true, "007": true, longest + "." + longest: true,
		"": false, "-": false, "--1": false, "+1": false, "1.": false, ".5": false, "1.2.3": false, "1,5": false,
		"1e3": false, "1 0": false, "1\n0": false, "١": false, longest + "9": false, "1." + longest + "9": false,
	} {
		if IsDecimal(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestMinorUnitsBecomeMajorOnesAsTheReceiverCountsThem(t *testing.T) {
	p := Profile{Decimals: map[string]int{"ISK": 2}}
	for _, test := range []struct {
		units, code string
		want        Money
	}{
		{"12000", "usd", Money{"120.00", "USD"}},
		{"-5", "EUR", Money{"-0.05", "EUR"}},
		{"4800", "jpy", Money{"4800", "JPY"}},
		{"1250", "kwd", Money{"1.250", "KWD"}},
		{"500", "isk", Money{"5", "ISK"}},
		{"12.5", "usd", Money{"0.125", "USD"}},
		{"", "usd", Money{}},
		{"1e3", "usd", Money{}},
		{"100", "none", Money{}},
	} {
		if got := p.InMajorUnits(test.units, test.code); got != test.want {
			t.Errorf("%s %s: got %#v, want %#v", test.units, test.code, got, test.want)
		}
	}
}
