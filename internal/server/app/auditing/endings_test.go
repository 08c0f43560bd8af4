package auditing_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestExportsSayHowEachDecisionEndedAndWhy(t *testing.T) {
	t.Parallel()
	s := StartWith(t, "receivers: {sms: {approval: [reissue]}}")
	olga, _ := s.Colleague("Olga", "operator")
	id := s.Open(Conflict("a")...).ID
	for _, review := range [][2]string{{olga, "It has arrived."}, {AdminToken, "My mistake."}, {olga, ""}} {
		d := s.Decided(s.Show(id), "reissue")
		s.Expect(200, s.As(review[0], "POST /decisions/"+d.ID+"/reject", Object{"reason": review[1]}))
	}
	s.Decided(s.Show(id), "dismiss")
	s.Expect(204, s.As(olga, "POST /cases/"+id+"/reopen", Object{"reason": "She rang again."}))
	s.Decided(s.Show(id), "handled")

	var rows []string
	for _, row := range s.ExportedRows("") {
		rows = append(rows,
			strings.Join([]string{row["status"], row["ended"], row["ended_by"], row["ended_because"]}, "|"))
	}
	Equal(t, "rows", strings.Join(rows, "\n"), `rejected|rejected|Olga (via Olga)|It has arrived.
withdrawn|withdrawn|admin token|My mistake.
rejected|rejected|Olga (via Olga)|
replaced|reopened|Olga (via Olga)|She rang again.
in_force|||`)

	for action, want := range map[string]int{"rejected": 2, "withdrawn": 1} {
		logged := Decode[struct{ Entries []Object }](s.Admin(200, "GET /audit?action="+action, nil))
		Equal(t, "entries that say "+action, len(logged.Entries), want)
	}

	bundle := s.Bundle("")
	s.Verify(bundle)
	report := Must(fs.ReadFile(Must(zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))), "report.html"))
	for _, want := range []string{
		"Rejected by Olga", "Why it was rejected: It has arrived.", "Withdrawn by admin token",
		"Reopened by Olga", "Why it was reopened: She rang again.",
	} {
		Equal(t, "the report says "+want, bytes.Contains(report, []byte(want)), true)
	}
	lines := func() string { return string(s.Admin(200, "GET /export?format=jsonl", nil).Body) }
	Equal(t, "JSON", strings.Contains(lines(), `"how":"withdrawn"`) && strings.Contains(lines(), "She rang again."),
		true)
	s.Erase("customer-of-a")
	Equal(t, "after erasure", strings.Contains(lines(), "arrived.") || strings.Contains(lines(), "She rang"), false)
}
