package export

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/cases"
)

//go:embed report.html
var reportText string

var report = template.Must(template.New("").Funcs(template.FuncMap{
	"when":    func(moment time.Time) string { return moment.UTC().Format(time.DateTime) },
	"words":   func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
	"capital": func(how cases.EndingKind) string { return strings.ToUpper(string(how[:1])) + string(how[1:]) },
}).Parse(reportText))

// A tally is the report's summary.
type tally struct {
	Cases, Undecided int
	// Actions counts the decisions of the period, whatever became of them.
	Actions map[cases.Action]int
	Money   cases.Totals
}

func (b *bundle) addToReport(dossier Dossier) error {
	section := struct {
		*cases.Case
		// Shown are the decisions of the period, and Others counts the rest.
		Shown  []cases.Decision
		Others int
	}{Case: dossier.Case}
	for _, d := range dossier.Case.Decisions {
		if !b.manifest.Scope.Period.Contains(d.At) {
			section.Others++
			continue
		}
		section.Shown = append(section.Shown, d)
		b.tally.Actions[d.Action]++
	}
	b.tally.Cases++
	b.tally.Money.Add(dossier.Case)
	if len(dossier.Case.Decisions) == 0 {
		b.tally.Undecided++
	}
	return report.ExecuteTemplate(b.report, "case", section)
}

func (b *bundle) writeReport(w io.Writer, head audit.Checkpoint, key audit.PublicKey) error {
	front := struct {
		Cover
		Tally *tally
		Head  audit.Checkpoint
		Key   audit.PublicKey
	}{b.manifest.Cover, &b.tally, head, key}
	if err := report.ExecuteTemplate(w, "front", front); err != nil {
		return err
	}
	return b.report.copyTo(w)
}
