package api_test

import (
	"fmt"
	"testing"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

type storedScorecard struct {
	Scorecard []Object
	CountedAt string `json:"counted_at"`
	Counting  bool
}

func scorecard(s *Server) storedScorecard {
	s.T.Helper()
	return Decode[storedScorecard](s.Admin(200, "GET /scorecard", nil))
}

func TestALargeLedgersCountIsKeptForEveryServerThatStartsLater(t *testing.T) {
	t.Parallel()
	s := Start(t).StartWorkers()
	s.Post(TwiceTo("person-1")...)
	s.Questions()
	s.SQL(`UPDATE scorecard SET large = true, rest_until = now() + interval '10 minutes'`)
	counted := scorecard(s)
	Equal(t, "scores", len(counted.Scorecard), 1)

	s.Post(Conflict("later")...)
	s.Settle()
	s = s.Twin().StartWorkers()
	for _, at := range []*Server{s, s.Twin().StartWorkers()} {
		Equal(t, "scorecard", fmt.Sprint(scorecard(at)), fmt.Sprint(counted))
		Equal(t, "questions", len(at.Questions()), 1)
	}

	s.SQL(`UPDATE scorecard SET rest_until = now()`)
	counted.Counting = true
	Equal(t, "while the next is counted", fmt.Sprint(scorecard(s)), fmt.Sprint(counted))
	Eventually(t, "the next is stored", func() bool { return len(scorecard(s).Scorecard) == 2 })
}

func TestAnErasureDropsTheStoredQuestions(t *testing.T) {
	t.Parallel()
	s := Start(t).StartWorkers()
	s.Post(append(TwiceTo("person-1"), TwiceTo("person-2")...)...)
	s.Questions()
	// Only a question has the name in quotation marks.
	Equal(t, "in the database at first", len(s.DumpHolds(`"person-1"`)), 1)
	s.Erase("person-1")
	Equal(t, "in the database afterwards", len(s.DumpHolds(`"person-1"`)), 0)
}
