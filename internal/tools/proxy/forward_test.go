package proxy

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"testing"

	"github.com/samekey/samekey/internal/testing/receivertest"
)

func TestAnUpstreamThatResetsGetsEachWriteOnce(t *testing.T) {
	for _, enforce := range []bool{false, true} {
		peer := receivertest.StartResetter(t, true)
		f := start(t, "generic", peer.URL, enforce)
		trusted := x509.NewCertPool()
		trusted.AddCert(peer.Certificate())
		f.proxy.pooled.TLSClientConfig = &tls.Config{RootCAs: trusted}
		f.proxy.unpooled.TLSClientConfig = &tls.Config{RootCAs: trusted}
		status := func(method, path string) int {
			request := must(http.NewRequest(method, f.URL+path, http.NoBody))
			request.Header.Set("Idempotency-Key", method)
			response := must(f.Client().Do(request))
			defer response.Body.Close()
			return response.StatusCode
		}
		for _, method := range []string{"POST", "DELETE", "COPY"} {
			what := fmt.Sprint(method, ", enforcing ", enforce)
			equal(t, "a read, which leaves a connection to reuse", status("GET", receivertest.Answered), 200)
			equal(t, what, status(method, "/"), 502)
			equal(t, what+": requests", peer.Requests.Swap(0), 1)
		}
	}
}
