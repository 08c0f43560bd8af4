package proxy

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
)

// withWriteUnderWay has a proxy answer the keys "before" and "after", while the key "cut" hangs between them.
func withWriteUnderWay(t *testing.T) (f *front, finish func()) {
	arrived, release := make(chan struct{}), make(chan struct{})
	f = start(t, "generic", upstream(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.Header.Get("Idempotency-Key") == "cut" {
			close(arrived)
			<-release
		}
		fmt.Fprint(w, `{"id":"m"}`)
	}), false)
	var sending sync.WaitGroup
	finish = sync.OnceFunc(func() {
		close(release)
		sending.Wait()
	})
	t.Cleanup(finish)
	f.send(t.Context(), "before", `{"n":1}`)
	sending.Go(func() { f.send(t.Context(), "cut", `{"n":2}`) })
	<-arrived
	f.send(t.Context(), "after", `{"n":3}`)
	return f, finish
}

func TestAWriteThatIsUnderWayWhenTheProxyDiesIsReportedByTheNext(t *testing.T) {
	f, finish := withWriteUnderWay(t)
	f.proxy.stopTasks()
	f.proxy.tasks.Wait()
	// The folder as a kill would leave it.
	left := t.TempDir()
	must(0, os.CopyFS(left, os.DirFS(f.proxy.DataDir)))
	next := start(t, "generic", f.proxy.Upstream.String(), false, func(o *Options) { o.DataDir = left }).reported()
	equal(t, "the write that was cut off, in "+next, strings.Count(next, "receiver cut unknown"), 1)
	equal(t, "unanswered writes, in "+next, strings.Count(next, "unknown"), 1)

	finish()
	equal(t, "records of a proxy that lives", f.reported(),
		"receiver before accepted m; receiver after accepted m; receiver cut accepted m")
	equal(t, "files left", len(must(os.ReadDir(f.proxy.reports.dir))), 0)
}

func TestAProxyThatStopsReportsTheWritesThatItGaveUpOn(t *testing.T) {
	f, _ := withWriteUnderWay(t)
	must(0, f.proxy.Close())
	equal(t, "records", strings.Count(f.lines.String(), "\n"), 3)
	equal(t, "unanswered", strings.Count(f.lines.String(), `"outcome":"unknown"`), 1)
}

func TestOneSlowWriteKeepsOnlyItsOwnFile(t *testing.T) {
	f := inFlight{dir: t.TempDir(), underWay: map[*flightFile]int{}}
	must(f.begin([]byte(`{"slow":true}`)))
	for range 100 {
		must(f.begin([]byte("{" + strings.Repeat(" ", segmentBytes/10) + "}")))()
	}
	paths := must(f.abandon())
	equal(t, "files", len(must(os.ReadDir(f.dir))), 1)
	equal(t, "lines", string(standingLines(append(must(os.ReadFile(paths[0])), `{"half":`...))), `{"slow":true}`+"\n")
}
