package ingest

import "github.com/samekey/samekey/reconcile"

// A flat record has every field at one level, as it is on the wire.
type flat struct {
	reconcile.Record
	stored reconcile.Stored
}

// fields is the record format. The type of each field's place says how it is read and written.
// Digests depend on the order, so none may move, and a new one goes last, as a late field.
var fields = [...]struct {
	name  string
	place func(*flat) any
	holds string
}{
	{
		"type", func(r *flat) any { return &r.Type },
		"attempt (the default); conflict, a refusal of a used key; state, news of a result; effect, a later step; " +
			"or verification, a look-up",
	},
	{
		"time", func(r *flat) any { return &r.Time },
		"When the attempt began, or the state, effect or look-up happened. Required",
	},
	{
		"receiver", func(r *flat) any { return &r.Receiver },
		"The system that honours the key. Its name selects a profile. Required",
	},
	{"side", func(r *flat) any { return &r.Side }, "Who is reporting: caller (the default) or receiver"},
	{"caller", func(r *flat) any { return &r.Caller }, "The sending service. Decisions go to it"},
	{
		"account", func(r *flat) any { return &r.Account },
		"The tenant or mode within which the receiver keeps keys apart",
	},
	{
		"operation", func(r *flat) any { return &r.Operation },
		"What was asked, such as POST /v1/messages. For a JSON-RPC call it is the method",
	},
	{
		"key", func(r *flat) any { return &r.Key },
		"The idempotency key as it was sent, with or without quotation marks. Leave it out if there was none",
	},
	{"event_id", func(r *flat) any { return &r.EventID }, "The business event that the request stands for"},
	{"event_version", func(r *flat) any { return &r.EventVersion }, "The version of that event"},
	{"subject", func(r *flat) any { return &r.Subject }, "The customer or recipient. Search and erasure go by it"},
	{
		"material", func(r *flat) any { return &r.Material },
		"The content: a JSON object or array, or the raw body as a string",
	},
	{
		"content_type", func(r *flat) any { return &r.ContentType },
		"For material in a string: JSON by default, or application/x-www-form-urlencoded. Anything else is " +
			"compared as one text",
	},
	{
		"material_hash", func(r *flat) any { return &r.MaterialHash },
		"Your own hash, if you cannot share content. It is compared only with hashes from the same side",
	},
	{"status", func(r *flat) any { return &r.Status }, "The answer's HTTP status. Leave it out if no answer came"},
	{"error_code", func(r *flat) any { return &r.ErrorCode }, "The answer's error code"},
	{"replayed", func(r *flat) any { return &r.Replayed }, "Whether the answer was marked as a replay"},
	{
		"outcome", func(r *flat) any { return &r.Outcome },
		"In place of a status: accepted, replayed, conflict, in_flight, rejected or unknown",
	},
	{"request_id", func(r *flat) any { return &r.RequestID }, "The receiver's id for the request"},
	{"result_id", func(r *flat) any { return &r.ResultID }, "The receiver's id for what the request created"},
	{
		"state", func(r *flat) any { return &r.State },
		"What has become of the result, or of an effect: delivered, refunded and so on",
	},
	{
		"last_time", func(r *flat) any { return &r.LastTime },
		"For an outbox row that stands for several attempts: when the last began",
	},
	{"attempts", func(r *flat) any { return &r.Attempts }, "How many attempts such a row stands for"},
	{
		"decision", func(r *flat) any { return &r.Decision },
		"cancel, if the caller has since decided not to send such a row",
	},
	{
		"stored_material", func(r *flat) any { return &r.stored.Material },
		"On a conflict, the content that the receiver says it holds under the key",
	},
	{"stored_hash", func(r *flat) any { return &r.stored.Hash }, "On a conflict, its hash of that content"},
	{"stored_result_id", func(r *flat) any { return &r.stored.ResultID }, "On a conflict, the result that it holds"},
	{"stored_event_id", func(r *flat) any { return &r.stored.EventID }, "On a conflict, the event that it holds"},
	{
		"stored_event_version", func(r *flat) any { return &r.stored.EventVersion },
		"On a conflict, that event's version",
	},
	{"stored_time", func(r *flat) any { return &r.stored.Time }, "On a conflict, when it first saw the key"},
	{
		"stage", func(r *flat) any { return &r.Stage },
		"On an effect: the later step, which should run once for each result",
	},
	{"effect_id", func(r *flat) any { return &r.EffectID }, "On an effect: the id of this run of the step"},
	{"id", func(r *flat) any { return &r.ID }, "The reporter's own id for the record"},
	{"build", func(r *flat) any { return &r.Build }, "The caller's release"},
	{
		"response", func(r *flat) any { return &r.Response },
		"The answer's body, in JSON or XML. It fills whichever of result_id, error_code and state are missing",
	},
	{
		"reverses_result_id", func(r *flat) any { return &r.Reverses },
		"The result that this request refunds or cancels, where the profile cannot tell",
	},
	{
		"amount", func(r *flat) any { return &r.Amount },
		"The money in major units, where the profile cannot find it in the material",
	},
	{"currency", func(r *flat) any { return &r.Currency }, "The code of that amount's currency"},
	{"instance", func(r *flat) any { return &r.Instance }, "The caller's host or pod"},
	{
		"amount_returned", func(r *flat) any { return &r.Returned },
		"All that has been refunded of the result so far, in major units",
	},
	{
		"result_alias", func(r *flat) any { return &r.Alias },
		"The receiver's other ids for the result, such as a payment's charge, with spaces between",
	},
	{"livemode", func(r *flat) any { return &r.Livemode }, "false in the receiver's test mode"},
	{
		"subject_email", func(r *flat) any { return &r.Email },
		"The customer's email, by which one customer is known under two ids",
	},
	{
		"result_description", func(r *flat) any { return &r.Description },
		"What the receiver shows a payment as, by which instalments are told from duplicates",
	},
}

// A field is a position in [fields].
type field int

var fieldNamed = func() map[string]field {
	byName := make(map[string]field, len(fields))
	for i, f := range fields {
		byName[f.name] = field(i)
	}
	return byName
}()

func (f field) String() string { return fields[f].name }

// Meaning says what one of [Fields] holds.
func Meaning(name string) string { return fields[fieldNamed[name]].holds }

func flatten(r *reconcile.Record) flat {
	if r.Stored == nil {
		return flat{Record: *r}
	}
	return flat{*r, *r.Stored}
}

func (r *flat) record() reconcile.Record {
	record := r.Record
	if r.stored != (reconcile.Stored{}) {
		record.Stored = new(r.stored)
	}
	return record
}
