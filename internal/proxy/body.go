package proxy

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
)

const (
	// maxObservedBytes is how much of a body is read in order to report on it. A longer one streams.
	maxObservedBytes = 1 << 20
	// maxEnforcedBytes bounds a request that is compared, and an answer that is kept for repeats.
	maxEnforcedBytes = 16 << 20
)

// peek reads a body up to a limit, and leaves it to be read again from its start.
func peek(body *io.ReadCloser, limit int) (content []byte, whole bool, err error) {
	content, err = io.ReadAll(io.LimitReader(*body, int64(limit)+1))
	if err != nil {
		return nil, false, err
	}
	var again io.Reader = bytes.NewReader(content)
	if whole = len(content) <= limit; !whole {
		again, content = io.MultiReader(again, *body), nil
	}
	*body = struct {
		io.Reader
		io.Closer
	}{again, *body}
	return content, whole, nil
}

// A tap copies the start of a body as it streams by, and hands that over once, at its end.
type tap struct {
	io.ReadCloser
	seen  []byte
	ended func(seen []byte)
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	t.seen = append(t.seen, p[:min(n, maxObservedBytes-len(t.seen))]...)
	if err != nil {
		t.end()
	}
	return n, err
}

func (t *tap) Close() error {
	t.end()
	return t.ReadCloser.Close()
}

func (t *tap) end() {
	if t.ended != nil {
		t.ended(t.seen)
		t.ended = nil
	}
}

// decoded is as much of an answer as can be read after undoing gzip.
func decoded(body []byte, header http.Header) []byte {
	if !strings.EqualFold(header.Get("Content-Encoding"), "gzip") {
		return body
	}
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil
	}
	plain, _ := io.ReadAll(io.LimitReader(reader, maxObservedBytes))
	return plain
}
