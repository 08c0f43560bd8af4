// Package intake serves the ingest webhook, and a source's instructions.
package intake

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/api"
	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/fault"
)

const bodyTimeout = 60 * time.Second

// An Intake takes records from sources.
type Intake struct {
	app       *app.App
	senders   senders
	committer *committer
	// A signed body is read before it is known to be genuine, so those cannot crowd out the others.
	byToken, bySignature *budget
	// Count is told what became of each request's records.
	Count func(source string, answer Answer)
}

// An Answer says what became of a request's records.
type Answer struct {
	Accepted   int                `json:"accepted"`
	Duplicates int                `json:"duplicates"`
	Rejected   []ingest.Rejection `json:"rejected"`
}

// Mount adds the routes under /ingest.
func Mount(e *echo.Echo, application *app.App) *Intake {
	in := &Intake{
		app: application, senders: senders{app: application}, committer: &committer{app: application},
		byToken: newBudget(), bySignature: newBudget(),
		Count: func(string, Answer) {},
	}
	group := e.Group("/ingest", api.Problems(application))
	group.POST("/:source", in.post)
	group.GET("/:source/instructions", in.fetch)
	group.POST("/:source/instructions/:id/ack", in.acknowledge)
	return in
}

func (in *Intake) post(c echo.Context) error {
	request, ctx := c.Request(), c.Request().Context()
	sender, err := in.bearer(c)
	memory, signed := in.byToken, errors.Is(err, errUnauthenticated) && sender.ID != 0 && signatureHeaders(request.Header) != nil
	if signed {
		memory = in.bySignature
	} else if err != nil {
		return err
	}
	release, err := memory.reserve(request, sender.ID)
	if err != nil {
		return err
	}
	defer release()

	body, err := readBody(c)
	if err != nil {
		return err
	}
	if signed {
		if sender, err = in.senders.find(ctx, c.Param("source"), func(s app.Sender) bool { return signedBy(s, request.Header, body) }); err != nil {
			return err
		}
	}
	answer, err := in.store(ctx, sender, request.Header, body)
	if err != nil {
		return err
	}
	in.Count(c.Param("source"), answer)
	if answer.Accepted+answer.Duplicates == 0 {
		return api.Reply(c, http.StatusUnprocessableEntity, answer)
	}
	return api.Reply(c, http.StatusOK, answer)
}

var errTooLarge = fault.TooLarge.New("The body is over the limit of %d bytes. Send the records in smaller batches.", ingest.MaxBodyBytes)

func readBody(c echo.Context) ([]byte, error) {
	deadlines := http.NewResponseController(c.Response())
	_ = deadlines.SetReadDeadline(time.Now().Add(bodyTimeout))
	body := bytes.NewBuffer(make([]byte, 0, max(c.Request().ContentLength, 0)+bytes.MinRead))
	_, err := io.Copy(body, http.MaxBytesReader(c.Response(), c.Request().Body, ingest.MaxBodyBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, errTooLarge
	} else if err != nil {
		return nil, fault.Unreadable.New("The body ended early, or took over %s to arrive.", bodyTimeout)
	}
	_ = deadlines.SetReadDeadline(time.Time{})
	return body.Bytes(), nil
}

func (in *Intake) store(ctx context.Context, sender app.Sender, header http.Header, body []byte) (answer Answer, err error) {
	options, err := in.app.ReadingOptions(ctx, sender.Binding)
	if err != nil {
		return answer, err
	}
	batch, err := ingest.ReadRequest(bytes.NewReader(body), header.Get(echo.HeaderContentType), header.Get(echo.HeaderContentEncoding), options)
	if err != nil {
		return answer, err
	}
	answer.Rejected = batch.Rejected
	if len(batch.Records) > 0 {
		if answer.Duplicates, err = in.committer.commit(ctx, sender.ID, batch.Records); err != nil {
			return answer, err
		}
		answer.Accepted = len(batch.Records) - answer.Duplicates
	}
	// The sender has them in its answer, so failing to keep a copy does not fail the request.
	if len(batch.Rejected) > 0 {
		if err := in.app.NoteRejected(ctx, sender.ID, batch.Rejected); err != nil {
			in.app.Log().Warn("could not keep rejected records", "error", err)
		}
	}
	return answer, nil
}

func (in *Intake) bearer(c echo.Context) (app.Sender, error) {
	token := api.BearerToken(c.Request())
	// Without a token there is nothing for a fresh look to change.
	sender, err := in.senders.find(c.Request().Context(), c.Param("source"), func(s app.Sender) bool { return token == "" || s.Owns(token) })
	if err == nil && token == "" {
		err = errUnauthenticated
	}
	return sender, err
}

func (in *Intake) fetch(c echo.Context) error {
	sender, err := in.bearer(c)
	if err != nil {
		return err
	}
	limit, err := api.Limit(c)
	if err != nil {
		return err
	}
	bodies, err := in.app.FetchInstructions(c.Request().Context(), sender, limit)
	if err != nil {
		return err
	}
	instructions := make([]jsontext.Value, len(bodies))
	for i, body := range bodies {
		instructions[i] = body
	}
	return api.Reply(c, http.StatusOK, map[string]any{"instructions": instructions})
}

func (in *Intake) acknowledge(c echo.Context) error {
	sender, err := in.bearer(c)
	if err != nil {
		return err
	}
	if err := in.app.Acknowledge(c.Request().Context(), sender, c.Param("id")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
