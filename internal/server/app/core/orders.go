package core

import (
	"context"
	"maps"
	"slices"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// IssuingKey is what new keys are derived with.
func (c *Core) IssuingKey() secret.Key { return c.Master.Key("reissue") }

// Orders gives, for each case, the part of its circumstances that tells what has been ordered for its request.
// It takes as many queries for a page of cases as for one.
func (c *Core) Orders(
	ctx context.Context, q store.Queries, list []*cases.Case, current Configuration,
	topicsOf func(*cases.Case, reconcile.Profile) []cases.Topic,
) ([]cases.Circumstances, error) {
	if len(list) == 0 {
		return nil, nil
	}
	profileOf := func(of *cases.Case) reconcile.Profile { return current.File.Engine.Profile(of.Receiver) }
	others, err := q.CasesUnder(ctx, list, func(of *cases.Case) []cases.Topic { return topicsOf(of, profileOf(of)) })
	if err != nil {
		return nil, err
	}
	around := make([]cases.Circumstances, len(list))
	for i, of := range list {
		around[i] = cases.Circumstances{Profile: profileOf(of), Now: c.Now(), Others: others[i]}
	}
	if err := addIssues(ctx, q, list, around); err != nil {
		return nil, err
	}
	return around, c.addStrays(ctx, q, list, around)
}

// addIssues adds the reissues of each case's request, and the case that issued its own key.
func addIssues(ctx context.Context, q store.Queries, list []*cases.Case, around []cases.Circumstances) error {
	near, err := q.ReissuesNear(ctx, list)
	if err != nil {
		return err
	}
	var keys, wanted []string
	for i, c := range list {
		keys = append(keys, c.Incoming.Key)
		for _, issue := range near[i] {
			if issue.CaseID == c.ID {
				around[i].Earlier = append(around[i].Earlier, issue)
			} else if around[i].Profile.Agree(issue.Replaces, c.Incoming) {
				around[i].Earlier, wanted = append(around[i].Earlier, issue), append(wanted, issue.CaseID)
			}
		}
	}
	parents, err := q.CasesThatIssued(ctx, keys)
	if err != nil {
		return err
	}
	issuers, err := q.CasesNowOf(ctx, slices.AppendSeq(wanted, maps.Values(parents)))
	if err != nil {
		return err
	}
	for i, c := range list {
		if id := parents[c.Incoming.Key]; id != c.ID {
			around[i].Parent = issuers[id]
		}
		for j, issue := range around[i].Earlier {
			issuer := issuers[issue.CaseID]
			if issue.CaseID == c.ID {
				issuer = c
			}
			around[i].Earlier[j].Failed = issuer != nil && cases.KeyFailed(issuer, issue.Key)
		}
	}
	return nil
}
