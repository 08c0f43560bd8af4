package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// mostExamples is how many pairs a question quotes, and mostQuoted the size of content past which it quotes no more.
	mostExamples = 20
	mostQuoted   = 256 << 10
)

// An Example is a pair of records or, for a question about a field, one of its values. In JSON it is a list of the
// two, or a text.
type Example struct {
	Records []Record
	Value   string
}

// MarshalJSON implements [json.Marshaler].
func (e Example) MarshalJSON() ([]byte, error) {
	if e.Records == nil {
		return json.Marshal(e.Value, jsontext.AllowInvalidUTF8(true))
	}
	return json.Marshal(e.Records, jsontext.AllowInvalidUTF8(true))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (e *Example) UnmarshalJSON(text []byte) error {
	if jsontext.Value(text).Kind() == '"' {
		return json.Unmarshal(text, &e.Value)
	}
	return json.Unmarshal(text, &e.Records)
}

// A RecordRef names a record that a question quotes. Place is whatever was given to [Scoring.AddFrom].
type RecordRef struct {
	Digest Digest
	Place  int64
}

// Quoted lists the records that some questions would quote. A count keeps no records, so [Quote] must be given them.
func Quoted(questions []Question) (refs []RecordRef) {
	for i := range questions {
		for _, pair := range questions[i].pairs {
			refs = append(refs, pair[:]...)
		}
	}
	return refs
}

// Quote gives questions their examples. It leaves out a pair of which it lacks a record.
func Quote(questions []Question, records map[Digest]Record) {
	for i := range questions {
		q, size := &questions[i], 0
		for _, pair := range q.pairs {
			a, hasFirst := records[pair[0].Digest]
			b, hasSecond := records[pair[1].Digest]
			if hasFirst && hasSecond && size <= mostQuoted {
				q.Examples = append(q.Examples, Example{Records: []Record{a, b}})
				size += len(a.Material) + len(a.Extra) + len(b.Material) + len(b.Extra)
			}
		}
		q.pairs = nil
	}
}

// pairs counts some pairs of records, and keeps the earliest, in whatever order they come.
type pairs struct {
	count    int
	earliest []datedPair
}

type datedPair struct {
	at   time.Time
	refs [2]RecordRef
}

func (p *pairs) add(at time.Time, first, second RecordRef) {
	p.count++
	p.keep(datedPair{at, [2]RecordRef{first, second}})
}

func (p *pairs) keep(pair datedPair) {
	i, _ := slices.BinarySearchFunc(p.earliest, pair, func(a, b datedPair) int {
		return cmp.Or(a.at.Compare(b.at), compareDigests(a.refs[1].Digest, b.refs[1].Digest),
			compareDigests(a.refs[0].Digest, b.refs[0].Digest))
	})
	if i < mostExamples {
		p.earliest = slices.Insert(p.earliest[:min(len(p.earliest), mostExamples-1)], i, pair)
	}
}

func (p *pairs) question(about Topic, r route, text string) Question {
	q := Question{About: about, Receiver: r.receiver, Operation: r.name, Text: text, Count: p.count, weight: p.count}
	for _, pair := range p.earliest {
		q.pairs = append(q.pairs, pair.refs)
	}
	return q
}
