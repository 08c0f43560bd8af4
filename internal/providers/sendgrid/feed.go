package sendgrid

import (
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/x509"
	_ "embed"
	"encoding/base64"

	"github.com/samekey/samekey/ingest/feeds"
)

//go:embed feed.jq
var program string

var feed = feeds.Feed{
	Format: "sendgrid-events", Title: "SendGrid’s events", Program: program, Signature: &signature,
	Marks: []string{"event sg_event_id", "event sg_message_id"},
	Gives: "Which emails were delivered, bounced or dropped.",
	Steps: []string{
		"In SendGrid’s settings, add an Event Webhook at this source’s address.",
		"Choose the events Processed, Deferred, Delivered, Bounced and Dropped.",
		"Turn on its signature verification, and paste the verification key here.",
		"In your own records, report one send for each recipient: SendGrid gives them all the same id.",
	},
}

// SendGrid's library sets no limit on the signed time, and SendGrid goes on retrying for a day. A
// request that is played again adds nothing, since its records count once.
var signature = feeds.Signature{
	Secret: "verification key", Shape: "is a public key in base64",
	Fits: func(secret string) bool { return publicKey(secret) != nil },
	Verify: func(secret string, d feeds.Delivery) error {
		const header = "X-Twilio-Email-Event-Webhook-"
		signature, err := base64.StdEncoding.DecodeString(d.Header.Get(header + "Signature"))
		if err != nil || len(signature) == 0 {
			return feeds.Unsigned(header + "Signature header")
		}
		sum := sha256.New()
		sum.Write([]byte(d.Header.Get(header + "Timestamp")))
		sum.Write(d.Body)
		if key := publicKey(secret); key == nil || !ecdsa.VerifyASN1(key, sum.Sum(nil), signature) {
			return feeds.ErrWrongSignature
		}
		return nil
	},
}

func publicKey(secret string) *ecdsa.PublicKey {
	encoded, _ := base64.StdEncoding.DecodeString(secret) // what is left of bad text is no key either
	parsed, _ := x509.ParsePKIXPublicKey(encoded)
	key, _ := parsed.(*ecdsa.PublicKey)
	return key
}
