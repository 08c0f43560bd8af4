// Package webhook serves the routes that a source's token opens. Records arrive there, and instructions are
// fetched.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/server/api"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/reconcile"
)

const bodyTimeout = 60 * time.Second

type Intake struct {
	app       *app.App
	senders   senders
	committer *committer
	// A signed body is read before it is known to be genuine, so those cannot crowd out the others.
	byToken, bySignature *budget
	notes                *notes
	// programs has a lock for each source with a jq program of its own.
	programs sync.Map
	// Count is told what became of each request's records.
	Count func(source string, answer Answer)
}

type Answer struct {
	Accepted   int                `json:"accepted"`
	Duplicates int                `json:"duplicates"`
	Rejected   []ingest.Rejection `json:"rejected"`
	// Skipped counts the items that rightly gave no record.
	Skipped int `json:"skipped,omitzero"`
}

// Mount adds the routes under /ingest. It calls storing whenever it starts to store records.
func Mount(e *echo.Echo, application *app.App, storing func() (done func())) *Intake {
	in := &Intake{
		app: application, senders: senders{app: application},
		committer: &committer{receive: application.Intake.Receive, storing: storing},
		byToken:   newBudget(), bySignature: newBudget(), notes: &notes{app: application, unwritten: map[reason]int{}},
		Count: func(string, Answer) {},
	}
	group := e.Group("/ingest", api.Problems(application))
	group.POST("/:source", in.post)
	group.POST("/:source/v1/traces", in.postTraces)
	group.GET("/:source/instructions", in.fetch)
	group.POST("/:source/instructions/:id/ack", in.acknowledge)
	return in
}

func (in *Intake) post(c echo.Context) error {
	var cannotSkip bool
	answer, err := in.receive(c, func(s *intake.Sender) error {
		cannotSkip = s.CannotSkip()
		return nil
	})
	if err != nil {
		return err
	}
	if answer.Accepted+answer.Duplicates+answer.Skipped == 0 && !cannotSkip {
		return api.Reply(c, http.StatusUnprocessableEntity, answer)
	}
	return api.Reply(c, http.StatusOK, answer)
}

// receive stores a request's records, or notes on its source why it was refused. Once the source is
// proven, adjust may change how this request is read.
func (in *Intake) receive(c echo.Context, adjust func(*intake.Sender) error) (answer Answer, err error) {
	request, ctx := c.Request(), c.Request().Context()
	sender, err := in.bearer(c)
	defer func() { in.notes.refused(ctx, sender.ID, err) }()
	memory, signed := in.byToken, errors.Is(err, errUnauthenticated) && maySign(sender, request.Header)
	if signed {
		memory = in.bySignature
	} else if err != nil {
		return answer, err
	}
	held, err := memory.reserve(request, sender.ID)
	if err != nil {
		return answer, err
	}
	defer held.release()

	body, err := readBody(c)
	if err == nil && signed {
		delivery := feeds.Delivery{URLs: addresses(in.app.PublicURL(), request), Header: request.Header, Body: body, Now: time.Now()}
		sender, err = in.senders.find(ctx, c.Param("source"), bySignature(delivery))
	}
	if err == nil {
		err = adjust(&sender)
	}
	if encoding := request.Header.Get(echo.HeaderContentEncoding); err == nil && encoding != "" {
		err = held.coverUnpacked(ctx, encoding, body)
	}
	if err != nil {
		return answer, err
	}
	if answer, err = in.store(ctx, sender, request.Header, body); err == nil {
		in.Count(c.Param("source"), answer)
	}
	return answer, err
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

func (in *Intake) store(ctx context.Context, sender intake.Sender, header http.Header, body []byte) (answer Answer, err error) {
	options, err := in.app.Intake.ReadingOptions(ctx, sender.Binding)
	if err != nil {
		return answer, err
	}
	options.Header = header
	batch, err := in.read(ctx, sender, options, body)
	if err != nil {
		return answer, err
	}
	answer.Rejected = batch.Rejected
	if len(batch.Records) > 0 {
		replacer := in.app.Intake.RequestReplacer(sender, body, options, batch.Records)
		defer replacer.Stop()
		_, err := replacer.Around(ctx, batch.Records, 0, func(records []reconcile.Record) error {
			duplicates, err := in.committer.commit(ctx, sender.ID, records)
			answer.Accepted = len(records) - duplicates
			return err
		})
		if err != nil {
			return answer, err
		}
		answer.Duplicates = len(batch.Records) - answer.Accepted
		in.app.Intake.Remember(sender.ID, header, body)
	}
	// Once answered, a sender may forget what was rejected. Sending the others again is harmless.
	if len(batch.Rejected) > 0 {
		if err := in.app.Intake.NoteRejected(ctx, sender, batch.Rejected); err != nil {
			return answer, err
		}
	}
	for _, items := range batch.Skipped {
		answer.Skipped += items
	}
	in.notes.skipped(ctx, sender.ID, batch.Skipped)
	return answer, nil
}

// read runs a source's own program for one request at a time, so that a bad one takes a single core.
func (in *Intake) read(ctx context.Context, sender intake.Sender, o ingest.Options, body []byte) (ingest.Batch, error) {
	if sender.Mapping.JQ != "" {
		known, _ := in.programs.LoadOrStore(sender.ID, semaphore.NewWeighted(1))
		turn := known.(*semaphore.Weighted)
		if !acquire(ctx, turn, 1) {
			return ingest.Batch{}, errBusy
		}
		defer turn.Release(1)
	}
	contentType, encoding := o.Header.Get(echo.HeaderContentType), o.Header.Get(echo.HeaderContentEncoding)
	return sender.Mapping.ReadRequest(bytes.NewReader(body), contentType, encoding, o)
}

func (in *Intake) bearer(c echo.Context) (intake.Sender, error) {
	return in.senders.find(c.Request().Context(), c.Param("source"), byToken(c.Request()))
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
	bodies, err := in.app.Callers.FetchInstructions(c.Request().Context(), sender, limit)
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
	if err := in.app.Callers.Acknowledge(c.Request().Context(), sender, c.Param("id")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
