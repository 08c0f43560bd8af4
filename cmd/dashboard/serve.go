package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"runtime/debug"
	"strings"

	"github.com/samekey/samekey/internal/base/secret"
	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/server"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/tools/demo"
)

type listenFlags struct {
	Listen     string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to listen on; 127.0.0.1:8080 by default."`
	PublicURL  string `placeholder:"URL" help:"Where people reach the dashboard, if that is not the address above. With https, cookies are marked secure."`
	AdminToken string `placeholder:"TOKEN" help:"An API token with the admin role, for provisioning. Give it by its variable."`
}

type serveCommand struct {
	listenFlags
	installationFlags
	signInFlags
	configurationFlags

	TrustedProxies []string `placeholder:"CIDR" help:"The proxies whose X-Forwarded-For is believed."`
	Judges         int      `default:"2" help:"How many groups of records to judge at once, up to 4. With 0, this server does no background work."`
	LogFormat      string   `default:"text" enum:"text,json" help:"The form of the log on standard error: text or json."`
}

// open listens before anything slow is done, so that a port in use is reported at once.
func (f *listenFlags) open(ctx context.Context) (net.Listener, app.Options, error) {
	options := app.Options{AdminToken: strings.TrimSpace(f.AdminToken), PublicURL: strings.TrimRight(f.PublicURL, "/")}
	if f.PublicURL != "" {
		address, err := webAddress("--public-url", options.PublicURL)
		if err != nil {
			return nil, options, err
		}
		if address.Path != "" || address.RawQuery != "" {
			return nil, options, errors.New("--public-url cannot have a path: give Samekey a host of its own")
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.Listen)
	if err != nil {
		return nil, options, fmt.Errorf("%w; choose another address with --listen", err)
	}
	if bound := listener.Addr().(*net.TCPAddr); f.PublicURL == "" {
		if options.PublicURL = "http://" + bound.String(); bound.IP.IsUnspecified() {
			options.PublicURL = fmt.Sprintf("http://localhost:%d", bound.Port)
		}
	}
	return listener, options, nil
}

func (*serveCommand) Help() string {
	return `Without --database-url, it runs a private PostgreSQL in the data folder, on a Unix socket, from the installed
binaries (14 or later) or else a download. Other commands can use the folder meanwhile. On SIGTERM it lets requests
finish for up to 20 s, and then stops that database. GOMEMLIMIT and GOGC override its aim of 200 MiB.

Give --database-url as your hosting provider prints it. TLS is required unless it has ?sslmode=disable. Its keepalives
and tcp_user_timeout are ignored, since a connection that is silent for 30 s is ended anyway. channel_binding=require is
taken as sslmode=verify-full, so give sslrootcert for a private authority. An option that asks for a protection which
the driver lacks is refused.

With single sign-on, the highest role of a person's groups wins, in the order of the flags below. That can demote the
last admin: mend it at the provider. An account that already has the person's email is joined, and loses its password,
if the provider says email_verified; otherwise the sign-in is refused. Google's domain is known by the hd claim, and
never by the address.`
}

func (c *serveCommand) Run(ctx context.Context) error {
	tuneCollector()
	running, err := c.serverOptions()
	if err != nil {
		return err
	}
	if _, err := config.Load(c.Config); err != nil {
		return err
	}
	listener, options, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	if options.SingleSignOn, err = c.provider(); err != nil {
		return err
	}
	if options.Log = slog.New(slog.NewTextHandler(os.Stderr, nil)); c.LogFormat == "json" {
		options.Log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	if c.AdminToken != "" && len(options.AdminToken) < secret.MinLength {
		options.Log.Warn("the admin token is short enough to be guessed")
	}
	return c.withApp(ctx, options, func(application *app.App) error {
		if err := c.configure(ctx, application); err != nil {
			return err
		}
		if err := application.Background.Judging.RetrySetAside(ctx); err != nil {
			return err
		}
		link, err := application.Identity.FirstRunLink(ctx)
		if err != nil {
			return err
		}
		fmt.Println("Samekey is at", options.PublicURL)
		if link != "" {
			fmt.Println("Create the first admin with this one-time link:", link)
		}
		return server.Serve(ctx, listener, application, running)
	})
}

// tuneCollector spends spare memory on fewer collections, unless Go's own variables are set. The
// limit is soft: the server goes past it if it must.
func tuneCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(200 << 20)
	}
}

func (c *serveCommand) serverOptions() (server.Options, error) {
	// Each judge holds up to two of the pool's connections.
	const mostJudges = 4
	options := server.Options{Judges: c.Judges}
	if c.Judges < 0 || c.Judges > mostJudges {
		return options, fmt.Errorf("--judges must be from 0 to %d; for more, run more servers", mostJudges)
	}
	for _, text := range c.TrustedProxies {
		if address, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(address, address.BitLen()).String()
		}
		_, network, err := net.ParseCIDR(text)
		if err != nil {
			return options, fmt.Errorf("--trusted-proxies takes addresses or networks such as 10.0.0.0/8, not %q", text)
		}
		options.TrustedProxies = append(options.TrustedProxies, network)
	}
	return options, nil
}

type demoCommand struct{ listenFlags }

func (c *demoCommand) Run(ctx context.Context) error {
	listener, options, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "samekey-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options.Log = quietLog()
	installation := installationFlags{DataDir: dir, disposable: true}
	return installation.withApp(ctx, options, func(application *app.App) error {
		return demo.Run(ctx, listener, application, installation.DatabaseURL, func(links demo.Links) {
			fmt.Printf("The demo is ready. It is removed when you stop it with Ctrl+C.\n\n  Sign in             %s\n  Customers' inboxes  %s\n", links.SignIn, links.Inboxes)
		})
	})
}
