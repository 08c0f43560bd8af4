package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
)

// NewToken makes a random credential. The prefix tells people and secret scanners what it is.
func NewToken(prefix string) string { return prefix + "_" + rand.Text() }

// HashToken is the form in which a credential is stored. Tokens are random, so a fast hash is enough.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// NewSigningSecret makes a Standard Webhooks secret.
func NewSigningSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
