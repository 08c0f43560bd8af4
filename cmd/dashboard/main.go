// Command dashboard runs Samekey from the command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/samekey/samekey/internal/providers"
)

const description = `Samekey finds the requests that idempotency keys refused, swallowed or let through twice, and helps a person put each one right.

To look around, run "dashboard demo". Flags can also be set by their SAMEKEY_* variables.`

// Exit codes: a check that ran and failed is told apart from one that could not run.
const (
	exitFailedCheck = 1
	exitTrouble     = 2
)

// errCheckFailed ends a command that has already printed why its check failed.
var errCheckFailed = errors.New("check failed")

// commands lists the subcommands. The Run method of each may take a context.Context.
func commands() []kong.Option {
	return []kong.Option{
		kong.DynamicCommand("check", "Recompute the cases, the scorecard and the audit log from the database, and report any difference.", "", &checkCommand{}),
		kong.DynamicCommand("convert", "Print the records in files of events, spans, logs or rows as JSON Lines.", "", &convertCommand{}),
		kong.DynamicCommand("demo", "Run a throwaway dashboard with two weeks of a fictional shop's traffic in it.", "", &demoCommand{}),
		kong.DynamicCommand("distribute", "Spread the records over a Citus cluster. It is safe to interrupt, and to run again.",
			"", &distributeCommand{}),
		kong.DynamicCommand("drill", "Run a caller's tests while answers are lost, and judge its retries.", "",
			&drillCommand{}),
		kong.DynamicCommand("erase", "Show what erasing a customer would remove, or remove it.", "", &eraseCommand{}),
		kong.DynamicCommand("export", "Write cases with their decisions, the sheet for finance, or a signed bundle.", "", &exportCommand{}),
		kong.DynamicCommand("fingerprint", "Print the fingerprint of a JSON body, or its canonical form.", "", &fingerprintCommand{}),
		kong.DynamicCommand("follow", "Report the rows of a table in your own PostgreSQL, as they are written.", "", &followCommand{}),
		kong.DynamicCommand("import", "Load files into the database. It is safe to interrupt, and to run again.", "", &importCommand{}),
		kong.DynamicCommand("probe", "Test an endpoint's idempotency by sending it real requests, and repeating them.", "", &probeCommand{}),
		kong.DynamicCommand("proxy", "Stand in front of a receiver: report its writes, or enforce keys for it.", "", &proxyCommand{}),
		kong.DynamicCommand("reconcile", "Find who is owed what, and every case, in files of records or a Stripe account. Needs no database.", "", &reconcileCommand{}),
		kong.DynamicCommand("reference", "Print the built-in profiles, formats, fields, causes or risks.",
			"", &referenceCommand{}),
		kong.DynamicCommand("release", "List the keys that an enforcing proxy holds because their effect is unknown, or release one.", "", &releaseCommand{}),
		kong.DynamicCommand("reset-password", "Print a one-time link with which a person chooses a new password.", "", &resetPasswordCommand{}),
		kong.DynamicCommand("rotate-secret", "Replace the master secret. Stop the servers first.", "", &rotateSecretCommand{}),
		kong.DynamicCommand("serve", "Run the ingest webhook, the API and the pages.", "", &serveCommand{}),
		kong.DynamicCommand("verify", "Check that a bundle, and the decisions in it, were not altered. Needs no database.", "", &verifyCommand{}),
	}
}

type globals struct {
	Version kong.VersionFlag `help:"Print the version and exit." env:"-"`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:]))
}

func newParser(ctx context.Context) *kong.Kong {
	return kong.Must(&globals{}, append(commands(),
		kong.Name("dashboard"),
		kong.Description(description),
		kong.DefaultEnvars("SAMEKEY"),
		kong.Vars{"version": "samekey " + version(), "formats": strings.Join(providers.Feeds.Names(), ", ")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)...)
}

func run(ctx context.Context, args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	chosen, err := newParser(ctx).Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "dashboard: %v\nRun \"dashboard --help\" for usage.\n", err)
		return exitTrouble
	}
	switch err := chosen.Run(); {
	case err == nil:
		return 0
	case errors.Is(err, errCheckFailed):
		return exitFailedCheck
	default:
		fmt.Fprintf(os.Stderr, "dashboard: %v\n", err)
		return exitTrouble
	}
}
