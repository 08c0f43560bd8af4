package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samekey/samekey/reconcile/material"
)

// Outcome says how an attempt ended, reading the answer as this receiver means it.
func (p Profile) Outcome(r *Record) Outcome { return p.outcome(p.read(r), noAnswer) }

// outcome is for a record that has been read.
func (ns *namespace) outcome(r *Record) Outcome { return ns.profile.outcome(r, noAnswer) }

// noAnswer stands for the body of an answer that has been read into its record.
var noAnswer material.Document

// read returns the record as the rules take it, which for most is the record itself. What it adds
// is cheap to tell from the record, so the event and subject are left to be found when needed.
func (p *Profile) read(r *Record) *Record {
	key, contentType := BareKey(r.Key), p.contentType(r.Material, r.ContentType)
	reversal := p.reversalOf(r)
	if r.Response == "" && reversal == nil && key == r.Key && contentType == r.ContentType {
		return r
	}
	read := *r
	read.Key, read.ContentType = key, contentType
	body := material.ReadDocument(string(r.Response))
	if r.Response != "" {
		p.fillFromResponse(&read, body)
	}
	if reversal != nil {
		read.Reverses = cmp.Or(r.Reverses, reversal.result(p, &read, body))
		if read.ResultID == "" && body.First("/id") == read.Reverses {
			read.ResultID = read.Reverses // The answer is the result itself, so its state is that result's.
		}
	}
	return &read
}

func (p *Profile) fillFromResponse(r *Record, body material.Document) {
	code := body.First(p.ErrorFrom...)
	if code == "" && r.Status >= 300 {
		code = body.First(p.FailureFrom...)
	}
	// Some APIs write 0 for no error, and some put an HTTP status where others have a state.
	state := p.stateIn(body)
	if strings.Trim(state, "0123456789") == "" {
		state = ""
	}
	if code == "0" || code == blankProblem {
		code = ""
	}
	toldResult := r.ResultID != ""
	result := body.First(p.ResultFrom...)
	if r.Status == statusConflict && r.Key != "" && !p.ChecksMaterial {
		result = existingResult(body, result, code)
	}
	if declined := body.First("/error/*/id"); r.Status == statusDeclined && p.kindOf(declined, "").Prefix != "" {
		// A decline may leave a payment that waits for another card. The caller's books may name it all the same.
		result, state = declined, body.First("/error/*/status")
	}
	r.ResultID = cmp.Or(r.ResultID, asName(result))
	r.ErrorCode = cmp.Or(r.ErrorCode, asName(code))
	if r.ResultID != "" || r.Status/100 == 2 {
		r.State = cmp.Or(r.State, asName(state))
	}
	if r.ResultID != "" {
		r.Alias = cmp.Or(r.Alias, asName(strings.Join(body.All(p.AliasFrom...), " ")))
	}
	if p.LivemodeFrom != "" && r.Livemode == nil && body.First(p.LivemodeFrom) == "false" {
		r.Livemode = new(false)
	}
	if !r.isAttempt() || r.Outcome != "" {
		return
	}

	outcome := p.outcome(r, body)
	unread := !body.Whole && (r.ResultID == "" || r.State == "" && len(p.StateFrom) > 0)
	// A page of HTML may well be whole, and still not be the receiver's answer.
	unread = unread || r.ResultID == "" && strings.HasPrefix(strings.TrimSpace(string(r.Response)), "<")
	// An error beside an id, with no state to settle it: the id may be that of another object.
	unread = unread || code != "" && r.State == ""
	if outcome.Success() && p.NeedsBody && !toldResult && unread {
		outcome = OutcomeUnknown
	}
	if outcome != p.outcome(r, noAnswer) {
		r.Outcome = outcome
	}
}

func (p *Profile) stateIn(body material.Document) string {
	state := strings.ToLower(body.First(p.StateFrom...))
	for _, rule := range p.StateWhen {
		if rule.State == state && strings.EqualFold(body.First(rule.Path), rule.Is) {
			return rule.Means
		}
	}
	return state
}

// blankProblem is the type of a problem document that has none.
const blankProblem = "about:blank"

// leftUnanswered are the statuses that servers and load balancers log when a client timed out or hung up.
var leftUnanswered = []int{408, 460, 499}

func (p *Profile) outcome(r *Record, body material.Document) Outcome {
	code := r.ErrorCode
	if code == blankProblem {
		code = ""
	}
	success := r.Status/100 == 2 || r.Status == 0 && r.ResultID != ""
	inFlight := closestMatch(p.InFlight, r.Status, code, &body)
	conflict := closestMatch(p.Conflict, r.Status, code, &body)
	switch {
	case r.Outcome != "":
		return r.Outcome
	case inFlight != matchesNot && inFlight >= conflict:
		return OutcomeInFlight
	case conflict != matchesNot, r.Type == TypeConflict:
		return OutcomeConflict
	case closestMatch(p.Rejected, r.Status, code, &body) != matchesNot:
		return OutcomeRejected
	case success && code != "" && r.ResultID == "":
		return OutcomeUnknown
	case success && r.ResultID == "" && r.isAttempt() && p.mustName(r.Operation):
		return OutcomeUnknown
	case success && r.Replayed != nil && *r.Replayed:
		return OutcomeReplayed
	case success:
		return OutcomeAccepted
	case r.Status/100 == 4 && !slices.Contains(leftUnanswered, r.Status):
		return OutcomeRejected
	}
	return OutcomeUnknown // A timeout or a 500 may have committed.
}

func (p *Profile) mustName(operation string) bool {
	needs := p.needsResult(operation)
	return needs != nil && *needs
}

func (rule AnswerRule) matches(status int, code string, body material.Document) bool {
	return (rule.Status == 0 || rule.Status == status) &&
		(rule.Code == nil || strings.EqualFold(*rule.Code, code)) &&
		(rule.Says == "" || strings.Contains(strings.ToLower(message(body)), strings.ToLower(rule.Says))) &&
		(rule.Has == "" || body.Has(rule.Has)) &&
		(rule.Mentions == "" || strings.Contains(strings.ToLower(code+" "+body.First("/title")), strings.ToLower(rule.Mentions)))
}

// A closeness is how much of an answer a rule goes by. Where an answer matches both "still running"
// and "other content", the closer rule wins, and "still running" wins a tie.
type closeness int

const (
	matchesNot closeness = iota
	matchesStatus
	matchesMention
	matchesExactly
)

func closestMatch(rules []AnswerRule, status int, code string, body *material.Document) closeness {
	closest := matchesNot
	for i := range rules {
		switch rule := &rules[i]; {
		// These spare most answers the call.
		case rule.Status != 0 && rule.Status != status, code == "" && rule.Code != nil && *rule.Code != "":
		case !rule.matches(status, code, *body):
		case rule.Code != nil || rule.Says != "" || rule.Has != "":
			return matchesExactly
		case rule.Mentions != "":
			closest = matchesMention
		default:
			closest = max(closest, matchesStatus)
		}
	}
	return closest
}
