package kit

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// DeriveID returns the one id of a step that follows from a result: a queue task, a provider
// attempt, a callback, a ledger event. Use it as that step's own idempotency key, and no replay
// upstream can cause the step twice. It is a UUID, and the same in every release.
func DeriveID(resultID, stage string) string { return uuidOf("effect", resultID, stage) }

// digestOf hashes each part after its length, so that no two lists share a digest.
func digestOf(parts ...string) []byte {
	var text []byte
	for _, part := range parts {
		text = append(binary.BigEndian.AppendUint32(text, uint32(len(part))), part...)
	}
	digest := sha256.Sum256(text)
	return digest[:]
}

// uuidOf is digestOf as a version 8 UUID, since 36 characters fit every receiver's limit.
func uuidOf(parts ...string) string {
	d := digestOf(parts...)
	d[6] = d[6]&0x0f | 0x80
	d[8] = d[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", d[:4], d[4:6], d[6:8], d[8:10], d[10:16])
}
