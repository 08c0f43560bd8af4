package proxy

import (
	"bytes"
	"encoding/gob"
	"net/http"

	"github.com/samekey/samekey/internal/base/secret"
)

// An answer is what repeats are given.
type answer struct {
	status   int
	header   http.Header
	body     []byte
	resultID string
}

// A storedAnswer is an answer as the ledger holds it.
type storedAnswer struct {
	status       int
	header, body []byte
	resultID     string
}

// sealedMark begins the header of an answer that is encrypted. No gob begins so. A release that cannot
// decrypt therefore fails to read the row, and never replays ciphertext.
const sealedMark = "\x80sealed\n"

// An answerKey encrypts the answer to one request. It is derived from that request and stored nowhere,
// so every proxy that is sent a repeat can read the answer, and no secret has to be shared or can be lost.
type answerKey secret.Key

// newAnswerKey takes the parts of the owner's digest and of the fingerprint, which only a repeat knows.
// Stored answers depend on it, so no release may change it.
func newAnswerKey(owner, content []string) answerKey {
	const salt = "samekey proxy answer"
	whose, what := secret.AppendParts(nil, owner...), secret.AppendParts(nil, content...)
	return secret.Key(salt).Digest(string(whose), string(what))
}

func (k answerKey) of(part string) secret.Key { return secret.Key(k).Digest(part) }

func (k answerKey) seal(a answer) storedAnswer {
	stored := a.plain()
	stored.header = append([]byte(sealedMark), k.of("header").Seal(string(stored.header))...)
	stored.body = k.of("body").Seal(string(stored.body))
	return stored
}

// plain is for an answer that holds nothing but the result's id.
func (a answer) plain() storedAnswer {
	// Not JSON, because a header's bytes need not be UTF-8.
	var header bytes.Buffer
	_ = gob.NewEncoder(&header).Encode(a.header) // a map of strings always encodes
	return storedAnswer{a.status, header.Bytes(), a.body, a.resultID}
}

// open reads a stored answer, whether it is sealed or plain.
func (k answerKey) open(stored storedAnswer) (answer, error) {
	if sealed, isSealed := bytes.CutPrefix(stored.header, []byte(sealedMark)); isSealed {
		header, err := k.of("header").Open(sealed)
		if err != nil {
			return answer{}, err
		}
		body, err := k.of("body").Open(stored.body)
		if err != nil {
			return answer{}, err
		}
		stored.header, stored.body = []byte(header), []byte(body)
	}
	a := answer{status: stored.status, body: stored.body, resultID: stored.resultID}
	err := gob.NewDecoder(bytes.NewReader(stored.header)).Decode(&a.header)
	return a, err
}
