package e2e

import (
	"encoding/json"
	"strconv"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

// drillConfig is [simulation.Config] as a team would write it.
const drillConfig = `
receivers:
  sound: {retention: 24h, checks_material: true, approval: [cancel]}
  ignores-keys: {retention: 24h, checks_material: true}
  checks-then-inserts: {retention: 24h, checks_material: true}
  replays-whatever-comes: {retention: 24h, checks_material: false}
  refuses-in-a-200: {retention: 24h, checks_material: true, result_from: /id, state_from: /status}
  takes-no-key: {retention: 24h, key: none}
  stores-errors: {retention: 24h, checks_material: true, stores_errors: true}
  calls-every-result-ok: {retention: 24h, checks_material: true}
`

// An apiDesk is a server as the simulation's operators and caller use it. Its clock is the real one.
type apiDesk struct {
	*server

	caller             source
	approver, customer string
	// unjudged is set when records were reported since the cases were last listed.
	unjudged bool
}

func (d *apiDesk) Begin(customer string) time.Time {
	d.customer = customer
	return time.Now()
}

func (d *apiDesk) Wait(time.Duration) time.Time { return time.Now() }

// Report gives each customer an account, so that the result "ok" does not join them all in one group.
func (d *apiDesk) Report(records []reconcile.Record) {
	var lines []byte
	d.unjudged = true
	for _, r := range records {
		r.Account = d.customer
		lines = append(ingest.AppendJSON(lines, &r), '\n')
	}
	equal(d.t, "rejected", len(decode[receipt](d.expect(200, d.ingest(lines))).Rejected), 0)
}

func (d *apiDesk) Cases() (shown []simulation.Case) {
	if d.unjudged {
		d.unjudged = d.settle().Pending > 0
	}
	for _, c := range d.cases("q=" + d.customer) {
		if c.Account == d.customer {
			shown = append(shown, decode[simulation.Case](d.admin(200, "GET /cases/"+c.ID, nil)))
		}
	}
	return shown
}

// act allows a refusal, but no fault of the server's.
func (d *apiDesk) act(token, request string, body any) answer {
	a := d.as(token, request, body, "Idempotency-Key", strconv.FormatInt(lastKey.Add(1), 10))
	if a.status == 0 || a.status >= 500 {
		d.t.Fatalf("%s: got %d %s", request, a.status, a.body)
	}
	return a
}

func (d *apiDesk) Decide(c *simulation.Case, action, keep string, acknowledge []string) string {
	body := choice(kase{Version: c.Version}, action, object{"keep": keep, "acknowledge": acknowledge})
	if a := d.act(adminToken, "POST /cases/"+c.ID+"/decisions", body); a.status == 201 {
		return decode[decision](a).ID
	}
	return ""
}

func (d *apiDesk) Approve(c *simulation.Case) {
	d.act(d.approver, "POST /decisions/"+c.Decisions[len(c.Decisions)-1].ID+"/approve", nil)
}

func (d *apiDesk) Find(c *simulation.Case, send, resultID string, content reconcile.Body) {
	found := object{"key": send, "found": resultID != "", "result_id": resultID, "corrects": true}
	for _, r := range c.Records {
		if r.Key == send && string(r.Material) == string(content) && content != "" {
			found["holds"] = r.Evidence.Digest
		}
	}
	d.act(adminToken, "POST /cases/"+c.ID+"/verifications", found)
}

func (d *apiDesk) Reopen(c *simulation.Case) {
	d.act(adminToken, "POST /cases/"+c.ID+"/reopen", object{"reason": "Unsure."})
}

func (d *apiDesk) Fetch() (bodies [][]byte) {
	fetched := d.expect(200, send("GET", d.url+"/ingest/shop/instructions", d.caller.Token, nil))
	for _, body := range decode[struct{ Instructions []json.RawMessage }](fetched).Instructions {
		id := decode[instruction](answer{body: body}).Data.DecisionID
		d.expect(204, send("POST", d.url+"/ingest/shop/instructions/"+id+"/ack", d.caller.Token, nil))
		bodies = append(bodies, body)
	}
	return bodies
}

func TestNoUnwarnedActionThroughTheServerDoesHarmThatTheRecordsShowed(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, drillConfig))
	desk := &apiDesk{server: s, caller: s.fetchingShop()}
	desk.approver, _ = s.colleague("approver", "operator")
	drill := simulation.NewDrill(*seed, desk)
	for drill.Operations < scaled(25, 1500) {
		drill.NextCustomer()
	}
	t.Logf("%d operations, %d findings; obeyed %v; not shown by the records %v", drill.Operations, drill.Findings, drill.Obeyed, drill.Unshown)
	for _, harm := range drill.Harms {
		t.Errorf("with -seed %d, %s", *seed, harm)
	}
	if len(drill.Obeyed) == 0 {
		t.Error("the caller obeyed nothing")
	}
	s.settle()
	s.command(0, "check")
}
