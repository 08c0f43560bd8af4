package e2e

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/browsertest"
	"github.com/samekey/samekey/internal/testing/pgtest"
)

type erasureReceipt struct {
	ID                         string
	Records, Mentions, Uploads int
	Cases                      []string
	Others                     []string `json:"other_cases"`
	Rejected                   int      `json:"rejected_records"`
	Kept                       []struct {
		Place string
		Count int
	}
}

func (s *server) erase(subject string) erasureReceipt {
	s.t.Helper()
	return decode[erasureReceipt](s.admin(200, "POST /erasures", object{"subject": subject, "confirmed": true}))
}

func (s *server) note(c kase, text string) {
	s.t.Helper()
	s.admin(204, "POST /cases/"+c.ID+"/notes", object{"text": text})
}

// upload returns the page of a file that waits to be imported.
func (s *server) upload(cookie []string, content string) string {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("file", "ledger.jsonl")).Write([]byte(content)))
	_ = form.Close()
	headers := append([]string{"Content-Type", form.FormDataContentType(), "Origin", s.url}, cookie...)
	return s.expect(303, send("POST", s.url+"/upload", "", body.Bytes(), headers...)).header.Get("Location")
}

// everythingShown is each page that links lead to from the queue and the settings, and each export.
func (s *server) everythingShown(cookie []string, more ...string) map[string]string {
	shown := map[string]string{}
	for next := append([]string{"/queue", "/settings/rejections", "/audit"}, more...); len(next) > 0; next = next[1:] {
		path := next[0]
		if _, seen := shown[path]; seen {
			continue
		}
		shown[path] = string(send("GET", s.url+path, "", nil, cookie...).body)
		for _, link := range strings.Split(shown[path], `href="/`)[1:] {
			if target, _, _ := strings.Cut(link, `"`); !strings.ContainsAny(target, "?#") {
				next = append(next, "/"+target)
			}
		}
	}
	for _, request := range []string{"/cases", "/problems", "/rejections", "/submissions", "/export?format=csv", "/export?format=jsonl"} {
		shown["API "+request] = string(s.admin(200, "GET "+request, nil).body)
	}
	for _, archive := range []string{"bundle", "xlsx"} {
		for name, content := range unzipped(s.admin(200, "GET /export?format="+archive, nil).body) {
			shown[archive+" "+name] = string(content)
		}
	}
	return shown
}

