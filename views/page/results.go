package page

import (
	"slices"

	"github.com/samekey/samekey/reconcile"
)

// mostResults is how many of a request's results are set side by side.
const mostResults = 12

// A Passage is one time that the request reached, or may have reached, the receiver.
type Passage struct {
	reconcile.Result
	Status Label
	News   []Label
	// Description is what the receiver shows the result as.
	Description string
	// Perhaps is what was asked, where that is not proved to be this request.
	Perhaps *reconcile.Request
}

// Passages lists the first of those that are worth setting side by side, and counts the rest: all
// of a duplicate's, and for any other case those beside the original.
func (v Visit) Passages() (shown []Passage, more int) {
	var all []Passage
	if v.Detail.Cause == reconcile.CauseRepeatedEffect {
		for _, result := range v.Detail.Live() {
			all = append(all, Passage{Result: result, Status: Progress(reconcile.Send{Fate: reconcile.FateSucceeded, State: result.State})})
		}
	} else {
		all = v.sendPassages()
	}
	slices.SortStableFunc(all, func(a, b Passage) int { return a.Time.Compare(b.Time) })
	shown = all[:min(len(all), mostResults)]
	return shown, len(all) - len(shown)
}

func (v Visit) sendPassages() []Passage {
	sends := slices.Concat(v.Detail.Reissued, v.Detail.Sends)
	if live := v.Detail.Live(); len(live) >= 2 && slices.ContainsFunc(live, func(r reconcile.Result) bool { return r.ID == v.Detail.Original.ResultID }) {
		sends = append(sends, v.Detail.Original)
	}
	proved := len(sends)
	sends = append(sends, v.Detail.Perhaps...)
	var passages []Passage
	seen := map[reconcile.Digest]bool{}
	for i, send := range sends {
		if !seen[send.Record] {
			seen[send.Record] = true
			result := reconcile.Result{
				ID: send.ResultID, Key: send.Request.Key, Time: send.First,
				Amount: send.Amount, Money: send.Money, Booked: send.Booked, Reissued: i < len(v.Detail.Reissued),
			}
			passage := Passage{Result: result, Status: Progress(send), News: MoneyNews(send), Description: v.descriptionOf(send.ResultID)}
			if i >= proved {
				passage.Perhaps = &send.Request
			}
			passages = append(passages, passage)
		}
	}
	return passages
}

func (v Visit) descriptionOf(result string) string {
	for i := range v.Detail.Records {
		if r := &v.Detail.Records[i]; r.ResultID == result && r.Description != "" {
			return Clip(r.Description, 160)
		}
	}
	return ""
}

// Repeated reports whether the case is about one request that happened, or may have, several times.
func (v Visit) Repeated() bool {
	return v.Detail.Kind == reconcile.KindDuplicate || v.Detail.Kind == reconcile.KindPossibleDuplicate || len(v.Detail.Live()) >= 2
}

// LastWord is the latest that one side has said about the case's request, or nil.
func (v Visit) LastWord(side reconcile.Side) *Entry {
	for i := range slices.Backward(v.Detail.Records) {
		r := &v.Detail.Records[i]
		if r.Side == side && !r.Voided && r.Key == v.Detail.Incoming.Key && r.Type != reconcile.TypeState && r.Type != reconcile.TypeEffect {
			return v.recordEntry(r)
		}
	}
	return nil
}

// Received lists what the case's customer got, or may have got. An original for someone else does not count.
func (v Visit) Received() []reconcile.Send {
	const most = 3
	var received []reconcile.Send
	d := v.Detail
	elsewhere := slices.Concat(d.Around.Resent, d.Around.PerhapsResent)
	for _, send := range slices.Concat([]reconcile.Send{d.Original}, d.Sends, d.Perhaps, d.Reissued, elsewhere) {
		theirs := send.Request.Subject == "" || v.Detail.Subject == "" || send.Request.Subject == v.Detail.Subject
		known := slices.ContainsFunc(received, func(other reconcile.Send) bool { return other.Record == send.Record })
		if theirs && !known && send.Fate != reconcile.FateFailed && len(received) < most {
			received = append(received, send)
		}
	}
	return received
}
