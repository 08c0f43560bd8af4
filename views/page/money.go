package page

import (
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
)

func Month(total cases.Total) string { return monthStart(total).Format("Jan 2006") }

func monthStart(total cases.Total) time.Time {
	start, _ := time.Parse(cases.MonthLayout, total.Month) // the store wrote it so
	return start
}

// TotalURL links to the cases whose sum one part of a total is.
func TotalURL(total cases.Total, part, problem string) string {
	start := monthStart(total)
	return QueueURL(cases.Filter{
		From: start.Format(time.DateOnly), To: start.AddDate(0, 1, -1).Format(time.DateOnly), Currency: total.Currency, Money: part, Problem: problem,
	})
}

// Amount is what the list shows for a case: the part of its overcharge that is filtered on, or else its amount.
func (p Place) Amount(c *cases.Case) string {
	if p.Money != "" {
		return cases.CountedOvercharge(c).Part(p.Money).String()
	}
	return Amount(c.Money, c.Amount)
}