func TestErasureTakesAllOfOneCustomerAndNothingOfAnother(t *testing.T) {
	t.Parallel()
	// Whatever is the customer's is marked Theirs, and whatever is another's is marked Others.
	const customer = "cust-42"
	s := serve(t)
	_, cookie := s.colleague("admin", "admin")
	// Its alerts fail, and so stay queued.
	desk := newEndpoint(t, 500)
	s.admin(200, "PUT /alerts/desk", object{"url": desk.url, "cases": object{"events": []string{"case.opened"}, "name_customers": true}})
	of := func(subject, marker string) object {
		return object{
			"subject": subject, "operation": "POST /customers/" + subject + "/messages", "material": object{"to": subject, "street": marker + "Street"},
			"agent_note": marker + "Field", "response": object{"text": marker + "Response"},
		}
	}
	theirs, others := of(customer, "Theirs"), of("cust-55", "Others")
	records := []object{
		text("own", "shipped", time.Hour, sent("m1"), theirs),
		with(refusedDelay("own", 50*time.Minute), theirs, object{"material": object{"to": customer, "street": "TheirsNewStreet"}}),
		{"type": "state", "time": ago(time.Minute), "receiver": "sms", "result_id": "m1", "state": "delivered", "signed_by": "TheirsSignature"},
		text("nameless", "shipped", time.Hour, sent("m2"), theirs, object{"subject": nil}),
		// The next customer is refused under this one's key, once with and once without a record of the first request.
		text("shared", "shipped", time.Hour, sent("m3"), theirs),
		with(refusedDelay("shared", 50*time.Minute), others, object{"stored_material": theirs["material"]}),
		with(refusedDelay("stored", 50*time.Minute), others, object{"stored_material": theirs["material"], "stored_result_id": "m4", "stored_event_id": "first"}),
	}
	s.post(append(records, append(conflict("bystander"), conflict("held")...)...)...)
	s.settle()
	own, shared, bystander, held := s.cases("key=own")[0], s.cases("key=shared")[0], s.cases("key=bystander")[0], s.cases("key=held")[0]
	s.note(own, "TheirsNote")
	s.decided(own, "reissue", object{"reason": "TheirsReason"})
	for id, ticket := range map[string]string{own.ID: "TheirsTicket", bystander.ID: "https://help.example.com/users/cust-42", shared.ID: "OthersTicket"} {
		s.admin(204, "POST /cases/"+id+"/tickets", object{"ticket": ticket})
	}
	s.sql(`INSERT INTO source_notes SELECT id, 0, 'The program failed on "cust-42"', 1, now() FROM sources WHERE name = 'all'`)
	s.note(shared, "OthersNoteOnSharedKey")
	s.decided(shared, "reissue", object{"reason": "OthersReasonOnSharedKey"})
	s.note(bystander, "OthersNote, like CUST-42's.")
	s.note(bystander, "OthersSecondNote on cust-420")
	s.decided(bystander, "reissue", object{"reason": "OthersReason, as for cust-42."})
	s.admin(204, "PUT /cases/"+held.ID+"/hold", object{"reason": "OthersHold, brought by cust-42."})
	run := decode[bulk](s.admin(201, "POST /bulk", object{"cases": []string{held.ID}}))
	s.admin(200, "POST /bulk/"+run.ID+"/start", object{"action": "dismiss", "reason": "OthersBulkReason"})
	s.awaitState(held.ID, "resolved")
	broken := object{"time": "never"}
	rejected := []object{with(records[0], broken), with(records[0], broken, of("cust-420", "OthersRejected"))}
	s.expect(422, s.ingest(rejected))
	theirUpload, otherUpload := s.upload(cookie, lines(records[0])), s.upload(cookie, lines(with(records[0], of("cust-420", "Others"))))
	s.settle()
	desk.await(t, 1)
	bundleBefore := s.bundle("")

	b := browsertest.Open(t, s.url)
	b.SignIn("admin@example.com", password)
	b.Visit("/settings/erasure")
	b.Fill("Customer, exactly as records give the subject", customer)
	b.Follow("See what would go")
	b.Shows("of cust-42 loses its content", "of cust-55 loses only what it has of this customer", "1 rejected record, 1 waiting upload")
	inspect(b, "erasure-preview")

	receipt := s.erase(customer)
	equal(t, "receipt", fmt.Sprintln(receipt.Records, receipt.Cases, len(receipt.Others), receipt.Mentions, receipt.Rejected, receipt.Uploads, receipt.Kept),
		fmt.Sprintln(len(records), []string{own.ID}, 4, 5, 1, 1, "[]"))
	s.command(0, "import", writeFile(t, "again.jsonl", lines(records...)))
	s.post(records...)
	s.expect(422, s.ingest(rejected))
	s.settle()

	equal(t, "in a dump", fmt.Sprint(s.dumpHolds("Theirs", "theirs", customer+"\n", customer+`"`, customer+"/", customer+".", customer+"\t", customer+" ", "CUST-42")), "[]")
	shown := s.everythingShown(cookie, theirUpload, otherUpload, "/search?q=shared", "/search?q=nameless", "/cases/"+own.ID, "/cases/"+shared.ID, "/cases/"+held.ID)
	var all strings.Builder
	for place, content := range shown {
		all.WriteString(content)
		for _, marker := range []string{"theirs", customer} {
			if at := strings.Index(strings.ReplaceAll(strings.ToLower(content), "cust-420", "cust-xxx"), marker); at >= 0 {
				t.Errorf("%s shows %.200s", place, content[max(0, at-100):])
			}
		}
	}
	for kept := range strings.FieldsSeq(`OthersStreet OthersField OthersResponse OthersNoteOnSharedKey OthersReasonOnSharedKey OthersNote, OthersSecondNote
		OthersReason, OthersHold, OthersBulkReason OthersRejectedStreet OthersTicket`) {
		if !strings.Contains(all.String(), kept) {
			t.Errorf("%s is gone", kept)
		}
	}
	s.expect(200, send("GET", s.url+otherUpload, "", nil, cookie...))
	for id, want := range map[string]string{own.ID: "withdrawn", shared.ID: "waiting", bystander.ID: "waiting"} {
		equal(t, "instruction", s.show(id).Decisions[0].Instruction.Status, want)
	}
	equal(t, "the state of the case under the shared key", s.show(shared.ID).State, "awaiting_caller")
	s.source = s.newSource(object{"name": "shop", "caller": "shop"})
	s.admin(200, "POST /callers/shop/release", nil)
	fetched := string(s.expect(200, send("GET", s.url+"/ingest/shop/instructions", s.source.Token, nil)).body)
	if !strings.Contains(fetched, "OthersStreet") || !strings.Contains(fetched, "OthersReason, as for [erased].") {
		t.Errorf("the caller fetched %s", fetched)
	}
	s.verify(bundleBefore, "")
	s.verify(s.bundle(""), "")
	s.command(0, "check")
}

