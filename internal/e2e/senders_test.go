package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

// sender is a script that sends with another project's own libraries.
func sender(t *testing.T, script string, args ...string) *exec.Cmd {
	t.Helper()
	skiptest.NPMPackage(t, "@opentelemetry/api")
	return exec.Command(skiptest.Program(t, "node"), append([]string{filepath.Join("testdata", script)}, args...)...)
}

type signedWebhook struct {
	Secret, Query, Body string
	Headers             map[string]string
}

func (w signedWebhook) sendTo(url string) Answer {
	var headers []string
	for name, value := range w.Headers {
		headers = append(headers, name, value)
	}
	return Send("POST", url+w.Query, "", []byte(w.Body), headers...)
}

func TestEachProvidersOwnSignatureIsTakenAndNoOther(t *testing.T) {
	t.Parallel()
	s := serve(t)
	var byFormat map[string]struct {
		Good signedWebhook
		Bad  []signedWebhook
	}
	Equal(t, "reading the webhooks", json.Unmarshal(Must(sender(t, "providers.mjs", s.URL+"/ingest").Output()), &byFormat), nil)
	Equal(t, "providers", len(byFormat), 5)
	for format, webhooks := range byFormat {
		good, url := webhooks.Good, s.URL+"/ingest/"+format
		s.NewSource(Object{"name": format, "format": format, "receiver": format})
		s.Expect(401, good.sendTo(url))
		s.Admin(204, "PATCH /sources/"+format, Object{"provider_secret": good.Secret})

		changed, unsigned := good, good
		changed.Body = strings.ReplaceAll(good.Body, "MESSAGE", "ANOTHER")
		unsigned.Headers, unsigned.Body = nil, strings.ReplaceAll(good.Body, "hmacSignature", "none")
		before := s.Settle().Records
		for _, bad := range append(webhooks.Bad, changed, unsigned) {
			s.Refused("unauthenticated", bad.sendTo(url))
		}
		Equal(t, format+": records after the refusals", s.Settle().Records, before)

		// One of two copies came to nothing, which the provider's event shows.
		twice := Duplicate(format)
		c := s.Open(With(twice[0], Object{"receiver": format, "result_id": "MESSAGE"}), With(twice[1], Object{"receiver": format}))
		records := cmp.Or(map[string]int{"stripe-events": 2}[format], 1) // Stripe's tells of the payment too.
		Equal(t, format+": accepted", Decode[Receipt](s.Expect(200, good.sendTo(url))).Accepted, records)
		Equal(t, format+": sent again", Decode[Receipt](s.Expect(200, good.sendTo(url))).Duplicates, records)
		s.AwaitState(c.ID, "cleared")

		if shown := string(s.Admin(200, "GET /sources", nil).Body) + string(s.Admin(200, "GET /audit?limit=500", nil).Body); strings.Contains(shown, good.Secret) {
			t.Errorf("the secret of %s is shown", format)
		}
	}
	if notes := string(s.Admin(200, "GET /sources/stripe-events/notes", nil).Body); !strings.Contains(notes, "over five minutes") ||
		!strings.Contains(notes, "has not been pasted in") || !strings.Contains(notes, "does not match") {
		t.Errorf("the causes of the refusals: %s", notes)
	}
}

func TestOpenTelemetrysExportersNeedOnlyAnEndpointAndAHeader(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "grace: 0s"))
	traces := s.NewSource(Object{"name": "traces", "format": "otlp", "receiver": "sms"})
	others := s.NewSource(Object{"name": "others", "caller": "another"})
	for encoding, compression := range map[string]string{"proto": "gzip", "http": "none"} {
		export := func(to Source) string {
			cmd := sender(t, "traces.mjs", encoding, encoding)
			cmd.Env = append(os.Environ(), "OTEL_EXPORTER_OTLP_COMPRESSION="+compression, "OTEL_EXPORTER_OTLP_TIMEOUT=120000",
				"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT="+s.URL+"/ingest/"+to.Name+"/v1/traces", "OTEL_EXPORTER_OTLP_TRACES_HEADERS=Authorization=Bearer%20"+to.Token)
			return succeed(t, cmd)
		}
		Equal(t, "what the exporter says", export(traces), "")
		s.Settle()
		found := s.Cases("key=" + encoding)
		Equal(t, encoding+": cases", len(found), 1)
		Equal(t, encoding+": cause", found[0].Cause, "lost_response")
		records := fmt.Sprint(s.Show(found[0].ID).Records)
		if !strings.Contains(records, "caller:checkout") || !strings.Contains(records, "build:4.12.0") || strings.Contains(records, "secret") {
			t.Errorf("%s: %s", encoding, records)
		}

		// The exporter reads our answers too.
		if said := export(others); !strings.Contains(said, "Partial Success") || !strings.Contains(said, "bound to it") {
			t.Errorf("%s, with spans in another caller's name: %s", encoding, said)
		}
		if said := export(Source{Name: "traces", Token: "wrong"}); !strings.Contains(said, "refused: 401") {
			t.Errorf("%s, with a wrong token: %s", encoding, said)
		}
	}
}

