package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

// Verification asks what an operator found on looking a request up at the receiver.
type Verification struct {
	Visit
	// Typed is the form so far, and Answered says whether found or not was chosen in it.
	Typed    cases.Verification
	Answered bool
	// Contradicts is set once the operator has been told that the finding goes against what is on record.
	Contradicts bool
}

// SendParameter names the send that the form starts on.
const SendParameter = "send"

// CorrectionURL leads to the form, on the send that a finding was about.
func CorrectionURL(v Visit, finding *cases.StoredRecord) string {
	address := v.URL("/verify")
	if finding.Key == "" {
		return address
	}
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + SendParameter + "=" + url.QueryEscape(finding.Key)
}

// Sends lists those that the form can be about, the one to start on first.
func (v Verification) Sends() []reconcile.Send {
	sends := v.Detail.Lookups()
	return sends[:min(len(sends), mostResults)]
}

// Chosen reports whether a send is the one that the form is about.
func (v Verification) Chosen(send reconcile.Send) bool {
	return cases.LookupName(send) == cmp.Or(v.Typed.Key, cases.LookupName(v.Sends()[0]))
}

// IsReissue reports whether a send is under a key that the case issued.
func (v Verification) IsReissue(send reconcile.Send) bool {
	return slices.Contains(cases.IssuedKeys(&v.Detail.Case), send.Request.Key)
}

// KeyForgotten reports whether the receiver has probably forgotten the key by now.
func (v Verification) KeyForgotten(now time.Time) bool {
	return now.Sub(v.Detail.First) >= v.Detail.Profile.RetentionOf(v.Detail.Operation)
}

// AboutOwnKey reports whether the form is about the key that the versions were sent under.
func (v Verification) AboutOwnKey() bool {
	return v.Chosen(reconcile.Send{Request: v.Detail.Incoming})
}

// NeedsVersion reports whether finding the key would leave open which request it holds.
func (v Verification) NeedsVersion() bool {
	inDoubt := v.Detail.Obstructs(reconcile.RecommendReissue, reconcile.ObstacleOutcomeUnknown)
	return inDoubt && v.AboutOwnKey() && len(v.Versions()) > 0
}

// Versions lists one record for each different content that was tried under the case's own key, if there were several.
func (v Verification) Versions() []reconcile.Record {
	const most = 10
	var versions []reconcile.Record
	seen := map[reconcile.Digest]bool{}
	for _, r := range v.Detail.Records {
		if r.Material == "" || r.Voided || r.Type == reconcile.TypeVerification || r.Key != v.Detail.Incoming.Key || r.Key == "" {
			continue
		}
		if fingerprint := v.Detail.Profile.Fingerprint(r.Material, r.ContentType); !seen[fingerprint] && len(versions) < most {
			seen[fingerprint] = true
			versions = append(versions, r.Record)
		}
	}
	if len(versions) < 2 {
		return nil
	}
	return versions
}
