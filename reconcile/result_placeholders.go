package reconcile

import (
	"slices"
	"strings"
)

// manyRequests is how many unrelated requests must share a result id for it to identify nothing.
// Two may be a request and its correction.
const manyRequests = 3

// acknowledgements are words that are never an id, however few requests are answered with them.
var acknowledgements = []string{"ok", "OK", "success", "true", "accepted", "queued", "null", "none"}

// IsAcknowledgement reports whether what was given as a result's id is such a word as "ok".
func IsAcknowledgement(resultID string) bool { return slices.Contains(acknowledgements, resultID) }

// forgetPlaceholders takes out of the answers any result id that many unrelated requests share,
// such as "ok". Left in, it would make two sends look like one, and let one's refund undo them all.
// The records themselves are left as they are.
func (ns *namespace) forgetPlaceholders(records []*Record) {
	placeholders := ns.placeholders(records)
	for i, r := range records {
		if placeholders[r.ResultID] && !r.aboutResult() {
			plain := *r
			plain.Outcome, plain.ResultID = ns.outcome(r), ""
			records[i] = &plain
		}
	}
}

// placeholders goes by answers to one operation under different keys. A replay names another
// request's result by right, and so does a call on a result that was there before.
func (ns *namespace) placeholders(records []*Record) map[string]bool {
	var answers []*Record
	for _, r := range records {
		if r.isAttempt() && !r.markedReplayed() && !r.NoticesMoney() && (r.Key != "" || r.fromCaller()) && r.madeResult() != "" {
			answers = append(answers, r)
		}
	}
	byResult := func(a, b *Record) int {
		if order := strings.Compare(a.ResultID, b.ResultID); order != 0 {
			return order
		}
		return strings.Compare(a.Operation, b.Operation)
	}
	slices.SortFunc(answers, func(a, b *Record) int {
		if order := byResult(a, b); order != 0 {
			return order
		}
		return byTime(a, b)
	})
	placeholders := map[string]bool{}
	for _, word := range acknowledgements {
		placeholders[word] = true
	}
	for same := range runs(answers, byResult) {
		if len(same) > 1 && ns.manyUnrelated(same) {
			placeholders[same[0].ResultID] = true
		}
	}
	return placeholders
}

func (ns *namespace) manyUnrelated(answers []*Record) bool {
	unrelated := make([]Request, 0, manyRequests)
	for _, r := range answers {
		next := Request{Key: r.Key, EventID: r.EventID, Subject: r.Subject, Material: r.Material, ContentType: r.ContentType, Time: r.Time}
		related := func(known Request) bool {
			return next.Key != "" && next.Key == known.Key || ns.profile.Agree(known, next)
		}
		if slices.ContainsFunc(unrelated, related) {
			continue
		}
		// Without keys, not even two can be one request answered with the other's result.
		if unrelated = append(unrelated, next); len(unrelated) == manyRequests || len(unrelated) == 2 && unrelated[0].Key+next.Key == "" {
			return true
		}
	}
	return false
}
