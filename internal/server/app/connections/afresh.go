package connections

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/providers/provider"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

const (
	// mostResults is how many of one case can be read while a person waits.
	mostResults = 25
	// patience is how long that may take.
	patience = 10 * time.Second
	// respite is how long a provider that has just failed is left alone, and one that was just read is believed.
	respite = 3 * time.Second
)

const tooManyResults = "The case has more results than Samekey reads before a decision."

// Asking says what a connection adds to the circumstances of a case, by what is stored.
func (a *Asker) Asking(ctx context.Context, q store.Queries, c *cases.Case) (cases.Asking, error) {
	stored, err := q.Connection(ctx, c.Receiver)
	if err != nil || !stored.Covers(&c.Judgement.Case) {
		return cases.Asking{}, core.UnlessNotFound(err)
	}
	asking := cases.Asking{Unreachable: stored.Failure != "", Paused: stored.RefundsPaused}
	if len(resultsOf(c, stored.Connector())) > mostResults {
		asking.Doubt = tooManyResults
	}
	asking.Refunds = stored.Refunds && CanRefund(&stored.Connection, c)
	if !asking.Refunds {
		return asking, nil
	}
	others, err := q.CasesUnder(ctx, []*cases.Case{c}, (*cases.Case).ResultTopics)
	if asking.Refunds = err == nil && !c.CallerMayRefund(others[0]); !asking.Refunds {
		return asking, err
	}
	currency := c.Live()[0].Holds.Currency
	ordered, err := q.RefundsOrdered(ctx, c.Receiver, currency, a.core.Now().Add(-connection.LimitPeriod))
	asking.Allowance = stored.LimitIn(currency).Minus(ordered)
	return asking, err
}

// CanRefund reports whether a connection would carry out a compensation on a case, given a refund key.
func CanRefund(by *connection.Connection, c *cases.Case) bool {
	return by.Covers(&c.Judgement.Case) && c.Test == by.TestMode && len(resultsOf(c, by.Connector())) <= mostResults &&
		cases.AllRefundable(c, by.Connector().Refunds.Has)
}

// Asked is how it went when a case was read afresh. It is zero where there was nobody to ask.
type Asked struct {
	unreachable bool
	doubt       string
	// tried is set if the receiver was asked, and foreign if it then did not know one of the results.
	tried, foreign bool
}

// Unchecked reports whether the receiver did not say how the case stands.
func (asked Asked) Unchecked() bool { return asked.unreachable || asked.doubt != "" }

// Update puts what has just been seen in place of what is stored.
func (asked Asked) Update(asking *cases.Asking) {
	if asked.tried {
		asking.Unreachable, asking.Doubt = asked.unreachable, asked.doubt
		asking.Refunds = asking.Refunds && !asked.foreign
	}
}

// AfreshFor is [Asker.Afresh] for a decision that has been proposed.
func (a *Asker) AfreshFor(ctx context.Context, decisionID string) (Asked, error) {
	caseID, action, err := a.store.ProposedAction(ctx, decisionID)
	if err != nil {
		return Asked{}, core.UnlessNotFound(err)
	}
	return a.Afresh(ctx, caseID, action)
}

// Afresh stores what the receiver says now about a case, before an action that could do harm.
func (a *Asker) Afresh(ctx context.Context, caseID string, action cases.Action) (Asked, error) {
	if !action.AwaitsLedger() {
		return Asked{}, nil
	}
	stored, err := a.store.ConnectionOfCase(ctx, caseID)
	if err != nil {
		return Asked{}, core.UnlessNotFound(err)
	}
	c, err := a.store.Case(ctx, caseID)
	if err != nil || !stored.Covers(&c.Judgement.Case) {
		return Asked{}, err
	}
	toRead := len(resultsOf(&c, stored.Connector()))
	if toRead > mostResults {
		return Asked{tried: true, doubt: tooManyResults}, nil
	}
	if justFailed := stored.Failure != "" && a.core.Now().Sub(stored.FailedAt) < respite; justFailed {
		return Asked{tried: true, unreachable: true}, nil
	}
	line, err := a.open(stored)
	if err != nil {
		return Asked{}, err
	}
	results, err := a.Results(ctx, line, &c, patience)
	doubt := doubtIn(err)
	if err == nil && action.Sends() {
		doubt, err = a.latest(ctx, line, &c)
	}
	if doubt != "" {
		_, err = a.Note(ctx, line, nil)
		return Asked{tried: true, doubt: doubt}, err
	}
	failure, err := a.Note(ctx, line, err)
	foreign := failure == nil && len(results) < toRead
	return Asked{tried: true, unreachable: failure != nil, foreign: foreign}, err
}

