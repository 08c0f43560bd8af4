package preview

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/reconcile"
)

const (
	// comparedPerRequest bounds the work, which is quadratic where a request's records share one time.
	comparedPerRequest = 500
	shownReasons       = 5
)

// Harm is what another mapping would do to data that gives records now. It holds no value of that data.
type Harm struct {
	// Compared counts the records given now, and Harmed those that would be lost or have a field changed.
	// A field that is only gained is no harm.
	Compared, Harmed int
	Reasons          []string
}

// Add compares two readings of one request. The refusal is that of the second.
func (h *Harm) Add(before, after ingest.Batch, refusal error) {
	byTime := map[time.Time][]fields{}
	for _, r := range after.Records {
		byTime[r.Time] = append(byTime[r.Time], fieldsOf(r))
	}
	explained := false
	for i, r := range before.Records[:min(len(before.Records), comparedPerRequest)] {
		h.Compared++
		was := fieldsOf(r)
		if slices.ContainsFunc(byTime[r.Time], was.within) {
			continue
		}
		if h.Harmed++; explained {
			continue
		}
		explained = true
		why := reason(before, after, refusal, i)
		if !slices.Contains(h.Reasons, why) && len(h.Reasons) < shownReasons {
			h.Reasons = append(h.Reasons, why)
		}
	}
}

// reason says what happened to a request whose i-th record is harmed. It quotes no error, since a mapping
// can put any value of the request into one.
func reason(before, after ingest.Batch, refusal error, i int) string {
	if refusal != nil {
		return "Refused whole."
	}
	for _, rejection := range after.Rejected {
		switch {
		case slices.ContainsFunc(before.Rejected, func(r ingest.Rejection) bool { return r.Index == rejection.Index }):
		case slices.Contains(fieldNames, rejection.Field):
			return `Rejected: "` + rejection.Field + `" is missing or cannot be read.`
		default:
			return "Rejected. To see why, put one of the source's items in the sample."
		}
	}
	if len(after.Records) != len(before.Records) || len(after.Rejected) != len(before.Rejected) {
		return "Skipped, or read otherwise."
	}
	was, is := fieldsOf(before.Records[i]), fieldsOf(after.Records[i])
	maps.DeleteFunc(was, is.has)
	return "Read otherwise: " + strings.Join(slices.Sorted(maps.Keys(was)), ", ") + "."
}

// fields has a record's known fields as JSON. Its unknown ones are whatever a mapping leaves over.
type fields map[string]jsontext.Value

func fieldsOf(r reconcile.Record) (known fields) {
	_ = json.Unmarshal(ingest.AppendJSON(nil, &r), &known, jsontext.AllowDuplicateNames(true)) // it was just written
	maps.DeleteFunc(known, func(name string, _ jsontext.Value) bool { return !slices.Contains(fieldNames, name) })
	return known
}

var fieldNames = ingest.Fields()

func (f fields) has(name string, value jsontext.Value) bool { return slices.Equal(f[name], value) }

func (f fields) within(other fields) bool {
	for name, value := range f {
		if !other.has(name, value) {
			return false
		}
	}
	return true
}
