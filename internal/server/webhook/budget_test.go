package webhook

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
)

// admit takes a gzipped body of zeros as far as the webhook does before it unpacks one. It never waits.
func admit(t *testing.T, b *budget, size int) (*share, error) {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(make([]byte, size)) // nothing fails in memory
	_ = w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", bytes.NewReader(packed.Bytes()))
	request.Header.Set("Content-Encoding", "gzip")
	held, err := b.reserve(request, 1)
	if err != nil {
		t.Fatal(err)
	}
	return held, held.coverUnpacked(ctx, "gzip", packed.Bytes())
}

func TestGzippedBodiesCountAtTheSizeToWhichTheyUnpack(t *testing.T) {
	t.Parallel()
	const overHalf = 10 << 20
	b := newBudget()
	first, err := admit(t, b, overHalf)
	if err != nil || first.size != overHalf {
		t.Fatalf("the first holds %d bytes: %v", first.size, err)
	}
	second, err := admit(t, b, overHalf)
	if !errors.Is(err, errBusy) {
		t.Errorf("a second beside it: %v", err)
	}
	tooLong, err := admit(t, b, ingest.MaxBodyBytes+1)
	if !fault.TooLarge.Is(err) {
		t.Errorf("one past the limit: %v", err)
	}
	first.release()
	second.release()
	tooLong.release()
	if _, err := admit(t, b, ingest.MaxBodyBytes); err != nil {
		t.Errorf("the largest, once the others have gone: %v", err)
	}
}