const nginxConfig = `daemon off; master_process off; pid %[1]s/pid; events {}
http {
  client_body_temp_path %[1]s; proxy_temp_path %[1]s; fastcgi_temp_path %[1]s; uwsgi_temp_path %[1]s; scgi_temp_path %[1]s;
  %[2]s
  access_log %[1]s/access.json samekey;
  server { listen %[3]s; location / { proxy_pass %[4]s; } }
}`

// anHourEarlier spares a test the wait for a retry that will not come.
func anHourEarlier(log string) string {
	return regexp.MustCompile(`"msec":"\d+`).ReplaceAllStringFunc(log, func(member string) string {
		return fmt.Sprintf(`"msec":"%.0f`, number(`(\d+)`, member)-time.Hour.Seconds())
	})
}

// nginxLog has nginx proxy a read, a charge on which the client hangs up, and that charge under a new key.
func nginxLog(t *testing.T) (path string) {
	dir, address := t.TempDir(), freeAddress()
	impatient, hangUp := context.WithCancel(t.Context())
	upstream := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Header.Get("Idempotency-Key") == "first-try" {
			hangUp()
			<-r.Context().Done()
		}
	}))
	defer upstream.Close()
	config := writeFile(t, "nginx.conf", fmt.Sprintf(nginxConfig, dir, feeds.NginxLogFormat, address, upstream.URL))
	nginx := launch(t, exec.Command(skiptest.Program(t, "nginx", "/usr/sbin"), "-e", "stderr", "-c", config))
	Eventually(t, "nginx listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	path = filepath.Join(dir, "access.json")
	logged := func(lines int) {
		Eventually(t, "nginx has logged", func() bool { return strings.Count(string(Must(os.ReadFile(path))), "\n") == lines })
	}
	const body = `{"amount": 2500, "currency": "usd", "customer": "cus_1", "note": "Café \"Noir\"", "password": "hunter2"}`
	first := Must(http.NewRequestWithContext(impatient, "POST", "http://"+address+"/v1/payment_intents", strings.NewReader(body)))
	first.Header = http.Header{"Idempotency-Key": {"first-try"}, "Content-Type": {"application/json"}}
	if _, err := Client.Do(first); err == nil {
		t.Fatal("the first try was answered")
	}
	logged(1)
	time.Sleep(2 * time.Millisecond) // the log's times are in milliseconds
	Equal(t, "the second try", Send("POST", "http://"+address+"/v1/payment_intents", "", []byte(body), "Idempotency-Key", "second-try").Status, 200)
	Equal(t, "the read", Send("GET", "http://"+address+"/v1/balance", "", nil).Status, 200)
	logged(3)
	nginx.signal(syscall.SIGQUIT)
	return writeFile(t, "access.json", anHourEarlier(string(Must(os.ReadFile(path)))))
}

func TestNginxsOwnLogShowsAChargeThatMayHaveBeenTakenTwice(t *testing.T) {
	t.Parallel()
	path, s := nginxLog(t), serve(t)
	s.Source = s.NewSource(Object{"name": "egress", "format": "nginx", "receiver": "stripe", "caller": "checkout"})
	for _, want := range []string{`{"accepted":2,"duplicates":0,"rejected":[],"skipped":1}`, `{"accepted":0,"duplicates":2,"rejected":[],"skipped":1}`} {
		Equal(t, "the answer", string(s.Expect(200, s.Ingest(Must(os.ReadFile(path)), "Content-Type", "application/x-ndjson")).Body), want+"\n")
	}
	s.Settle()
	found := s.Cases("")
	Equal(t, "cases", len(found), 1)
	Equal(t, "the case", fmt.Sprint(found[0].Kind, " ", found[0].Recommended, " ", found[0].Keys), "possible_duplicate verify [first-try second-try]")
	if records := fmt.Sprint(s.Show(found[0].ID).Records); !strings.Contains(records, "Café") || strings.Contains(records, "hunter2") {
		t.Error(records)
	}
}

func TestTheSetUpTextMakesSendersRetry(t *testing.T) {
	t.Parallel()
	s := serveOn(t, pgtest.URL(t))
	b := s.firstAdmin()
	for i, c := range []struct{ format, shown string }{
		{"twilio-status", "/ingest/twilio-status#rc=5&rp=ct,rt,5xx"},
		{"debezium", "debezium.sink.http.retries=3600"},
	} {
		s.NewSource(Object{"name": c.format, "format": c.format, "receiver": "sms"})
		b.Visit(fmt.Sprint("/settings/sources/", 100+i))
		b.Shows(c.shown)
		inspect(b, "source-"+c.format)
	}
}
