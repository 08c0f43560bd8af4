package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest/redaction"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// A builder makes records one after another, whatever their format, reusing its buffers. The
// values of one record are gathered in one buffer, so that all its strings are one allocation.
type builder struct {
	Options
	clock   clock
	amounts amountReader
	// mapper and defaults are set for a file.
	mapper   *mapper
	defaults Binding

	values  [len(fields)]gathered
	text    []byte
	unknown []byte
	// plain is set while the values come from plain JSON.
	plain bool

	flat flat
	// rawBody and nestedBody say how the record's bodies were given: as strings, or as JSON.
	rawBody, nestedBody bool
	// untimed is set where the record's time is that of its arrival.
	untimed bool
	// sealsLater leaves digests to a [sealer].
	sealsLater bool
	digests    digester
	// built counts the records that were begun, and bytes the size of those in the present batch.
	built, bytes int

	forRecords, forRejections material.Redactor
	// redacting is the receiver that forRecords was made for under the present options.
	redacting string
	// lastMaterial is what forRecords made of the last, since both sides and every retry repeat it.
	lastMaterial redacted
}

type redacted struct{ given, kept reconcile.Body }

// gathered is where a field's value lies in the builder's text.
type gathered struct {
	start, end int
	shape      shape
	given      bool
}

// A flaw is why a record is rejected. Its error continues a sentence that begins with the field.
type flaw struct {
	field string
	err   error
}

var (
	errRequired = errors.New("is required")
	errRedacted = errors.New("was taken for a secret when this was first rejected, so send the record again")
	// unsent is no fault: the row is skipped.
	unsent = &flaw{err: errors.New("a row that has not been sent yet")}
)

func (b *builder) configure(o Options) {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	o.Binding.Receiver = fold(o.Binding.Receiver)
	b.Options, b.clock, b.redacting = o, clock{now: o.Now, zone: time.UTC}, ""
}

func (b *builder) begin() {
	b.values, b.text, b.unknown = [len(fields)]gathered{}, b.text[:0], b.unknown[:0]
	b.flat, b.rawBody, b.nestedBody, b.untimed = flat{}, false, false, false
	b.built++
}

// gather takes what was appended to the text since start as a field's value.
func (b *builder) gather(f field, start int, s shape) {
	b.values[f] = gathered{start, len(b.text), s, true}
}

func (b *builder) gatheredText(f field) string {
	return string(b.text[b.values[f].start:b.values[f].end])
}

func (b *builder) readsExport() bool { return b.mapper != nil && b.mapper.feed.Export != nil }

// finish checks, redacts and seals what was gathered, leaving the record in b.flat.
func (b *builder) finish() *flaw {
	text := string(b.text)
	for f := range b.values {
		value := &b.values[f]
		if value.end == value.start {
			continue
		}
		set := b.set
		if field(f).isLate() {
			set = b.keepLate
		}
		if err := set(field(f), text[value.start:value.end], value.shape); err != nil {
			return &flaw{field(f).String(), err}
		}
	}
	if b.isUnsent() {
		return unsent
	}
	if b.mapper != nil && b.mapper.keyMissing && b.flat.Type != reconcile.TypeState && b.flat.Type != reconcile.TypeEffect {
		return &flaw{"key", errNotWhereMapped}
	}
	if b.nestedBody && !b.rawBody && !material.IsJSON(b.flat.ContentType) {
		b.flat.ContentType = "" // it says how to read a string, and there is none
	}
	b.defaults.fill(&b.flat.Record)
	if flaw := b.Binding.apply(&b.flat.Record); flaw != nil {
		return flaw
	}
	b.flat.normalise()
	b.redact()
	if mayHaveLateMembers(b.flat.Extra) {
		b.flat.readExtra()
	}
	if b.mapper != nil && b.flat.Type == reconcile.TypeAttempt && !Answered(&b.flat.Record) {
		b.flat.Outcome = b.mapper.outcome
	}
	if flaw := checkRequired(b.asRead()); flaw != nil {
		return flaw
	}
	if b.sealsLater && !b.untimed {
		return nil
	}
	arrived := b.flat.Time
	if b.untimed {
		b.flat.Time = time.Time{} // so that the same item, sent again later, is the same record
	}
	b.flat.Digest = b.digests.of(&b.flat)
	b.flat.Time = arrived
	return nil
}

// Answered reports whether a record says anything of how its request was answered.
func Answered(r *reconcile.Record) bool {
	return r.Status != 0 || r.Outcome != "" || r.ResultID != "" || r.ErrorCode != "" || r.Response != ""
}

// isUnsent knows an outbox's row that is still waiting: it says that there were 0 attempts, and
// has neither an answer nor a decision.
func (b *builder) isUnsent() bool {
	r, given := &b.flat, func(f field) bool { return b.values[f].end > b.values[f].start }
	if !given(attemptsField) || r.Attempts > 0 || cmp.Or(r.Type, reconcile.TypeAttempt) != reconcile.TypeAttempt {
		return false
	}
	return r.Status == 0 && r.ResultID == "" && r.ErrorCode == "" && r.Decision == "" && !given(responseField) &&
		cmp.Or(r.Outcome, reconcile.OutcomeUnknown) == reconcile.OutcomeUnknown
}

// size is about what the record takes in a batch.
func (b *builder) size() int {
	const recordOverhead = 512
	return len(b.text) + len(b.unknown) + recordOverhead
}

