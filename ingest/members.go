package ingest

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/ingest/formats"
)

const (
	// maxLayouts and maxLayoutBytes bound the memory spent on a file whose records all have other member names.
	maxLayouts, maxLayoutBytes = 1000, 8 << 10
	// sampledRecords is how many records of a file give samples of its columns.
	sampledRecords = 200
)

var errClaimedTwice = errors.New("could come from two members")

// A memberMapper treats the member names of each JSON record in a file as a table's header.
type memberMapper struct {
	*mapper
	meter *formats.Meter
	// plans is keyed by a record's names in order. A file seldom has more than a few such layouts.
	plans   map[string]plan
	layout  []byte
	columns []Column
	// unsampled counts the records that are yet to give samples.
	unsampled int
}

func (m *memberMapper) planFor(members []member) plan {
	m.layout = m.layout[:0]
	for _, member := range members {
		m.layout = append(m.layout, member.name...)
	}
	p, planned := m.plans[string(m.layout)]
	_ = m.meter.Charge(formats.PerCell, len(members))
	if !planned {
		_ = m.meter.Charge(formats.PerNewName, len(members))
		if p = m.newPlan(members); len(m.plans) < maxLayouts && len(m.layout) <= maxLayoutBytes {
			m.plans[string(m.layout)] = p
		}
	}
	if m.unsampled--; !planned || m.unsampled >= 0 {
		m.note(members, p)
	}
	return p
}

// newPlan lets another spelling stand in only for a field that the record does not have under its
// own name. A record that is plainly in the webhook's form is read as the webhook would read it.
func (m *memberMapper) newPlan(members []member) plan {
	var has [len(fields)]bool
	for _, member := range members {
		if f, exact := fieldNamed[string(member.plainName())]; exact && m.chosenFor(f.String()) == nil {
			has[f] = true
		}
	}
	native := has[fieldNamed["time"]] && has[fieldNamed["receiver"]] && has[fieldNamed["key"]]
	p, names := make(plan, len(members)), make([]string, len(members))
	for i, member := range members {
		names[i] = string(member.plainName())
		p[i] = m.fieldsOf(names[i])
	}
	if !native && m.dropPartitionKey(p, names) {
		has[keyField] = false
	}
	for i, name := range names {
		if len(p[i]) == 1 && name != p[i][0].String() && m.chosenFor(name) == nil && (native || has[p[i][0]]) {
			p[i] = nil
		}
	}
	if !native {
		m.addStandIns(p, names)
	}
	m.meet(p)
	return p
}

func (m *memberMapper) note(members []member, p plan) {
	const maxColumns = 200
	m.noted++
	for i, member := range members {
		name := string(member.plainName())
		at := slices.IndexFunc(m.columns, func(c Column) bool { return c.Name == name })
		if at < 0 {
			if at = len(m.columns); at == maxColumns {
				return
			}
			m.columns = append(m.columns, Column{Name: name})
		}
		m.columns[at].fills(p[i])
		m.columns[at].sampleJSON(member.value)
	}
}

// gatherMapped is [jsonReader.gatherExact] for a file.
func (j *jsonReader) gatherMapped() *flaw {
	for i, fields := range j.memberMapper.planFor(j.members) {
		m := j.members[i]
		for _, f := range fields {
			if err := j.gatherMember(f, m.value); errors.Is(err, errRepeated) && string(m.plainName()) != f.String() {
				return &flaw{f.String(), errClaimedTwice}
			} else if err != nil {
				return &flaw{f.String(), err}
			}
		}
		if fields != nil {
			continue
		}
		// A member that the mapping has displaced must not turn back into its field when read again.
		if _, displaced := fieldNamed[string(m.plainName())]; displaced {
			m.name = appendText(nil, "unmapped "+string(m.plainName()))
		}
		if holdsHex(m.value) {
			text, _ := jsontext.AppendUnquote(nil, m.value) // what is not UTF-8 is no hexadecimal either
			if decoded := fromHex(string(text)); decoded != string(text) {
				m.value = appendText(nil, decoded)
			}
		}
		if err := j.keepUnknown(m); err != nil {
			return &flaw{string(m.plainName()), err}
		}
	}
	return j.gatherDeeper()
}

// gatherDeeper looks for the columns that the mapping names and that are not among the members:
// inside them, and then in the item that a program made them from.
func (j *jsonReader) gatherDeeper() *flaw {
	for _, f := range j.mapper.named {
		if j.values[f].given {
			continue
		}
		var value jsontext.Value
		if isPointer(j.mapper.reached[f].Name) {
			value = valueAt(j.object, j.mapper.paths[f])
		}
		if value == nil {
			value = valueAt(j.wholeItem(), j.mapper.paths[f])
		}
		if flaw := j.gatherReached(f, value); flaw != nil {
			return flaw
		}
	}
	return nil
}
