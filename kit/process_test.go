package kit_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/samekey/samekey/kit"
)

// roleVariable makes the test binary a receiver or a caller, in a process that can be killed.
const roleVariable = "KIT_TEST_ROLE"

// A step is a point at which such a process kills itself.
type step string

const (
	never step = "never"

	beforeTheEffect step = "before the effect"
	beforeTheCommit step = "between effect and commit"
	beforeTheAnswer step = "between commit and answer"

	beforeSending   step = "before sending"
	afterSending    step = "after sending"
	beforeRecording step = "before recording"
)

// reached is SIGKILL, so nothing is flushed, deferred or rolled back by the process itself.
func (fatal step) reached(here step) {
	if here == fatal {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
}

// play runs until its standard input closes, so that it cannot outlive the test.
func play(role string) {
	databaseURL, fatal, receiverURL := os.Args[1], step(os.Args[2]), os.Args[3]
	db, err := sql.Open("postgres", databaseURL)
	if err != nil {
		log.Fatal(err)
	}
	db.SetMaxOpenConns(8)
	if role == "receiver" {
		fmt.Println(httptest.NewServer(mortalReceiver(db, fatal)).URL)
	} else {
		outbox := outboxTo(db, receiverURL)
		outbox.Client = &http.Client{Transport: mortalTransport{fatal}}
		fmt.Println("sending")
		go func() { log.Fatal(outbox.Run(context.Background())) }()
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

func mortalReceiver(db *sql.DB, fatal step) http.Handler {
	handler := (&kit.Receiver{DB: db, Name: "sms"}).Handler(nil, func(w http.ResponseWriter, r *http.Request, tx *sql.Tx) {
		fatal.reached(beforeTheEffect)
		createMessage(w, r, tx)
		fatal.reached(beforeTheCommit)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.ServeHTTP(mortalWriter{w, fatal}, r) })
}

type mortalWriter struct {
	http.ResponseWriter
	fatal step
}

func (w mortalWriter) WriteHeader(status int) {
	w.fatal.reached(beforeTheAnswer)
	w.ResponseWriter.WriteHeader(status)
}

type mortalTransport struct{ fatal step }

func (t mortalTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.fatal.reached(beforeSending)
	response, err := http.DefaultTransport.RoundTrip(r)
	t.fatal.reached(afterSending)
	if err == nil {
		response.Body = mortalBody{response.Body, t.fatal}
	}
	return response, err
}

// A mortalBody is closed when the outbox has understood the answer, and not yet stored it.
type mortalBody struct {
	io.ReadCloser
	fatal step
}

func (b mortalBody) Close() error {
	b.fatal.reached(beforeRecording)
	return b.ReadCloser.Close()
}

type process struct {
	*exec.Cmd
	// url is where a receiver listens.
	url string
}

func spawn(t *testing.T, role, databaseURL string, fatal step, receiverURL string) process {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, databaseURL, string(fatal), receiverURL)
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	_, err = cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return process{cmd, strings.TrimSpace(line)}
}

func (p process) awaitKill(t *testing.T) {
	t.Helper()
	equal(t, "the process's end", fmt.Sprint(p.Wait()), "signal: killed")
}
