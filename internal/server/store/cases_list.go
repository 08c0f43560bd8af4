package store

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

const queueOrder = `harm_rank, amount_rank, first_at, id`

// conditions builds a WHERE clause whose values are all parameters.
type conditions struct {
	clauses []string
	args    []any
}

// add takes a clause in which each %s stands for one of the values.
func (c *conditions) add(clause string, values ...any) {
	places := make([]any, len(values))
	for i, value := range values {
		c.args = append(c.args, value)
		places[i] = fmt.Sprint("$", len(c.args))
	}
	c.clauses = append(c.clauses, fmt.Sprintf(clause, places...))
}

func (c *conditions) where() string { return ` WHERE ` + strings.Join(c.clauses, ` AND `) }

var likeEscapes = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// containing is the pattern for a case's search text.
func containing(text string) string { return "%" + likeEscapes.Replace(strings.ToLower(text)) + "%" }

// A Selection is a filter, with what the stored cases alone cannot tell of it.
type Selection struct {
	cases.Filter

	// Overruled are the cases whose stored advice has given way to a review.
	Overruled []string
	// OfCustomer are those of the customer whose email or phone the text is. They match it, whatever they hold.
	OfCustomer []string
}

func matching(f Selection) *conditions {
	c := &conditions{clauses: []string{`merged_into IS NULL`}}
	for _, equal := range [][2]string{
		{"state", f.State},
		{"kind", f.Kind},
		{"cause", f.Cause},
		{"receiver", f.Receiver},
		{"problem", f.Problem},
	} {
		if column, value := equal[0], equal[1]; value != "" {
			c.add(column+` = %s`, value)
		}
	}
	switch overruled := idList(f.Overruled); {
	case f.Recommended == string(reconcile.RecommendReview):
		c.add(`(recommended = %s OR id = ANY (%s::uuid[]))`, f.Recommended, overruled)
	case f.Recommended != "":
		c.add(`recommended = %s AND id <> ALL (%s::uuid[])`, f.Recommended, overruled)
	}
	if f.Caller == cases.Unnamed {
		c.add(`caller = ''`)
	} else if f.Caller != "" {
		c.add(`caller = %s`, f.Caller)
	}
	if f.Instruction != "" {
		c.add(`id IN (SELECT case_id FROM decisions JOIN instructions USING (id) WHERE instructions.status = 'waiting' AND for_caller)`)
	}
	if f.Operation != "" {
		c.add(`%s IN (operation, route)`, f.Operation)
	}
	if f.Cleared != "" {
		c.add(wasAFault)
	}
	if period, _ := cases.ParsePeriod(f.From, f.To); period != (cases.Period{}) { // a filter is checked as it is read
		from, to := periodEnds(period)
		c.add(`first_at >= %s AND first_at < %s`, from, to)
	}
	if f.Money != "" || f.Currency != "" {
		c.add(`id IN (SELECT case_id FROM `+moneyParts+` WHERE %s IN ('', currency) AND CASE %s
			WHEN 'excess' THEN excess WHEN 'returned' THEN returned WHEN 'owed' THEN owed
			WHEN 'overpaid' THEN overpaid WHEN 'recovered' THEN recovered ELSE 1 END > 0)`, f.Currency, f.Money)
	}
	if f.Assignee == cases.Nobody {
		c.add(`assignee_id = ''`)
	} else if f.Assignee != "" {
		c.add(`assignee_id = %s`, f.Assignee)
	}
	if f.Key != "" {
		c.add(`id = ANY (ARRAY(SELECT case_id FROM findings WHERE keys @> ARRAY[%s::text]))`, f.Key)
	}
	if f.Text != "" {
		c.add(`id IN (SELECT case_id FROM findings WHERE search_text LIKE %s UNION ALL SELECT unnest(%s::uuid[]))`,
			containing(f.Text), idList(f.OfCustomer))
	}
	return c
}

// pageBytes ends a page early where its cases hold very large requests.
const pageBytes = 8 << 20

// FindCases returns a page of up to limit cases in the queue's order, and the cursor of the next if there is one.
func (q Queries) FindCases(
	ctx context.Context, filter Selection, cursor string, limit int,
) (page []cases.Case, next string, err error) {
	c := matching(filter)
	if cursor != "" {
		after, err := parseCursor(cursor)
		if err != nil {
			return nil, "", fault.Invalid.New(`The cursor must be the "next" of an earlier page.`).With("field", "cursor")
		}
		c.add(`(`+queueOrder+`) > (%s::smallint, %s::float8, %s::timestamptz, %s::uuid)`, after...)
	}
	sizes, err := all[struct {
		ID    string
		Bytes int
	}](ctx, q, fmt.Sprintf(`
		SELECT id, (SELECT octet_length(finding) FROM findings WHERE case_id = id) AS bytes
		FROM (SELECT %[2]s FROM cases %[1]s ORDER BY %[2]s LIMIT %[3]d) AS listed ORDER BY %[2]s`, c.where(), queueOrder, limit+1), c.args...)
	if err != nil {
		return nil, "", err
	}
	var ids []string
	for total := 0; len(ids) < min(limit, len(sizes)) && total < pageBytes; {
		total, ids = total+sizes[len(ids)].Bytes, append(ids, sizes[len(ids)].ID)
	}
	if page, err = q.loadCases(ctx, selectCases+`WHERE id = ANY ($1::uuid[]) ORDER BY `+queueOrder, idList(ids)); len(page) > 0 && len(ids) < len(sizes) {
		next = cursorAfter(&page[len(page)-1])
	}
	return page, next, err
}

func cursorAfter(c *cases.Case) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %g %d %s", cases.HarmRank(c), cases.AmountRank(c), c.First.UnixMicro(), c.ID))
}

func parseCursor(cursor string) ([]any, error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return nil, err
	}
	var (
		harm   int16
		amount float64
		first  int64
		id     string
	)
	if _, err := fmt.Sscan(string(text), &harm, &amount, &first, &id); err != nil {
		return nil, err
	}
	return []any{harm, amount, time.UnixMicro(first), id}, uuid.Validate(id)
}

// CaseIDs lists the first of the cases that a filter selects, in the queue's order.
func (q Queries) CaseIDs(ctx context.Context, filter Selection, limit int) ([]string, error) {
	c := matching(filter)
	return all[string](ctx, q, fmt.Sprintf(`SELECT id FROM cases %s ORDER BY %s LIMIT %d`, c.where(), queueOrder, limit), c.args...)
}

// CountCases counts the cases that a filter selects.
func (q Queries) CountCases(ctx context.Context, filter Selection) (int, error) {
	c := matching(filter)
	return one[int](ctx, q, `SELECT count(*) FROM cases`+c.where(), c.args...)
}
