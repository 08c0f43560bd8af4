package insight

import (
	"context"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
)

// VerifiedCases gives the cases of the verifications among some submissions, by the id that each names.
func (s *Service) VerifiedCases(ctx context.Context, actor auth.Actor, submissions []setup.Submission,
) (map[string]*cases.Case, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	var ids []string
	for _, submission := range submissions {
		if id := submission.CaseID(); id != "" {
			ids = append(ids, id)
		}
	}
	return s.store.CasesNowOf(ctx, ids)
}
