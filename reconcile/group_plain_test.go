package reconcile_test

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

var (
	seed = flag.Uint64("seed", 1, "the seed of the randomised tests")
	end  = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
)

func told(side reconcile.Side) reconcile.Record {
	return reconcile.Record{
		Time: end, Receiver: "sms", Side: side, Operation: "POST /send", Key: "k", Status: 200, ResultID: "r",
		Material: `{"to":"ada","event":"e"}`,
	}
}

// variations are the ways in which a record may differ from an ordinary success.
var variations = []func(*reconcile.Record){
	func(r *reconcile.Record) { r.Time = r.Time.Add(-time.Minute) },
	func(r *reconcile.Record) { r.Time = r.Time.Add(-100 * 24 * time.Hour) },
	func(r *reconcile.Record) { r.Type = reconcile.TypeState },
	func(r *reconcile.Record) { r.Type = reconcile.TypeConflict },
	func(r *reconcile.Record) { r.Type = reconcile.TypeVerification },
	func(r *reconcile.Record) { r.Side = reconcile.SideCaller },
	func(r *reconcile.Record) { r.Account = "other" },
	func(r *reconcile.Record) { r.Operation = "" },
	func(r *reconcile.Record) { r.Operation = "GET /send" },
	func(r *reconcile.Record) { r.Operation = "PUT /things/r" },
	func(r *reconcile.Record) { r.Operation = "POST /once" },
	func(r *reconcile.Record) { r.Operation = "POST /followed" },
	func(r *reconcile.Record) { r.Key = "" },
	func(r *reconcile.Record) { r.Key = "other" },
	func(r *reconcile.Record) { r.EventID = "e" },
	func(r *reconcile.Record) { r.EventID = "other" },
	func(r *reconcile.Record) { r.EventVersion = string(r.Side) },
	func(r *reconcile.Record) { r.Subject = "other" },
	func(r *reconcile.Record) { r.Material = "" },
	func(r *reconcile.Record) { r.Material = `{"to":"ada","event":"e","more":1}` },
	func(r *reconcile.Record) { r.ContentType = "text/plain" },
	func(r *reconcile.Record) { r.MaterialHash = string(r.Side) },
	func(r *reconcile.Record) { r.Status = 0 },
	func(r *reconcile.Record) { r.Status = 500 },
	func(r *reconcile.Record) { r.Status = 400 },
	func(r *reconcile.Record) { r.ErrorCode = "oops" },
	func(r *reconcile.Record) { r.Replayed = new(true) },
	func(r *reconcile.Record) { r.Replayed = new(false) },
	func(r *reconcile.Record) { r.Outcome = reconcile.OutcomeAccepted },
	func(r *reconcile.Record) { r.RequestID = string(r.Side) },
	func(r *reconcile.Record) { r.ResultID = "" },
	func(r *reconcile.Record) { r.ResultID = "ok" },
	func(r *reconcile.Record) { r.ResultID = "other" },
	func(r *reconcile.Record) { r.ResultID, r.Response = "", `{"id":"other"}` },
	func(r *reconcile.Record) { r.State = "failed" },
	func(r *reconcile.Record) { r.Reverses = "r" },
	func(r *reconcile.Record) { r.Amount, r.Currency = "5", "EUR" },
	func(r *reconcile.Record) { r.Attempts = 2 },
	func(r *reconcile.Record) { r.Decision = "cancel" },
	func(r *reconcile.Record) { r.Stored = &reconcile.Stored{Material: `{"to":"bob"}`} },
}

func TestWhatIsSaidToRaiseNothingRaisesNothing(t *testing.T) {
	profile := providers.Config().Profile("sms")
	profile.EventIDFrom, profile.SubjectFrom, profile.ResultFrom = "/event", "/to", []string{"/id"}
	profile.Operations = []reconcile.Operation{{Match: "POST /once", OncePer: time.Hour}, {Match: "POST /followed", Expects: []string{"delivery"}}}
	config := reconcile.Config{BuiltIn: providers.Config().BuiltIn, Receivers: map[string]reconcile.Profile{"sms": profile}}
	if !profile.RaisesNothing([]reconcile.Record{told(reconcile.SideCaller), told(reconcile.SideReceiver)}) {
		t.Error("an ordinary success has to be judged")
	}

	const tries = 50_000
	random, spared := rand.New(rand.NewPCG(*seed, 0)), 0
	for range tries {
		records := []reconcile.Record{told(reconcile.SideCaller), told(reconcile.SideReceiver)}
		for range random.IntN(6) {
			vary := variations[random.IntN(len(variations))]
			for i := range records {
				if random.IntN(3) > 0 {
					vary(&records[i])
				}
			}
		}
		if random.IntN(4) == 0 {
			records = records[random.IntN(2):][:1]
		}
		if !profile.RaisesNothing(records) {
			continue
		}
		spared++
		// Whatever the time would raise later asks for a recheck now.
		if report := reconcile.Reconcile(records, config, end); len(report.Cases)+len(report.Rechecks()) > 0 {
			t.Fatalf("%+v\ngive the cases %+v and the rechecks %v", records, report.Cases, report.Rechecks())
		}
	}
	if spared < tries/4 {
		t.Errorf("only %d of %d were spared", spared, tries)
	}
}

func TestAStateThatOnlyConfirmsAnAttemptRaisesNothingAndLeadsNowhere(t *testing.T) {
	config := providers.Config()
	random, spared := rand.New(rand.NewPCG(*seed, 0)), 0
	const tries = 20_000
	for range tries {
		records := []reconcile.Record{told(reconcile.SideReceiver), {Type: reconcile.TypeState, Time: end, ResultID: "r"}}
		records[1].State = []string{"succeeded", "succeeded", "processing", "refunded", "failed", "odd"}[random.IntN(6)]
		receiver := []string{"sms", "stripe", "adyen"}[random.IntN(3)]
		for i := range records {
			for records[i].Receiver = receiver; random.IntN(2) == 0; {
				variations[random.IntN(len(variations))](&records[i])
			}
		}
		profile := config.Profile(receiver)
		attempt, state := profile.Filled(records[0]), profile.Filled(records[1])
		if !profile.RaisesNothing(records[:1]) || !profile.OnlyConfirms(&state, &attempt) {
			continue
		}
		spared++
		report := reconcile.Reconcile(records, config, end)
		raised := len(report.Cases) + len(report.PutRight) + len(report.Rechecks())
		if raised > 0 || !reflect.DeepEqual(reconcile.FindLeads(records, config), reconcile.FindLeads(records[:1], config)) {
			t.Fatalf("%+v\ngive the cases %+v, or other leads than the attempt alone", records, report.Cases)
		}
	}
	if spared < tries/20 {
		t.Errorf("only %d of %d were spared", spared, tries)
	}
}
