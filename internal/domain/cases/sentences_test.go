package cases_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Claims are what some sentences say, as a reader would take them.
type claims struct {
	// things has the nouns that were used, and prices the sums that single things were said to be for.
	things []string
	prices []int64
	// went and underway count things. Exact is set if the reader is told that there are no more.
	went, underway int
	exact          bool
	atLeast        bool
	// nothing is set if the reader is told that none went through, and open if that more may have.
	nothing, open bool
	// elsewhere counts what went through under another name, and earlier is set if another version did.
	elsewhere int
	earlier   bool

	undone                                            int
	refunded, pending, disputed, chargedBack, back    int64
	owed, promised                                    int64
	mistake, refundFailed, noRepeat, otherCases, test bool
}

const (
	sum   = `[$€¥][\d,.]*\d`
	noun  = `(?:test )?(payment|refund|payout|reversal|message|request)s?`
	which = `(?: to you)?(?: on \w+ \d+ \(UTC\)| for \S+|, the first on \w+ \d+ \(UTC\),)?`
	who   = `(?:\S+|A customer)`
	often = `(once|twice|\d+ times)`
)

func minor(text string) int64 {
	n, _ := strconv.ParseInt(noDigit.ReplaceAllString(text, ""), 10, 64)
	return n
}

func number(text string) int {
	if n, spelt := map[string]int{"": 1, "once": 1, "twice": 2}[text]; spelt {
		return n
	}
	return int(minor(text))
}

var anySum, noDigit = regexp.MustCompile(sum), regexp.MustCompile(`\D`)

func (c *claims) name(thing, sums string) {
	if thing != "" {
		c.things = append(c.things, thing)
	}
	if !strings.HasSuffix(sums, " in all") {
		for _, price := range anySum.FindAllString(sums, -1) {
			c.prices = append(c.prices, minor(price))
		}
	}
}

// tally takes what is said of n things. Only what is said first can deny that any went through.
func (c *claims) tally(n int, predicate string, first bool) {
	switch {
	case predicate == "went through":
		c.went += n
	case strings.Contains(predicate, "under way"):
		c.underway += n
	case strings.HasPrefix(predicate, "may or may not"):
		c.open = true
	default:
		c.nothing = c.nothing || first
	}
}

const predicates = `(went through|(?:is|are) under way, with no money moved yet|may or may not have gone through|` +
	`ha(?:s|ve) not been completed|` +
	`(?:was|were) stopped before (?:it|they) took effect|did not go through)`

type reader struct {
	pattern *regexp.Regexp
	read    func(c *claims, m []string)
}

func reads(pattern string, read func(c *claims, m []string)) reader {
	return reader{regexp.MustCompile(`^(?:` + pattern + `)$`), read}
}

