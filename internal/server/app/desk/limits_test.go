package desk_test

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/domain/cases"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestWhatAPersonWritesIsLimitedInCharacters(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, longest := s.Open(Conflict("a")...), strings.Repeat("語", cases.MaxTextLength)
	refusal := string(s.Expect(422, s.Decide(AdminToken, c, "dismiss", Object{"reason": longest + "語"})).Body)
	Equal(t, refusal, strings.Contains(refusal, "is 4001 characters long; the limit is 4000"), true)
	s.Decided(c, "dismiss", Object{"reason": longest})
	s.Admin(204, "POST /cases/"+c.ID+"/reopen", Object{"reason": longest})
	s.Admin(204, "POST /cases/"+c.ID+"/tickets", Object{"ticket": strings.Repeat("語", 500)})
	s.Admin(201, "POST /people", Object{"name": strings.Repeat("語", 100), "email": "go@example.com", "role": "viewer"})
}