// admit adds a finished record to the batch. It returns the flaw if that is one to reject it for.
func (b *builder) admit(batch *Batch, flaw *flaw) *flaw {
	b.bytes += b.size()
	switch flaw {
	case nil:
		batch.Records = append(batch.Records, b.flat.record())
	case unsent:
		batch.skip(unsent.err.Error())
	default:
		return flaw
	}
	return nil
}

// asRead lets a state's response supply its result and state.
func (b *builder) asRead() *reconcile.Record {
	if r := &b.flat.Record; r.Response == "" || r.Type == reconcile.TypeAttempt {
		return r
	}
	return new(b.Config.Profile(b.flat.Receiver).Filled(b.flat.Record))
}

func (binding Binding) fill(r *reconcile.Record) {
	if r.Type != reconcile.TypeVerification {
		r.Side = cmp.Or(r.Side, binding.Side)
	}
	r.Caller, r.Receiver = cmp.Or(r.Caller, binding.Caller), cmp.Or(r.Receiver, binding.Receiver)
}

func (binding Binding) apply(r *reconcile.Record) *flaw {
	r.Receiver = fold(r.Receiver)
	if flaw := inherit("side", &r.Side, binding.Side); flaw != nil {
		return flaw
	}
	if flaw := inherit("caller", &r.Caller, binding.Caller); flaw != nil {
		return flaw
	}
	return inherit("receiver", &r.Receiver, binding.Receiver)
}

func inherit[Name ~string](field string, claimed *Name, bound Name) *flaw {
	if *claimed == "" {
		*claimed = bound
	}
	if bound != "" && *claimed != bound {
		return &flaw{field, fmt.Errorf("must be %q or absent, because this source is bound to it", bound)}
	}
	return nil
}

func checkRequired(r *reconcile.Record) *flaw {
	isState, isEffect, isVerification := r.Type == reconcile.TypeState, r.Type == reconcile.TypeEffect, r.Type == reconcile.TypeVerification
	missing := func(field string) *flaw {
		return &flaw{field, fmt.Errorf("%w when the type is %s", errRequired, r.Type)}
	}
	switch {
	case r.Time.IsZero():
		return &flaw{"time", errRequired}
	case r.Receiver == "":
		return &flaw{"receiver", errRequired}
	case material.IsRedacted(r.Key):
		return &flaw{"key", errRedacted}
	case (isState || isEffect) && r.ResultID == "":
		return missing("result_id")
	case isState && r.State == "":
		return missing("state")
	case isEffect && r.Stage == "":
		return missing("stage")
	case isEffect && r.EffectID == "":
		return missing("effect_id")
	case isVerification && r.Side != reconcile.SideReceiver:
		return &flaw{"side", errors.New("must be receiver on a verification")}
	case isVerification && r.Outcome != reconcile.OutcomeAccepted && r.Outcome != reconcile.OutcomeRejected:
		return &flaw{"outcome", errors.New("must be accepted (found) or rejected (not there) on a verification")}
	}
	return nil
}

func (b *builder) redact() {
	r := &b.flat
	if len(b.unknown) > 0 {
		r.Extra = reconcile.Body("{" + string(b.unknown[len(","):]) + "}")
	}
	if b.KeepSecrets {
		return
	}
	redactor := b.redactorFor(r.Receiver)
	redaction.AllButMaterial(redactor, b.Config, &r.Record)
	if r.Material != b.lastMaterial.given {
		b.lastMaterial = redacted{r.Material, redaction.Body(redactor, r.Material)}
	}
	r.Material = b.lastMaterial.kept
	r.stored.Material = redaction.Body(redactor, r.stored.Material)
}

func (b *builder) rules() redaction.Rules {
	return redaction.Rules{Config: b.Config, Added: b.RedactAdded, Key: b.RedactionKey}
}

func (b *builder) redactorFor(receiver string) material.Redactor {
	if receiver != b.redacting || receiver == "" {
		b.redacting, b.lastMaterial = receiver, redacted{}
		prepare(&b.forRecords, b.rules().For(receiver))
	}
	return b.forRecords
}

// prepare does the work only when the rules are not those of the last redactor.
func prepare(last *material.Redactor, next material.Redactor) {
	if last.Paths == nil || !last.SameRules(next) {
		next.Paths = slices.Clone(next.Paths)
		*last = next.Prepared()
	}
	last.Key = next.Key
}

// reject describes a flaw. The record, if given, is redacted for every receiver at once, since the
// one that it names cannot be trusted.
func (b *builder) reject(index int, f *flaw, record []byte) Rejection {
	const longestShown = 100
	name := strings.ToValidUTF8(strings.ReplaceAll(f.field[:min(len(f.field), longestShown)], "\x00", "\uFFFD"), "\uFFFD")
	rejection := Rejection{Index: index, Field: name, Message: fmt.Sprintf("The record %v.", f.err)}
	if name != "" {
		rejection.Message = fmt.Sprintf("%q %v.", name, f.err)
	}
	if b.mapper != nil {
		rejection.Flags = f.flags()
	}
	if len(record) > 0 {
		redactor := b.rules().ForAny()
		redactor.Keep = append(redactor.Keep, b.mapper.idsNamedLikeSecrets()...)
		prepare(&b.forRejections, redactor)
		rejection.Record = []byte(b.forRejections.Rejected(b.withBytesDecoded(string(record))))
	}
	return rejection.withSendersReason()
}
