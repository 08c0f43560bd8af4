package page

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samekey/samekey/ingest"
)

// A Control is one of a form's choices on how data is read.
type Control struct {
	Label string
	// Advanced is set for one in the fold of that name.
	Advanced bool
}

// Controls are a form's, by the flag that does the same on the command line. One that is for a single
// field is under the flag and that field, as in "map key".
type Controls map[string]Control

var sharedControls = Controls{
	"from":       {Label: "Format"},
	"map-value":  {Label: "What the words mean"},
	"timezone":   {"Time zone", true},
	"date-order": {"03/04/2026 means", true},
	"encoding":   {"Encoding", true},
	"escapes":    {"Backslashes in a table", true},
	"jq":         {"A jq program of your own", true},
}

// SourceControls are those that change how a source is read, and FileControls those of an upload.
var (
	SourceControls = sharedControls.with(Controls{"map": {Label: "Where the fields are"}})
	FileControls   = sharedControls.with(columnControls()).with(Controls{
		"receiver":     {Label: "Receiver"},
		"caller":       {Label: "Caller"},
		"outcome":      {Label: "Rows without an answer"},
		"map":          {"Where the fields are", true},
		"side":         {"Whose ledger", true},
		"decimal-mark": {"1.250 means", true},
		"sheet":        {"Sheet", true},
	})
)

func columnControls() Controls {
	controls := Controls{}
	for _, field := range ingest.Fields() {
		controls["map "+field] = Control{"Column of " + field, !slices.Contains(MainFields, field)}
	}
	return controls
}

func (c Controls) with(more Controls) Controls {
	maps.Copy(more, c)
	return more
}

var flagAndField = regexp.MustCompile(`--([a-z-]+)(?: (\w+)=)?`)

// For lists the controls that stand for the flags in a piece of advice.
func (c Controls) For(flags string) (controls []Control) {
	for _, named := range flagAndField.FindAllStringSubmatch(flags, -1) {
		control, known := c[named[1]+" "+named[2]]
		if !known {
			control, known = c[named[1]]
		}
		if known && !slices.Contains(controls, control) {
			controls = append(controls, control)
		}
	}
	return controls
}

// ForError lists the controls that may settle an error. One without advice is about a setting's own value.
func (c Controls) ForError(err error) []Control {
	doubt, ok := errors.AsType[*ingest.MappingError](err)
	if !ok {
		return nil
	} else if doubt.Flags != "" {
		return c.For(doubt.Flags)
	}
	switch doubt.Field {
	case "": // no such field
		return c.For("--map --map-value")
	case "format":
		return c.For("--from")
	case "map", "jq", "timezone", "encoding", "escapes", "receiver", "caller":
		return c.For("--" + doubt.Field)
	}
	return c.For("--map-value")
}

// Use names controls for a sentence: “Format” or “Sheet” under Advanced.
func Use(controls []Control) string {
	var names []string
	for _, control := range controls {
		name := "“" + control.Label + "”"
		if control.Advanced {
			name += " under Advanced"
		}
		names = append(names, name)
	}
	return strings.Join(names, " or ")
}

// NeedsAdvanced reports whether something that cannot be read is mended in that fold.
func (p Preview) NeedsAdvanced() bool {
	menders := slices.Clone(p.Menders)
	for _, rejection := range p.FirstRejected {
		menders = append(menders, p.Controls.For(rejection.Flags)...)
	}
	return slices.ContainsFunc(menders, func(control Control) bool { return control.Advanced })
}
