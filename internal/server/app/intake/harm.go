package intake

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/setup"
)

// harmBudget ends the comparison early for a slow program, since it is made as a person types.
const harmBudget = 2 * time.Second

// HarmOf reads a sample and the source's remembered requests as it does now and by another mapping, and
// says what would become of the records that they give now.
func (s *Service) HarmOf(
	ctx context.Context, actor auth.Actor, source setup.Source, next ingest.Mapping, sample string,
) (harm preview.Harm, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return harm, err
	}
	options, err := s.ReadingOptions(ctx, source.Binding())
	if err != nil {
		return harm, err
	}
	// The cached settings would miss an erasure of the last second.
	current, err := s.core.ReadConfiguration(ctx, s.store.Queries)
	if err != nil {
		return harm, err
	}
	s.recent.forgetIfErased(current.Erasures)
	began, typed := time.Now(), pasted(sample)
	if before, err := typed.read(inUTF8(source.Mapping), options); err == nil {
		after, refusal := typed.read(inUTF8(next), options)
		harm.Add(before, after, refusal)
	}
	for i, r := range s.recent.of(source.ID) {
		if i > 0 && time.Since(began) >= harmBudget {
			break
		}
		before, unreadable := r.read(source.Mapping, options)
		// A customer's records may go on arriving after their erasure.
		erased, _, err := s.eraser.WithoutErased(ctx, current, slices.Clone(before.Records))
		if err != nil {
			return harm, err
		}
		if unreadable == nil && erased == 0 {
			after, refusal := r.read(next, options)
			harm.Add(before, after, refusal)
		}
	}
	return harm, nil
}

func (r request) read(by ingest.Mapping, options ingest.Options) (ingest.Batch, error) {
	options.Header = r.header
	mediaType, encoding := r.header.Get("Content-Type"), r.header.Get("Content-Encoding")
	return by.ReadRequest(bytes.NewReader(r.body), mediaType, encoding, options)
}

// inUTF8 is for what was pasted or kept, which is text already.
func inUTF8(m ingest.Mapping) ingest.Mapping {
	m.Encoding = ""
	return m
}

func pasted(sample string) request {
	mediaType := "text/csv"
	if value := jsontext.Value(sample); value.IsValid() {
		mediaType = "application/json"
	} else if value.Kind() == '{' {
		mediaType = "application/x-ndjson"
	}
	return request{header: http.Header{"Content-Type": {mediaType}}, body: []byte(sample)}
}
