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
}{
	{"type", func(r *flat) any { return &r.Type }},
	{"time", func(r *flat) any { return &r.Time }},
	{"receiver", func(r *flat) any { return &r.Receiver }},
	{"side", func(r *flat) any { return &r.Side }},
	{"caller", func(r *flat) any { return &r.Caller }},
	{"account", func(r *flat) any { return &r.Account }},
	{"operation", func(r *flat) any { return &r.Operation }},
	{"key", func(r *flat) any { return &r.Key }},
	{"event_id", func(r *flat) any { return &r.EventID }},
	{"event_version", func(r *flat) any { return &r.EventVersion }},
	{"subject", func(r *flat) any { return &r.Subject }},
	{"material", func(r *flat) any { return &r.Material }},
	{"content_type", func(r *flat) any { return &r.ContentType }},
	{"material_hash", func(r *flat) any { return &r.MaterialHash }},
	{"status", func(r *flat) any { return &r.Status }},
	{"error_code", func(r *flat) any { return &r.ErrorCode }},
	{"replayed", func(r *flat) any { return &r.Replayed }},
	{"outcome", func(r *flat) any { return &r.Outcome }},
	{"request_id", func(r *flat) any { return &r.RequestID }},
	{"result_id", func(r *flat) any { return &r.ResultID }},
	{"state", func(r *flat) any { return &r.State }},
	{"last_time", func(r *flat) any { return &r.LastTime }},
	{"attempts", func(r *flat) any { return &r.Attempts }},
	{"decision", func(r *flat) any { return &r.Decision }},
	{"stored_material", func(r *flat) any { return &r.stored.Material }},
	{"stored_hash", func(r *flat) any { return &r.stored.Hash }},
	{"stored_result_id", func(r *flat) any { return &r.stored.ResultID }},
	{"stored_event_id", func(r *flat) any { return &r.stored.EventID }},
	{"stored_event_version", func(r *flat) any { return &r.stored.EventVersion }},
	{"stored_time", func(r *flat) any { return &r.stored.Time }},
	{"stage", func(r *flat) any { return &r.Stage }},
	{"effect_id", func(r *flat) any { return &r.EffectID }},
	{"id", func(r *flat) any { return &r.ID }},
	{"build", func(r *flat) any { return &r.Build }},
	{"response", func(r *flat) any { return &r.Response }},
	{"reverses_result_id", func(r *flat) any { return &r.Reverses }},
	{"amount", func(r *flat) any { return &r.Amount }},
	{"currency", func(r *flat) any { return &r.Currency }},
	{"instance", func(r *flat) any { return &r.Instance }},
	{"amount_returned", func(r *flat) any { return &r.Returned }},
	{"result_alias", func(r *flat) any { return &r.Alias }},
	{"livemode", func(r *flat) any { return &r.Livemode }},
	{"subject_email", func(r *flat) any { return &r.Email }},
	{"result_description", func(r *flat) any { return &r.Description }},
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
