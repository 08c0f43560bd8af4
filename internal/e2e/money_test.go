package e2e

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/mocktest"
	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/kit"
)

// refundAtStripe is a caller on the kit, which does with a compensation what the manual says.
func refundAtStripe(t *testing.T, s *server, stripeURL string) {
	db := Must(sql.Open("postgres", pgtest.URL(t)))
	t.Cleanup(func() { _ = db.Close() })
	Equal(t, "migration", kit.Migrate(t.Context(), db), nil)
	source := s.NewSource(Object{"name": "shop", "caller": "shop"})
	outbox := &kit.Outbox{
		DB: db, Caller: "shop", Receiver: "stripe", URL: stripeURL, Logger: slog.New(slog.DiscardHandler),
		Dashboard: &kit.Dashboard{URL: s.URL + "/ingest/shop", Token: source.Token}, FetchInstructions: true,
		Prepare: func(r *http.Request) error {
			r.Header.Set("Authorization", "Bearer sk_test_mock")
			return nil
		},
	}
	outbox.Compensate = func(ctx context.Context, tx *sql.Tx, c kit.Compensation) error {
		var forms []url.Values
		for _, id := range c.Reverse {
			forms = append(forms, url.Values{"charge": {id}})
		}
		for _, part := range c.Refund {
			forms = append(forms, url.Values{"charge": {part.ResultID}, "amount": {strconv.FormatInt(part.MinorUnits, 10)}})
		}
		for _, form := range forms {
			_, err := outbox.Enqueue(ctx, tx, kit.Event{
				ID: c.DecisionID, Version: form.Get("charge"), Operation: "POST /v1/refunds",
				Body: []byte(form.Encode()), ContentType: "application/x-www-form-urlencoded",
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
	var running sync.WaitGroup
	running.Go(func() { _ = outbox.Run(t.Context()) })
	t.Cleanup(running.Wait)
	// The outbox asks too, but a decision must not come before the first time that it does.
	s.Expect(200, Send("GET", s.URL+"/ingest/shop/instructions", source.Token, nil))
}

func (s *server) totals() string {
	s.Settle()
	var totals []string
	for _, total := range Decode[struct{ Totals []map[string]string }](s.Admin(200, "GET /money", nil)).Totals {
		totals = append(totals, fmt.Sprintf("%s %s returned, %s owed; %s recovered, %s overpaid",
			total["currency"], total["returned"], total["owed"], total["recovered"], total["overpaid"]))
	}
	return strings.Join(totals, "\n")
}

func TestAPartlyRefundedDoubleChargeEndsAtExactlyTheOrdersPrice(t *testing.T) {
	t.Parallel()
	const secret = "whsec_ofStripe"
	s, mock := serve(t), mocktest.StatefulStripe(t)
	b := s.firstAdmin()
	b.Visit("/settings/sources/new?from=stripe-events")
	b.Fill("The metadata that names your order", "order_id")
	b.Fill("Caller", "shop")
	inspect(b, "money-new-source")
	b.Follow("Add the source")
	s.Admin(204, "PATCH /sources/stripe", Object{"provider_secret": secret})
	refundAtStripe(t, s, mock)

	// Of the second order, the shop's books name the charge that was partly refunded.
	for _, order := range []string{"1041", "1042"} {
		printed := Must(nodeScript(t, "stripe", "stripe-double-charge.mjs", mock, s.URL+"/ingest/stripe", secret, order).Output())
		charges := strings.Fields(string(printed))
		goesBack := "$29.00 goes back: all that is left of " + charges[0]
		if order == "1042" {
			s.Post(Object{"time": Ago(2 * time.Hour), "receiver": "stripe", "event_id": order, "result_id": charges[0]})
			goesBack = "$29.00 goes back: $29.00 of " + charges[1]
		}
		s.Settle()
		open := s.Cases("state=open")
		Equal(t, "open cases", len(open), 1)
		b.Visit("/queue")
		b.Shows("cus_", "was charged $49.00 twice")
		b.Visit("/cases/" + open[0].ID)
		b.Shows("$98.00 paid in all", "$20.00 gone back", "$29.00 still owed")
		inspect(b, "money-case-"+order)
		b.Follow("Refund $29.00…")
		b.Shows(goesBack)
		b.Lacks("Tick each risk")
		inspect(b, "money-decision-"+order)
		b.Fill("Reason", "The customer ordered once.")
		b.Follow("Refund $29.00")

		s.AwaitState(open[0].ID, "resolved")
		held := 0
		for _, id := range charges {
			charge := Decode[struct {
				Amount   int `json:"amount"`
				Refunded int `json:"amount_refunded"`
			}](s.Expect(200, Send("GET", mock+"/v1/charges/"+id, "sk_test_mock", nil)))
			held += charge.Amount - charge.Refunded
		}
		Equal(t, "what Stripe holds", held, 4900)
		b.Visit("/cases/" + open[0].ID)
		b.Shows("$0.00 still owed")
		inspect(b, "money-resolved-"+order)
	}
	Equal(t, "totals", s.totals(), "USD 98.00 returned, 0.00 owed; 0.00 recovered, 0.00 overpaid")
	Equal(t, "cases", len(s.Cases("")), 2)
	s.command(0, "check")
}

// paidTwice is a receiver's word of two results for one order. Their prefix says which way the money went.
func paidTwice(prefix, order string, at time.Time) (records []Object) {
	for i, suffix := range []string{"a", "b"} {
		records = append(records, Object{
			"time": at.Add(time.Duration(i) * time.Second), "receiver": "stripe", "side": "receiver", "caller": "shop",
			"key": order + suffix, "event_id": order, "subject": "cus_" + order, "result_id": prefix + order + suffix,
			"amount": "49.00", "currency": "USD", "material_hash": "49",
		})
	}
	return records
}

func refundAtReceiver(result, amount string) Object {
	return Object{
		"time": Ago(0), "receiver": "stripe", "side": "receiver",
		"result_id": "re_" + result, "reverses_result_id": result, "amount": amount, "currency": "USD",
	}
}

func caseStateOf(result, state string) Object {
	return Object{"type": "state", "time": Ago(0), "receiver": "stripe", "side": "receiver", "result_id": result, "state": state}
}

func TestADuplicateThatWasPutRightCountsAndComesBackIfItsRefundFails(t *testing.T) {
	t.Parallel()
	s := serve(t)
	first := s.Open(paidTwice("pi_", "1", time.Now().Add(-5*time.Second))...)
	s.Admin(200, "PATCH /problems/"+first.Problem, Object{"repaired": true})
	s.Post(refundAtReceiver("pi_1b", "49.00"))
	s.Post(append(paidTwice("pi_", "2", time.Now()), With(refundAtReceiver("pi_2b", "49.00"), Object{"time": Ago(-time.Minute)}))...)
	Equal(t, "totals", s.totals(), "USD 98.00 returned, 0.00 owed; 0.00 recovered, 0.00 overpaid")
	Equal(t, "open cases", len(s.Cases("state=open")), 0)
	Eventually(t, "the problem has both cases, and has regressed", func() bool {
		problem := Decode[struct {
			Status string
			Cases  int
		}](s.Admin(200, "GET /problems/"+first.Problem, nil))
		return problem.Status == "regressed" && problem.Cases == 2
	})
	b := s.firstAdmin()
	b.Visit("/cases/" + first.ID)
	b.Shows("has been put right")
	inspect(b, "money-put-right")

	s.Post(caseStateOf("re_pi_1b", "failed"))
	s.AwaitState(first.ID, "open")
	Equal(t, "totals", s.totals(), "USD 49.00 returned, 49.00 owed; 0.00 recovered, 0.00 overpaid")
	b.Reload()
	b.Shows("A refund of $49.00 failed", "Open again: a refund failed")
	inspect(b, "money-refund-failed")
	s.command(0, "check")
}

func TestRefundsInBulkFollowEachCasesOwnPlan(t *testing.T) {
	t.Parallel()
	s, at := serve(t), time.Now().Add(-5*time.Second)
	for order, prefix := range map[string]string{"1": "pi_", "2": "pi_", "3": "tr_", "4": "pi_"} {
		s.Post(paidTwice(prefix, order, at)...)
	}
	s.Post(refundAtReceiver("pi_2a", "20.00"), refundAtReceiver("pi_2b", "9.00"), caseStateOf("pi_4a", "held_for_review"))
	Equal(t, "totals", s.totals(), "USD 29.00 returned, 69.00 owed; 0.00 recovered, 49.00 overpaid")
	Equal(t, "overpaid cases", len(s.Cases("money=overpaid")), 1)

	b := s.firstAdmin()
	b.Shows("Charged more than once", "$69.00", "Paid out more than once")
	inspect(b, "money-overview")
	b.Visit("/questions")
	b.Follow("What does the state “held_for_review” mean at stripe?")
	b.Shows("It has taken effect", "It came to nothing")
	inspect(b, "money-question")

	draft := Decode[struct{ ID string }](s.Admin(201, "POST /bulk", Object{"filter": Object{"recommended": "compensate"}}))
	b.Visit("/bulk/" + draft.ID + "?action=compensate")
	b.Shows("3 of 3 cases", "$69.00 goes back to customers", "$49.00 is taken back")
	inspect(b, "money-bulk")
	b.Fill("Reason", "A bad deploy.")
	b.Follow("Start on 3 cases")
	Eventually(t, "all three are decided", func() bool { return len(s.Cases("state=awaiting_caller")) == 3 })
	for key, want := range map[string]string{
		"1a": `"keep":"pi_1a","reverse":["pi_1b"]`,
		"2a": `"keep":"pi_2b","refund":[{"result_id":"pi_2a","amount":"20.00","currency":"USD"}]`,
	} {
		_, decisions, _ := strings.Cut(string(s.Admin(200, "GET /cases/"+s.Cases("key=" + key)[0].ID, nil).Body), `"decisions"`)
		Equal(t, key+" has "+want, strings.Contains(decisions, want), true)
	}
	export := string(s.Admin(200, "GET /export?format=csv", nil).Body)
	Equal(t, "the export has the refund", strings.Contains(export, "pi_2a:20.00:USD"), true)
	s.command(0, "check")
}

func TestPaymentsThatAreDescribedDifferentlyAreShownSoAndInNoTotal(t *testing.T) {
	t.Parallel()
	s := serve(t)
	paid := paidTwice("pi_", "1", time.Now().Add(-5*time.Second))
	c := s.Open(With(paid[0], Object{"result_description": "Deposit"}), With(paid[1], Object{"result_description": "Balance <b>"}))
	Equal(t, "totals", s.totals(), "")

	b := s.firstAdmin()
	b.Visit("/cases/" + c.ID)
	b.Shows("Deposit", "Balance <b>", "$49.00 too much, if it was meant only once")
	inspect(b, "money-described")
}