// doubtIn tells a failure that is about one case's results from an outage, for which it is empty.
// A bulk decision keeps these words, so they quote nothing.
func doubtIn(err error) string {
	failure, failed := errors.AsType[*provider.Failure](err)
	switch {
	case !failed || failure.Setting != "":
		return ""
	case failure.Status/100 == 2:
		return "One of the case's results could not be read."
	case failure.Status/100 == 4 && failure.Status != http.StatusTooManyRequests:
		return failure.Message
	}
	return ""
}

func resultsOf(c *cases.Case, connector *provider.Connector) (ids []string) {
	for _, send := range slices.Concat(c.OwnSends(), c.Perhaps, []reconcile.Send{c.Original}) {
		if len(ids) <= mostResults && connector.Reads.Has(send.ResultID) && !slices.Contains(ids, send.ResultID) {
			ids = append(ids, send.ResultID)
		}
	}
	return ids
}

// Results reads those of a case, and any further ones, and stores their records. It leaves out those that
// the account does not have.
func (a *Asker) Results(ctx context.Context, line *Line, c *cases.Case, within time.Duration, further ...string,
) (map[string]provider.Result, error) {
	asking, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	results := map[string]provider.Result{}
	var items []json.RawMessage
	for _, id := range slices.Compact(slices.Sorted(slices.Values(append(resultsOf(c, line.Connector()), further...)))) {
		result, err := line.Account.Result(asking, id)
		if errors.Is(err, provider.ErrNoSuchResult) {
			continue
		} else if err != nil {
			return nil, err
		}
		results[id], items = result, append(items, result.Items...)
	}
	unreadable, err := a.Take(ctx, line, items)
	if err == nil && unreadable != "" {
		why := "One of the case's results could not be read: " + unreadable
		err = &provider.Failure{Status: http.StatusOK, Message: why}
	}
	return results, err
}

// latest finds out whether a request has gone through since the last reading: from the newest of the
// history or, where there is none to read, by its key. Doubt says why a receiver that answers cannot tell.
func (a *Asker) latest(ctx context.Context, line *Line, c *cases.Case) (doubt string, err error) {
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	now := a.core.Now()
	live, exists := line.Connector().LiveStream()
	if !exists {
		return a.byKey(asking, line, c)
	}
	span := provider.Span{From: line.Progress.Live.To, To: now}
	if read, known := a.latestRead.Load(line.Name); known && now.Sub(read.(time.Time)) < respite {
		return "", nil
	}
	for cursor, more := "", true; more; more = cursor != "" {
		page, err := line.Account.Page(asking, live.Name, span, cursor)
		if err != nil {
			return "", err
		}
		if _, err := a.Take(ctx, line, page.Items); err != nil {
			return "", err
		}
		cursor = page.Cursor
	}
	a.latestRead.Store(line.Name, now)
	return "", nil
}

func (a *Asker) byKey(ctx context.Context, line *Line, c *cases.Case) (doubt string, err error) {
	if c.Original.ResultID != "" || c.Original.Request.Key == "" {
		return "", nil
	}
	current, err := a.core.Configured(ctx)
	if err != nil {
		return "", err
	}
	now, profile := a.core.Now(), current.File.Engine.Profile(c.Receiver)
	answer, err := line.Account.LookUp(ctx, provider.Question{Send: c.Original, Profile: profile, Now: now})
	failure, failed := errors.AsType[*provider.Failure](err)
	switch {
	case answer.MayBeThere:
		return answer.Doubt, nil
	case failed && failure.Status == http.StatusInternalServerError && line.Account.Check(ctx, profile) == nil:
		return "The receiver's lookup fails on this key, and works on others.", nil
	case err != nil || !answer.ByKey:
		return "", err
	}
	return "", a.Report(ctx, reconcile.Record{
		Type: reconcile.TypeVerification, Time: now, Receiver: c.Receiver, Key: c.Original.Request.Key,
		Outcome: reconcile.OutcomeAccepted, ResultID: answer.Found,
	})
}
