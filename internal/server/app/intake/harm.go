package intake

import (
	"bytes"
	"context"
	"net/http"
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
	compare := func(r request, present, next ingest.Mapping) {
		options.Header = r.header
		mediaType, encoding := r.header.Get("Content-Type"), r.header.Get("Content-Encoding")
		if before, err := present.ReadRequest(bytes.NewReader(r.body), mediaType, encoding, options); err == nil {
			after, refusal := next.ReadRequest(bytes.NewReader(r.body), mediaType, encoding, options)
			harm.Add(before, after, refusal)
		}
	}
	began := time.Now()
	compare(pasted(sample), inUTF8(source.Mapping), inUTF8(next))
	for i, r := range s.recent.of(source.ID) {
		if i == 0 || time.Since(began) < harmBudget {
			compare(r, source.Mapping, next)
		}
	}
	return harm, nil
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
