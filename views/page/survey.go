package page

import (
	"slices"

	"github.com/samekey/samekey/ingest"
)

// FileChoicesOf is [ChoicesOf] for the upload's form, which has a choice for each field's column.
func FileChoicesOf(m ingest.Mapping) Choices {
	columns := m.Columns
	m.Columns = nil
	c := ChoicesOf(m)
	for field, column := range columns {
		switch {
		case !slices.Contains(ingest.Fields(), field):
			c.Set("map", c.Get("map")+field+"="+column+"\n")
		case column == "":
			c.Set("map."+field, NoColumn)
		default:
			c.Set("map."+field, ColumnPrefix+column)
		}
	}
	for name, value := range map[string]string{
		"receiver": m.Defaults.Receiver, "caller": m.Defaults.Caller, "side": string(m.Defaults.Side),
		"sheet": m.Sheet, "outcome": m.Outcome, "decimal_mark": m.DecimalMark,
	} {
		c.Set(name, value)
	}
	return c
}

// choseOtherFields reports whether a field that is not among the main ones has its column chosen.
func (p UploadPreview) choseOtherFields() bool {
	return slices.ContainsFunc(ingest.Fields(), func(field string) bool {
		return !slices.Contains(MainFields, field) && p.Choices.HasAny("map."+field)
	})
}

// OpensAdvanced reports whether the fold of that name holds a choice that was made, or one that is needed.
func (p UploadPreview) OpensAdvanced() bool {
	return p.Choices.hasAdvanced() || p.Choices.HasAny("map", "side", "decimal_mark", "sheet") ||
		p.choseOtherFields() || p.Preview.NeedsAdvanced()
}
