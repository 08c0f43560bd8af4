package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/reconcile"
)

// Lookups lists the sends that a finding can be about: the unanswered ones first.
func (c *Case) Lookups() []reconcile.Send {
	var sends []reconcile.Send
	for _, send := range slices.Concat(c.Reissued, []reconcile.Send{c.Original}, c.Sends, c.Perhaps) {
		sameLedger := func(known reconcile.Send) bool { return LookupName(known) == LookupName(send) }
		if !slices.ContainsFunc(sends, sameLedger) {
			sends = append(sends, send)
		}
	}
	for _, key := range IssuedKeys(c) {
		if !c.sentUnder(key) {
			sends = append(sends, reconcile.Send{Request: reconcile.Request{Key: key}, Fate: reconcile.FateUnknown})
		}
	}
	answered := func(send reconcile.Send) bool {
		return send.Fate != reconcile.FateUnknown || send.Record == reconcile.Digest{}
	}
	unanswered := slices.DeleteFunc(slices.Clone(sends), answered)
	return append(unanswered, slices.DeleteFunc(sends, func(send reconcile.Send) bool { return !answered(send) })...)
}

// LookupName is what a [Verification] calls a send: its key or, without one, its record's digest.
func LookupName(send reconcile.Send) string { return cmp.Or(send.Request.Key, send.Record.String()) }

// TriedSince reports whether the send of a [LookupName] has an attempt after some time.
func TriedSince(c *Case, name string, at time.Time) bool {
	send, err := c.lookedUp(name)
	return err == nil && send.Last.After(at)
}

// lookedUp finds the send that a finding is about. It never guesses among several.
func (c *Case) lookedUp(name string) (reconcile.Send, error) {
	sends := c.Lookups()
	switch {
	case name != "" || len(IssuedKeys(c)) > 0:
	case len(sends) == 1:
		return sends[0], nil
	case len(c.Keys) == 1 && !slices.ContainsFunc(sends, func(send reconcile.Send) bool { return send.Request.Key == "" }):
		name = c.Keys[0]
	}
	names := make([]string, len(sends))
	for i, send := range sends {
		if names[i] = LookupName(send); names[i] == name {
			return send, nil
		}
	}
	return reconcile.Send{}, fault.Invalid.New("Say which of the case's sends you looked up.").With("field", "key").With("keys", names)
}

// FindingsByHand picks out of a case's records the findings that people recorded, and that still count.
func FindingsByHand(evidence []StoredRecord) []StoredRecord {
	return slices.DeleteFunc(slices.Clone(evidence), func(e StoredRecord) bool {
		return e.Type != reconcile.TypeVerification || !e.ByOperator || e.Voided
	})
}

// A Lookup is a finding, ready to be stored.
type Lookup struct {
	Record reconcile.Record
	// Corrected are the earlier findings that must stop counting.
	Corrected []StoredRecord
	// Stays is the result that goes on counting, though the look-up found nothing.
	Stays string
}

// Finds makes a record of what a person found. It refuses another customer's result, and wants a
// finding that goes against anything else on record to be confirmed.
func (c *Case) Finds(found Verification, known OnRecord, in Circumstances) (Lookup, error) {
	send, err := c.lookedUp(found.Key)
	if err != nil {
		return Lookup{}, err
	}
	l := Lookup{Record: reconcile.Record{
		Type: reconcile.TypeVerification, Time: in.Now, Receiver: c.Receiver, Account: c.Account,
		Key: send.Request.Key, Outcome: reconcile.OutcomeRejected,
	}}
	if l.Record.Key == "" {
		tieWithoutKey(&l.Record, send, known.Evidence)
	}
	if err := found.describe(&l.Record, known.Evidence); err != nil {
		return Lookup{}, err
	}
	l.follow(send, known.Evidence)

	why := l.contradiction(send)
	if found.Found {
		send.Request.Subject = cmp.Or(send.Request.Subject, c.Subject)
		if err := known.refuseStranger(send); err != nil {
			return Lookup{}, err
		}
		why = strings.TrimSpace(why + " " + known.otherHolder(send, found.ResultID, in.Profile))
	} else if l.Stays = known.resultThatStays(send, l.Corrected); l.Stays != "" {
		why = strings.TrimSpace(fmt.Sprintf(stays, l.Stays) + " " + why)
	}
	if why != "" && !found.Corrects {
		return Lookup{}, NeedsAcknowledgement.New("%s", why).With("field", "corrects")
	}
	ingest.Seal(&l.Record)
	return l, nil
}

const stays = "The records name its result %s, which will go on counting: its key may just have expired. " +
	"Look for it by that id, and confirm only if it is not there either."

// follow puts the finding after what it speaks of, even if another clock ran ahead, and notes the
// earlier findings that it corrects.
func (l *Lookup) follow(send reconcile.Send, evidence []StoredRecord) {
	r, after := &l.Record, send.Last
	for _, e := range evidence {
		if e.Type != reconcile.TypeVerification || e.Voided || e.Key != r.Key || r.Key == "" && e.RequestID != r.RequestID {
			continue
		}
		if e.Time.After(after) {
			after = e.Time
		}
		sentSince := !e.Outcome.Success() && send.Last.After(e.Time)
		if e.ByOperator && !sentSince && (e.Outcome != r.Outcome || e.ResultID != r.ResultID) {
			l.Corrected = append(l.Corrected, e)
		}
	}
	if !r.Time.After(after) {
		r.Time = after.Add(time.Millisecond)
	}
}

// tieWithoutKey names what the engine groups a send by when it has no key.
func tieWithoutKey(r *reconcile.Record, send reconcile.Send, evidence []StoredRecord) {
	r.RequestID, r.ResultID = send.Record.String(), send.ResultID
	if i := slices.IndexFunc(evidence, func(e StoredRecord) bool { return e.Digest == send.Record }); i >= 0 {
		r.RequestID = cmp.Or(evidence[i].RequestID, r.RequestID)
	}
}

func (found Verification) describe(r *reconcile.Record, evidence []StoredRecord) error {
	switch {
	case !found.Found:
		return nil
	case found.ResultID == "":
		return fault.Invalid.New("Give the id of the result that you found.").With("field", "result_id")
	}
	r.Outcome, r.ResultID = reconcile.OutcomeAccepted, found.ResultID
	if found.Holds == (reconcile.Digest{}) {
		return nil
	}
	i := slices.IndexFunc(evidence, func(e StoredRecord) bool { return e.Digest == found.Holds })
	if i < 0 {
		return fault.Invalid.New("The record named in holds is not one of this case's.").With("field", "holds")
	}
	held := evidence[i]
	r.Operation, r.EventID, r.EventVersion, r.Subject = held.Operation, held.EventID, held.EventVersion, held.Subject
	r.Material, r.ContentType = held.Material, held.ContentType
	return nil
}

// contradiction says what a finding goes against, or is empty. A mistyped id would otherwise make a duplicate.
func (l *Lookup) contradiction(send reconcile.Send) string {
	r, corrected := &l.Record, l.Corrected
	const replace = " If you are sure, confirm that this corrects it, and the earlier finding stops counting."
	switch last := len(corrected) - 1; {
	case last >= 0 && corrected[last].Outcome.Success():
		return fmt.Sprintf("An earlier finding says that it is there, as %s.%s", corrected[last].ResultID, replace)
	case last >= 0:
		return "An earlier finding says that it is not there." + replace
	case r.Outcome.Success() && send.ResultID != "" && send.ResultID != r.ResultID:
		return fmt.Sprintf("The records name its result %s. Another id means that it went through twice: confirm only if you are sure.", send.ResultID)
	}
	return ""
}
