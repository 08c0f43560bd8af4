package reconcile

import (
	"regexp"
	"strings"
)

// usualCancellation stands for the calls that cancel a result at a receiver whose profile lists none.
var usualCancellation Reversal

var (
	cancels = regexp.MustCompile(`(?i)(^|[/_.:-])(cancel|cancell?ations?|void)(_?[a-z]+)?/?$`)
	// To delete one of these is to be done with it, and undoes nothing.
	consumed = regexp.MustCompile(`(?i)message|queue|mail|job|task|lock|lease|notification|event`)
)

func (p *Profile) looksLikeCancellation(r *Record) bool {
	if p.Name != Generic || len(p.Reversals) > 0 || r.Amount != "" || !r.isAttempt() {
		return false
	}
	_, path := splitOperation(r.Operation)
	if r.hasMethod("DELETE") {
		return !consumed.MatchString(path)
	}
	// The first letters are left off, since they may be capitals.
	return (strings.Contains(path, "ancel") || strings.Contains(path, "oid")) && cancels.MatchString(path) && !p.isRead(r)
}

// cancelledBy is the id at the end of a cancellation's path or, failing any, the one id in its body.
func (p *Profile) cancelledBy(r *Record) string {
	// A short number may just as well be that of another sort of object.
	isID := func(text string) bool {
		const shortestNumber = 6
		number := strings.Trim(text, "0123456789.") == ""
		return looksLikeID(text) && !strings.Contains(text, " ") && (!number || len(text) >= shortestNumber)
	}
	_, path := splitOperation(r.Operation)
	if !r.hasMethod("DELETE") {
		path = cancels.ReplaceAllString(path, "")
	}
	if last := path[strings.LastIndexByte(path, '/')+1:]; isID(last) {
		return asName(last)
	}
	var ids []string
	for pointer, text := range p.scope().Texts(p.content(r.Material, r.ContentType), clockAt(r.Time)) {
		name := nameOfField(string(pointer))
		if namesMeasure.MatchString(name) {
			return "" // Only a part may be meant.
		}
		if isID(text) && text != r.Key && text != r.EventID && text != r.Subject && !namesPerson.MatchString(name) {
			ids = append(ids, text)
		}
	}
	if len(ids) != 1 || r.hasMethod("DELETE") {
		return ""
	}
	return asName(ids[0])
}
