package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/internal/tools/proxy"
)

// proxyLedgerFlags say where a proxy keeps its keys.
type proxyLedgerFlags struct {
	DataDir     string `default:"samekey-proxy" placeholder:"DIR" help:"The proxy's folder, for waiting reports and its own PostgreSQL (${default})."`
	DatabaseURL string `name:"database-url" placeholder:"URL" help:"Keep the keys in this PostgreSQL, which several proxies may share."`
	Receiver    string `placeholder:"NAME" help:"The receiver's name, which selects its profile. In a shared database, keys are kept under it."`
}

// exchangeFlags say how a receiver's requests and answers are read.
type exchangeFlags struct {
	KeyHeader  string `placeholder:"NAME" help:"The header that carries the key, if it is not where the receiver's profile says."`
	ResultFrom string `placeholder:"POINTER" help:"Where the result's id is in an answer, if it is not where the profile says."`
	Config     string `placeholder:"FILE" help:"The configuration file, which describes receivers."`
}

func (f exchangeFlags) load() (config.File, error) {
	if f.KeyHeader != "" && !httpguts.ValidHeaderFieldName(f.KeyHeader) {
		return config.File{}, fmt.Errorf("--key-header %q is not the name of a header", f.KeyHeader)
	}
	if f.ResultFrom != "" && !strings.HasPrefix(f.ResultFrom, "/") {
		return config.File{}, fmt.Errorf("--result-from %q is not a JSON Pointer such as /data/id", f.ResultFrom)
	}
	return config.Load(f.Config)
}

type proxyCommand struct {
	Upstream    string `required:"" placeholder:"URL" help:"The receiver, such as http://127.0.0.1:3000."`
	Listen      string `default:"127.0.0.1:8081" placeholder:"ADDR" help:"Where callers reach the proxy (${default})."`
	ReportURL   string `name:"report-url" placeholder:"URL" help:"The source to report to, such as https://samekey.example/ingest/payments."`
	ReportToken string `placeholder:"TOKEN" help:"That source's token."`

	Enforce     bool          `help:"Forward each key once, and answer its repeats from a ledger."`
	ScopeHeader string        `placeholder:"NAME" help:"The header that tells tenants apart. Without it, a key belongs to the credentials that first used it."`
	Retention   time.Duration `default:"120h" help:"How long an answered key is honoured."`
	LookupToken string        `placeholder:"TOKEN" help:"Tell the bearer of this token what came of a key."`
	Timeout     time.Duration `default:"1m" help:"How long the receiver has to answer an enforced request, or one whose client has gone."`

	proxyLedgerFlags
	exchangeFlags
}

func (*proxyCommand) Help() string {
	return `It changes a request only by narrowing Accept-Encoding to gzip and deflate. A body over 128 KiB, or neither JSON
nor a form, is reported as a hash. When observing, one over 1 MiB is reported without its content or a key in it, and an
answer is read up to 1 MiB. A write that is cut off by the proxy's own end is reported as unanswered. Up to 2 GiB of
reports wait for the dashboard. A hang-up is remembered for about a day; after a restart, or at another proxy, its retry
is recognised only by Idempotent-Replayed.

With --enforce, JSON and forms are compared by content, up to a million values, and all else byte for byte. A body over
16 MiB gets 413. One over 256 KiB gets 503 and Retry-After while 48 MiB of such bodies are under way. A route that the
profile marks as a read needs no key. A stream's first event settles its key; a repeat gets that event at once, and the
rest when the stream ends, within --timeout. The ledger keeps the operation, account, status and result id unencrypted.

The look-up token needs 16 characters. A look-up names no tenant, so it cannot be combined with --scope-header or a
profile's account_header.

A client of A2A 1.0 must send A2A-Version itself. By REST, a refusal's error.message begins with its code.`
}

func (c *proxyCommand) Run(ctx context.Context) (err error) {
	options, err := c.options()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	front, err := proxy.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, front.Close()) }()

	doing := "Observing"
	if c.Enforce {
		doing = "Enforcing keys for"
	}
	fmt.Printf("%s %s://%s at http://%s\n", doing, options.Upstream.Scheme, options.Upstream.Host, listener.Addr())
	if c.ReportURL == "" {
		slog.Warn("Nothing is reported: --report-url and --report-token name a dashboard's source")
	}
	return c.serve(ctx, listener, front)
}

func (c *proxyCommand) serve(ctx context.Context, listener net.Listener, front http.Handler) error {
	server := &http.Server{Handler: front, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A request that is cut short leaves its key held, so each is given its full time.
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Timeout+time.Second)
	defer cancel()
	if server.Shutdown(drain) != nil {
		return server.Close()
	}
	return nil
}

func (c *proxyCommand) options() (o proxy.Options, err error) {
	settings, err := c.load()
	if err != nil {
		return o, err
	}
	upstream, err := upstreamAddress(c.Upstream)
	switch {
	case err != nil:
		return o, err
	case c.ScopeHeader != "" && !httpguts.ValidHeaderFieldName(c.ScopeHeader):
		return o, fmt.Errorf("--scope-header %q is not the name of a header", c.ScopeHeader)
	case c.Retention <= 0 || c.Timeout <= 0:
		return o, errors.New("--retention and --timeout must be above zero")
	case (c.ReportURL == "") != (c.ReportToken == ""):
		return o, errors.New("reporting needs both --report-url and --report-token")
	case c.ReportURL != "":
		_, err = webAddress("--report-url", c.ReportURL)
	}
	return proxy.Options{
		Upstream: upstream, DataDir: c.DataDir, Report: keyhttp.Source{URL: c.ReportURL, Token: c.ReportToken},
		Receiver: c.Receiver, Profile: settings.Engine.Profile(strings.ToLower(c.Receiver)),
		KeyHeader: c.KeyHeader, ResultFrom: c.ResultFrom, ScopeHeader: c.ScopeHeader,
		Enforce: c.Enforce, DatabaseURL: c.DatabaseURL, Retention: c.Retention, Timeout: c.Timeout,
		LookupToken: c.LookupToken,
	}, err
}

func upstreamAddress(text string) (*url.URL, error) {
	address, err := webAddress("--upstream", text)
	if err == nil && address.User != nil {
		return nil, errors.New("--upstream cannot hold a password: callers send their own credentials")
	}
	return address, err
}

// webAddress does not repeat a bad URL, which may hold a credential.
func webAddress(name, text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s must be a whole URL that begins with http:// or https://", name)
	}
	return address, nil
}