// readers know every sentence that can be said, so that a new one is not left unchecked.
var readers = []reader{
	reads(`(?:The|Your|Our) `+noun+`( of `+sum+`)?`+which+` `+predicates+`(?: `+often+`)?( by mistake)?`,
		func(c *claims, m []string) {
			c.name(m[1], m[2])
			c.tally(number(m[4]), m[3], true)
			c.exact, c.mistake = m[4] != "", m[5] != ""
		}),
	reads(`\d+ test .*|That was in test mode`, func(c *claims, _ []string) { c.test = true }),
	reads(`(\d+) (?:`+noun+`|more)( of .+?)?`+which+` `+predicates, func(c *claims, m []string) {
		c.name(m[2], m[3])
		c.tally(number(m[1]), m[4], m[2] != "")
		c.exact = c.exact || m[2] != ""
	}),
	reads(`(\d+) more went through under another name`, func(c *claims, m []string) {
		// What other people paid in all is for their own cases to tell.
		c.elsewhere, c.open = number(m[1]), true
	}),
	reads(`\d+ similar \w+ (?:was|were) made too|A refund was asked for, and .*`,
		func(c *claims, _ []string) { c.open = true }),
	reads(`An earlier .*, with other details, went through|A later try, .*, was not carried out`,
		func(c *claims, _ []string) { c.earlier = true }),
	reads(`It has since been undone`, func(c *claims, _ []string) { c.undone++ }),
	reads(`(\d+) of them ha(?:s|ve) since been undone`, func(c *claims, m []string) { c.undone += number(m[1]) }),
	reads(`(`+sum+`) has been refunded`, func(c *claims, m []string) { c.refunded += minor(m[1]) }),
	reads(`A refund of (`+sum+`) is on its way`, func(c *claims, m []string) { c.pending += minor(m[1]) }),
	reads(`(`+sum+`) is disputed with the bank`, func(c *claims, m []string) { c.disputed += minor(m[1]) }),
	reads(`(`+sum+`) has been charged back by the bank`, func(c *claims, m []string) { c.chargedBack += minor(m[1]) }),
	reads(`(`+sum+`) has gone back`, func(c *claims, m []string) { c.back += minor(m[1]) }),
	reads(`(?:If not, )?(`+sum+`) (?:is still owed|too much is still out)`,
		func(c *claims, m []string) { c.owed = minor(m[1]) }),
	reads(`We (?:have asked for|are refunding) (`+sum+`) (?:to be refunded )?to you`,
		func(c *claims, m []string) { c.promised = minor(m[1]) }),
	reads(`A refund failed`, func(c *claims, _ []string) { c.refundFailed = true }),
	reads(`These records show no repeat`, func(c *claims, _ []string) { c.noRepeat = true }),
	reads(`There (?:is 1 more case|are \d+ more cases)`, func(c *claims, _ []string) { c.otherCases = true }),
	reads(`There was a problem with .*`, func(c *claims, _ []string) { c.open = true }),

	// Headlines.
	reads(who+` (was|is being|may have been) (charged|paid|refunded)( `+sum+`)?(?: `+often+`)?`+
		`(, which may be meant|, as was someone under another name)?(, in test mode)?`, func(c *claims, m []string) {
		c.name(map[string]string{"charged": "payment", "paid": "payout", "refunded": "refund"}[m[2]], m[3])
		if c.test, c.open = m[6] != "", m[1] != "was"; !c.open {
			c.went, c.exact = number(m[4]), m[4] != "" && !c.atLeast
		}
	}),
	reads(who+` (?:got the same \w+|had a (\w+) go through)(?: `+often+`)?(?:, which may be meant)?`,
		func(c *claims, m []string) {
			c.name(m[1], "")
			c.went, c.exact = number(m[2]), m[2] != "" && !c.atLeast
		}),
	reads(who+` (?:may have got|had a (\w+) (?:of \S+ )?left unconfirmed).*`, func(c *claims, m []string) {
		c.name(m[1], "")
		c.open = true
	}),
	reads(who+` had a \w+ (?:refused|that did not go through), after an earlier version went through`,
		func(c *claims, _ []string) { c.went, c.earlier = 1, true }),
	reads(who+` had a `+noun+`( of `+sum+`)? (?:that `+predicates+`|refused)(, in test mode)?`,
		func(c *claims, m []string) {
			c.name(m[1], m[2])
			c.tally(1, m[3], true)
			c.test = m[4] != ""
		}),

	// These say nothing of what took effect.
	reads(`We are (?:sorry|checking|looking into it, .*|trying it again)|Please do not .*|Could you tell us .*|`+
		`We will not be trying it again|There is no need to try again|We have put it right|`+
		`We have asked for all but one to be undone|That may have been meant|The case is open|`+
		`It is (?:being dealt with|no longer wanted)|It was (?:marked|dismissed) as .*|Of several customers, .*|`+
		`There (?:is more than one payment for|are payments) .*|More than one .*|Not all name .*|`+
		`(?:No .*, so c|C)ompare them for a repeat|They would miss .*|No case (?:was found|stands) .*`,
		func(*claims, []string) {}),
}

var endOfSentence = regexp.MustCompile(`[.?](?: |$)`)

func claimsOf(text string) (c claims, err error) {
	if before, after, atLeast := strings.Cut(text, " at least"); atLeast {
		text, c.atLeast = before+after, true
	}
sentences:
	for _, sentence := range endOfSentence.Split(text, -1) {
		for _, r := range readers {
			if m := r.pattern.FindStringSubmatch(sentence); m != nil {
				r.read(&c, m)
				continue sentences
			}
		}
		if sentence != "" {
			return c, fmt.Errorf("no reader knows %q", sentence)
		}
	}
	return c, nil
}
