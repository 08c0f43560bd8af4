package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/tools/probe"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/reconcile/material"
)

type probeCommand struct {
	URL      string        `arg:"" env:"-" help:"The endpoint."`
	Data     string        `required:"" placeholder:"FILE" help:"The body of a request that it accepts; - is standard input."`
	Changed  string        `placeholder:"FILE" help:"The body of a different request, for the changed payload. By default one value is altered."`
	Method   string        `default:"POST" help:"The HTTP method."`
	Header   []string      `short:"H" sep:"none" placeholder:"'NAME: VALUE'" help:"A header to send, such as Authorization or Content-Type. Repeat it for others."`
	Receiver string        `placeholder:"NAME" help:"The receiver's name, which selects the profile by which answers are read."`
	Wait     time.Duration `placeholder:"DURATION" help:"Also check that a key is still honoured after this long."`
	Timeout  time.Duration `default:"30s" help:"How long to wait for each answer."`
	Yes      bool          `env:"-" help:"Send the requests to a host that is not this machine. They have real effects."`
	JSON     bool          `help:"Print the report as JSON."`

	exchangeFlags
}

func (*probeCommand) Help() string {
	return `It says how many requests it will send, and exits with 1 if a check fails. With --json it also gives the cases
of its attempts.

For the changed payload it alters one value slightly, and says which: free text if there is any, and never what looks
like a recipient, an id or a fixed choice. Where the profile has the key in the body, the probe writes its own there.

For a form, give its Content-Type with -H. For an A2A agent of version 1.0, add --receiver a2a -H 'A2A-Version: 1.0'.`
}

func (c *probeCommand) Run(ctx context.Context) error {
	address, err := webAddress("the endpoint", c.URL)
	if err != nil {
		return err
	}
	target, altered, err := c.target(address.Hostname())
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "This sends %d real requests to %s, and more while it answers “in progress”.%s\n", target.Requests(), address.Host, altered)
	if !c.Yes && !connection.IsLocal(address.String()) {
		return errors.New("nothing was sent: for any host but this machine, add --yes")
	}
	report, err := probe.Run(ctx, target)
	if err != nil {
		return err
	}
	if err := c.print(report); err != nil || report.Passed {
		return err
	}
	return errCheckFailed
}

func (c *probeCommand) target(host string) (t probe.Target, altered string, err error) {
	settings, err := c.load()
	if err != nil {
		return t, "", err
	}
	t = probe.Target{
		URL: c.URL, Method: strings.ToUpper(c.Method), Header: http.Header{}, Receiver: strings.ToLower(cmp.Or(c.Receiver, host)),
		Config: settings.Engine, KeyHeader: c.KeyHeader, ResultFrom: c.ResultFrom, Wait: c.Wait, Timeout: c.Timeout,
	}
	for i, line := range c.Header {
		name, value, found := strings.Cut(line, ":")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return t, "", fmt.Errorf("--header number %d is not of the form 'Name: value'", i+1) // it may hold a credential
		}
		t.Header.Add(name, value)
	}
	contentType := cmp.Or(t.Header.Get("Content-Type"), "application/json")
	t.Header.Set("Content-Type", contentType)
	if t.Body, err = readRequestBody(c.Data, contentType); err != nil {
		return t, "", err
	}
	if c.Changed != "" {
		t.Changed, err = readRequestBody(c.Changed, contentType)
	} else if t.Changed, altered = probe.Change(t.Body, contentType, t.Config.Profile(t.Receiver)); altered != "" {
		altered = " One has a small change at " + terminal.Escape(altered) + "."
	}
	return t, altered, err
}

func readRequestBody(path, contentType string) (string, error) {
	in, err := openInput(path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), ingest.MaxRecordBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > ingest.MaxRecordBytes:
		return "", fmt.Errorf("%s is over the limit of %d bytes", inputName(path), ingest.MaxRecordBytes)
	case material.IsForm(contentType):
		return strings.TrimSpace(string(text)), nil
	case contentType == "application/json" && !jsontext.Value(text).IsValid():
		return "", fmt.Errorf("%s is not JSON in UTF-8; for another kind of body, give its Content-Type with --header", inputName(path))
	}
	return string(text), nil
}

func (c *probeCommand) print(report probe.Report) error {
	if c.JSON {
		return json.MarshalEncode(jsontext.NewEncoder(os.Stdout, jsontext.AllowInvalidUTF8(true)), report)
	}
	var text terminal.Text
	text.Blank()
	text.Linef("Checks")
	text.Measures(report.Checks)
	text.Scorecard(report.Scorecard)
	text.Blank()
	if report.Passed {
		text.Linef("No check failed.")
	} else {
		text.Linef("The endpoint failed.")
	}
	if report.Fit != nil {
		printFit(&text, report.Fit)
	}
	_, err := fmt.Print(text.String())
	return err
}

func printFit(text *terminal.Text, fit *probe.Fit) {
	text.Blank()
	if fit.Profile != "" {
		text.Linef("Its answers fit the built-in profile %s.", fit.Profile)
	} else {
		text.Linef("It guards its keys, but the profile misreads its refusals.")
	}
	text.Linef("Every check passes with these settings in the file that --config names:")
	text.Blank()
	for line := range strings.Lines(fit.Config) {
		text.Linef("%s", strings.TrimSuffix(line, "\n"))
	}
}
