package callers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/delivery"
	"github.com/samekey/samekey/internal/server/store"
)

// testMessage has neither an instruction's type nor any member of its data, so there is nothing in it to obey.
const testMessage = `{"type":"test","timestamp":%q,"data":{"text":"This is a test from Samekey. It asks for nothing."}}`

// TestEndpoint posts a signed test message to a caller, and returns why it was not taken if it was not.
// Even a 410 leaves the endpoint in use, since a caller need not know what to make of a test.
func (s *Service) TestEndpoint(ctx context.Context, actor auth.Actor, name string) (failure string, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return "", err
	}
	endpoint, err := s.store.Endpoint(ctx, name, s.core.Now())
	if errors.Is(err, store.ErrNotFound) {
		return "", fault.NotFound.New("No caller of that name has an endpoint.")
	} else if err != nil {
		return "", err
	}
	secrets, err := s.core.Unseal(endpoint.Secrets...)
	if err != nil {
		return "", err
	}
	body := fmt.Appendf(nil, testMessage, s.core.Now().UTC().Format(time.RFC3339))
	to := delivery.Endpoint{URL: endpoint.URL, Secrets: secrets}
	failure = testFailure(delivery.Post(ctx, to, "test-"+cases.NewID(), body))
	return failure, s.store.NoteTest(ctx, name, endpoint.URL, failure == "")
}

func testFailure(answer delivery.Answer) string {
	switch {
	case answer.Status == http.StatusUnprocessableEntity && answer.Code == "instruction_refused":
		return "" // a kit says that this is no instruction only once it has checked the signature
	case answer.Status == http.StatusUnauthorized:
		return answer.Failure() + " See that it has the signing secret."
	}
	return answer.Failure()
}
