package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestWhoeverMayNoLongerDecideLosesTheirCasesAndIsAskedAboutFirst(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	leaver, demoted := s.Visitor("admin"), s.Visitor("operator")
	first, second := s.Open(Conflict("a")...), s.Open(Conflict("b")...)
	s.Admin(204, "PUT /cases/"+first.ID+"/assignee", Object{"person_id": leaver.ID})
	s.Admin(204, "PUT /cases/"+second.ID+"/assignee", Object{"person_id": demoted.ID})
	s.Expect(200, s.Form(demoted.Cookie, "/settings/people", url.Values{"name": {"Newcomer"}, "email": {"new@example.com"}, "role": {"viewer"}}))

	b.Visit("/settings/people/" + leaver.ID)
	b.Fill("Name", "Corrected name")
	b.Fill("Email", "Corrected@example.com")
	b.Follow("Save")
	b.Shows("Corrected name signs in as corrected@example.com")
	s.Session(s.Form(nil, "/sign-in", url.Values{"email": {"corrected@example.com"}, "password": {Password}}))
	b.Visit("/queue?assignee=" + leaver.ID)
	Equal(t, "the queue's row", browsertest.Evaluate[bool](b, `document.querySelector("tbody").innerText.includes("Corrected name")`), true)

	b.Visit("/settings/people/" + leaver.ID)
	b.Toggle("Disable this person")
	b.Shows("This leaves 1 case unassigned.")
	inspect(b, "person")
	b.Follow("Yes, disable")
	b.Visit("/settings/people/" + demoted.ID)
	b.Shows("links that they made for Newcomer stop working")
	b.Toggle("Viewer")
	b.Follow("Change the role")
	b.Shows("now has the viewer role. The sign-in links that they made for Newcomer stop working")
	Equal(t, "unassigned", len(s.Cases("assignee=nobody")), 2)
	b.Visit("/cases/" + first.ID)
	b.Shows("Unassigned, since Corrected name can no longer decide cases (by First admin)")
}

func TestRevokingATokenAndRemovingAnAlertAskFirst(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin().WithoutScript()
	token := Decode[struct{ Token string }](s.Admin(201, "POST /tokens", Object{"name": "nightly", "role": "viewer"})).Token
	b.Visit("/settings/tokens")
	b.Toggle("Revoke…")
	s.Expect(200, s.As(token, "GET /me", nil))
	b.Follow("Yes, revoke nightly")
	s.Expect(401, s.As(token, "GET /me", nil))

	s.Admin(200, "PUT /alerts/pager", Object{"url": NewEndpoint(t, 204).URL})
	b.Visit("/settings/alerts")
	b.Toggle("Remove…")
	b.Follow("Yes, remove pager")
	b.Shows("No more alerts will go to pager")
}

func TestNeitherAKeyNorAnAssignmentLosesOnesPlace(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b, c := s.firstAdmin(), s.Open(Duplicate("twice")...)
	b.Visit("/cases/" + c.ID + "/decide/compensate")
	browsertest.Evaluate[bool](b, `document.querySelector("a[data-previous]").addEventListener("click", (e) => { e.preventDefault(); window.left = true }), true`)
	b.Toggle("second-twice")
	b.Press("k")
	Equal(t, "left the decision", browsertest.Evaluate[bool](b, `window.left === true`), false)

	s.conflicts("order", 51, time.Hour)
	b.Visit("/queue")
	b.Visit(browsertest.Evaluate[string](b, `document.querySelector("a[rel=next]").href`))
	second := b.Path()
	b.Toggle("Select all on this page")
	b.Follow("Assign to me")
	b.Shows("Assigned 2 cases")
	Equal(t, "page", b.Path(), second)
}

func TestTheAuditLogNamesWhatWasActedOn(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b, c := s.firstAdmin(), s.Open(Conflict("a")...)
	s.Admin(200, "PATCH /problems/"+c.Problem, Object{"repaired": true})
	run := Decode[Bulk](s.Admin(201, "POST /bulk", Object{"cases": []string{c.ID}}))
	s.Admin(200, "POST /bulk/"+run.ID+"/start", Object{"action": "handled", "reason": "Sent by hand."})
	s.awaitBulk(run.ID)
	s.Bundle("case=" + c.ID)
	b.Visit("/audit")
	b.Shows("Conflict for customer-of-a", "Key reused for another event, shop → sms", "Mark as handled, on 1 case")
	b.Lacks(c.ID[:8], c.Problem, run.ID[:8])
}

func TestExportsOnEitherSideOfAQuartersEnd(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	for order, at := range map[string]string{"before": "2026-09-30 23:59:59.999999Z", "after": "2026-10-01 00:00:00Z"} {
		d := s.Decided(s.Open(Conflict(order)...), "handled", Object{"reason": "Réglé à la main."})
		s.SQL(fmt.Sprintf(`UPDATE decisions SET decided_at = '%s' WHERE id = '%s'`, at, d.ID))
	}
	for _, quarter := range []struct{ from, to, subject string }{
		{"2026-07-01", "2026-09-30", "customer-of-before"}, {"2026-10-01", "2026-12-31", "customer-of-after"},
	} {
		query := "from=" + quarter.from + "&to=" + quarter.to
		rows := s.ExportedRows(query)
		Equal(t, "rows of "+query, fmt.Sprint(len(rows), " ", rows[0]["subject"]), "1 "+quarter.subject)
		Equal(t, "file", s.Admin(200, "GET /export?"+query, nil).Header.Get("Content-Disposition"),
			"attachment; filename=samekey-cases-from-"+quarter.from+"-to-"+quarter.to+".csv")
	}

	b.Visit("/audit/exports")
	b.Toggle("CSV")
	file := string(b.Download("Download"))
	Equal(t, "a byte order mark, and accents", strings.HasPrefix(file, "\uFEFFcase_id,") && strings.Contains(file, "Réglé à la main."), true)
	b.Toggle("JSON Lines")
	browsertest.Evaluate[string](b, `document.querySelector("[name=to]").value = "2020-01-01"`)
	Equal(t, "an empty export", len(b.Download("Download")), 0)
	Equal(t, "page", b.Path(), "/audit/exports")
}