func TestThePreviewShowsACustomersOtherNames(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.colleague("admin", "admin")
	to := func(key, subject, recipient string) object {
		about := object{"receiver": "resend", "subject": subject, "material": object{"to": recipient}}
		return text(key, "shipped", time.Hour, sent("m-"+key), about)
	}
	s.post(to("a", "cust-42", "ann@example.com"))
	s.post(to("b", "cust-42", "help@shop.example"), to("c", "cust-55", "help@shop.example"))
	s.settle()
	b := browsertest.Open(t, s.url)
	b.SignIn("admin@example.com", password)
	b.Visit("/settings/erasure")
	b.Fill("Customer, exactly as records give the subject", "cust-42")
	b.Follow("See what would go")
	b.Shows("Also known as", "ann@example.com", "Left on others’ requests", "help@shop.example")
	inspect(b, "erasure-names")
	said := s.command(0, "erase", "--subject", "cust-42")
	if !strings.Contains(said, "Also known as: ann@example.com\n") {
		t.Errorf("the command said %s", said)
	}
}

func TestTheReceiptListsWhereANameHasToStay(t *testing.T) {
	t.Parallel()
	s := serve(t)
	noted, held := s.open(conflict("noted")...), s.open(conflict("held")...)
	s.command(0, "import", writeFile(t, "for cust-42.jsonl", lines(
		text("cust-42-order", "shipped", time.Hour, sent("m"), object{"subject": "cust-42"}),
		text("own", "shipped", time.Hour, sent("for-cust-42"), object{"subject": "cust-42"}),
		text("referred", "shipped", time.Hour, sent("n"), object{"material": object{"referrer": "cust-42"}}),
		text("short", "shipped", time.Hour, sent("o"), object{"subject": "77"}),
	)))
	s.note(noted, "See cust-42-order and cust-42-b. They waited 77 minutes, as customer 77 did.")
	s.note(held, "Ask cust-42.")
	s.admin(204, "PUT /cases/"+held.ID+"/hold", object{"reason": "A claim."})
	kept := map[string]int{}
	for _, place := range s.erase("cust-42").Kept {
		kept[place.Place] = place.Count
	}
	equal(t, "kept", fmt.Sprint(kept), "map[audit_log:1 held_cases:1 identifiers:1 other_records:1 unsure_texts:2]")
	s.erase("77")
	if shown := string(s.admin(200, "GET /cases/"+noted.ID, nil).body); !strings.Contains(shown, "They waited 77 minutes, as customer [erased] did.") {
		t.Errorf("the case is %s", shown)
	}
}

// cpuSeconds is what the server has used so far, which a busy machine does not change.
func (p *process) cpuSeconds() float64 {
	stat := strings.Fields(string(must(os.ReadFile(filepath.Join("/proc", fmt.Sprint(p.cmd.Process.Pid), "stat")))))
	return (number(`(.+)`, stat[13]) + number(`(.+)`, stat[14])) / 100
}

func (s *server) cpuFor(work func()) float64 {
	before := s.cpuSeconds()
	work()
	return s.cpuSeconds() - before
}

// postMany makes and posts records a batch at a time, and waits until they are judged.
func (s *server) postMany(count, perRequest int, record func(i int) object) {
	var batch []object
	for i := range count {
		if batch = append(batch, record(i)); len(batch) == perRequest || i == count-1 {
			s.post(batch...)
			batch = nil
		}
	}
	s.settle()
}

func BenchmarkErasingALargeSubject(b *testing.B) {
	for _, size := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := serveDurably(b, durable(b))
			request := func(i int) object {
				return text(fmt.Sprint(i), "shipped", time.Hour, sent(fmt.Sprint("m", i)), object{"subject": "guest-1"})
			}
			s.postMany(size, 2000, request)
			b.ReportMetric(s.cpuFor(func() { equal(b, "records", s.erase("guest-1").Records, size) }), "cpu-s")
			s.settle()
			b.ReportMetric(s.cpuFor(func() { s.postMany(100, 1, request) })*10, "cpu-ms/later-record")
			b.ReportMetric(s.peakMB(), "peak-MB")
		})
	}
}

// The first release's retention could take links from records that it left.
func TestAnUpgradeRestoresLostLinks(t *testing.T) {
	t.Parallel()
	whole := serveFormat1(t)
	lost := &server{process: &process{t: t}, database: pgtest.URL(t)}
	lost.sql(string(must(os.ReadFile("testdata/format1.sql"))) + ";\nDELETE FROM public.links")
	mended := serveOn(t, lost.database)
	mended.settle()
	for _, c := range whole.cases("") {
		for _, text := range []string{c.Subject, c.Keys[0]} {
			found := func(s *server) int {
				return len(decode[struct{ Sends []object }](s.admin(200, "GET /search?q="+url.QueryEscape(text), nil)).Sends)
			}
			if text != "" && (found(mended) != found(whole) || found(whole) == 0) {
				t.Errorf("a search for %s finds %d requests, and %d where nothing was lost", text, found(mended), found(whole))
			}
		}
	}
	mended.command(0, "check")
}
