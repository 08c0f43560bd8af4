package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bojanz/currency"

	"github.com/samekey/samekey/reconcile/material"
)

// Money is an amount in major units, such as "120.00", of a currency of ISO 4217. The zero value is
// no known money.
type Money struct {
	Amount   string `json:"amount"`
	Currency string `json:"currency"`
}

var moneyFormat = currency.NewFormatter(currency.NewLocale("en"))

// String writes money for people, as in €120.00 or ¥4,800. It is empty for the zero value.
func (m Money) String() string {
	amount, err := currency.NewAmount(m.Amount, m.Currency)
	if err != nil {
		return strings.TrimSpace(m.Amount + " " + m.Currency)
	}
	return moneyFormat.Format(amount)
}

// Money is what a record's request is for, by its own amount and currency or else by its material.
func (p Profile) Money(r *Record) Money {
	return p.money(Money{r.Amount, r.Currency}, r.Operation, p.content(r.Material, r.ContentType), "")
}

// IsDecimal reports whether a text is an amount as a record gives it, such as 120 or -0.50.
func IsDecimal(text string) bool {
	const mostDigits = 30
	areDigits := func(part string) bool {
		return part != "" && len(part) <= mostDigits && !strings.ContainsFunc(part, func(c rune) bool { return c < '0' || c > '9' })
	}
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return areDigits(whole) && (!hasPoint || areDigits(fraction))
}

// money completes what a record said outright. A refund that names no currency is in that of its payment.
func (p *Profile) money(said Money, operation string, content material.Value, otherwise string) Money {
	amounts, code := p.moneyIn(operation, content)
	if said.Amount != "" {
		amounts = []string{said.Amount}
	}
	return p.sumOf(amounts, cmp.Or(said.Currency, code, otherwise, p.Currency), said.Amount == "" && p.MinorUnits)
}

func (p *Profile) sumOf(amounts []string, code string, inMinorUnits bool) Money {
	code = strings.ToUpper(code)
	if _, known := currency.GetDigits(code); !known || len(amounts) == 0 {
		return Money{}
	}
	var total currency.Amount
	for _, text := range amounts {
		amount, err := currency.NewAmount(text, code)
		if err == nil && inMinorUnits {
			amount, err = amount.Mul(minorUnit(p.decimals(code)))
		}
		if err == nil {
			total, err = total.Add(amount)
		}
		if err != nil || !IsDecimal(text) {
			return Money{}
		}
	}
	return moneyOf(total)
}

func (p *Profile) decimals(code string) int {
	if decimals, differs := p.Decimals[code]; differs {
		return decimals
	}
	digits, _ := currency.GetDigits(code)
	return int(digits)
}

// InMinorUnits gives money in cents or the like, as this receiver counts them.
func (p Profile) InMinorUnits(m Money) (int64, error) {
	amount, err := currency.NewAmount(m.Amount, m.Currency)
	if err == nil {
		amount, err = amount.Div(minorUnit(p.decimals(m.Currency)))
	}
	if err != nil {
		return 0, err
	}
	whole := amount.RoundTo(0, currency.RoundDown)
	if !whole.Equal(amount) {
		return 0, fmt.Errorf("%s is no whole number of minor units", m)
	}
	return strconv.ParseInt(whole.Number(), 10, 64)
}

// InMajorUnits is the reverse of [Profile.InMinorUnits]. It gives no known money for what is no number.
func (p Profile) InMajorUnits(units, code string) Money { return p.sumOf([]string{units}, code, true) }

func minorUnit(decimals int) string {
	if decimals == 0 {
		return "1"
	}
	return "0." + strings.Repeat("0", decimals-1) + "1"
}

// moneyOf writes the currency's usual decimals, and more only where they are not zero.
func moneyOf(amount currency.Amount) Money {
	if rounded := amount.Round(); rounded.Equal(amount) {
		amount = rounded
	}
	return Money{amount.Number(), amount.CurrencyCode()}
}

// moneyIn finds the amounts in a request as they are written, and their currency if they have just one.
func (p *Profile) moneyIn(operation string, content material.Value) (amounts []string, code string) {
	o := p.operation(operation, func(o *Operation) bool { return o.AmountFrom != "" })
	if path := cmp.Or(o.AmountFrom, p.AmountFrom); path != "" {
		amounts = content.All(path)
	}
	if path := cmp.Or(o.CurrencyFrom, p.CurrencyFrom); path != "" {
		for _, named := range content.All(path) {
			if contradict(code, named) {
				return nil, ""
			}
			code = named
		}
	}
	return amounts, code
}

func (ns *namespace) money(r *request) Money {
	if r.told == nil && !ns.profile.findsAmounts() {
		return Money{}
	}
	return ns.profile.money(*cmp.Or(r.told, new(Money)), r.Operation, ns.profile.content(r.Material, r.ContentType), "")
}

func (p *Profile) findsAmounts() bool { return p.AmountFrom != "" || len(p.Operations) > 0 }

// amount is the number in the request as it is written, where there is just one.
func (ns *namespace) amount(r *Request) string {
	if r.Material == "" || !ns.profile.findsAmounts() {
		return ""
	}
	amounts, _ := ns.profile.moneyIn(r.Operation, ns.profile.content(r.Material, r.ContentType))
	if len(amounts) != 1 || !IsDecimal(amounts[0]) {
		return ""
	}
	return amounts[0]
}

// money is that of the incoming request or, for a duplicate, of the latest send that gives it.
func (f *finding) money() (Money, Direction) {
	for i := len(f.sends) - 1; i >= 0 && f.isDuplicate(); i-- {
		if s := f.ns.describeOnce(f.sends[i]); s.Money.known() {
			return s.Money, s.Direction
		}
	}
	money := f.ns.money(&f.incoming)
	return money.abs(), f.ns.direction(&f.incoming, money)
}

// takenBy is the state record that says how much a result is for, or nil. The receiver's word on a
// settled result outranks the request, of which only a part may have been captured.
func (ns *namespace) takenBy(s *send, latest *Record, stage Stage) *Record {
	if latest != nil && stage == StageSettled && latest.tellsAmountTaken() && !latest.fromCaller() {
		return latest
	}
	if i := slices.IndexFunc(ns.aftermath[s.result], (*Record).tellsAmountTaken); i >= 0 && !ns.money(&s.request).known() {
		return ns.aftermath[s.result][i]
	}
	return nil
}

func (r *Record) tellsAmountTaken() bool {
	return r.Type == TypeState && r.Amount != "" && !r.tellsOfReturn() && !strings.EqualFold(r.State, statePartlyRefunded)
}

// uncaptured is how much less a send's result took than was asked.
func (ns *namespace) uncaptured(s *send) Money {
	if s.taken == nil {
		return Money{}
	}
	return ns.money(&s.request).abs().Minus(ns.paid(s))
}

// paid is what a send's result is for, whichever way the money goes.
func (ns *namespace) paid(s *send) Money {
	asked := ns.money(&s.request)
	if s.taken != nil {
		return cmp.Or(ns.amountIn(s.taken, s.taken.Amount, asked), asked.abs())
	}
	return asked.abs()
}
