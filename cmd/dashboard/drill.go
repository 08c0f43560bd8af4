package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/connection"
	"github.com/samekey/samekey/internal/tools/drill"
)

// commandStop is how long an interrupted command has to end before it is killed.
const commandStop = 10 * time.Second

type drillCommand struct {
	Command  []string `arg:"" sep:"none" env:"-" help:"The tests, after --. They must call SAMEKEY_DRILL_URL."`
	Upstream string   `required:"" placeholder:"URL" help:"The sandbox or mock that the writes are passed on to."`
	Receiver string   `required:"" placeholder:"NAME" help:"The receiver's name, which selects its profile."`

	Seed       *uint64       `placeholder:"N" help:"Decides the faults. By default it is a new one, which is printed."`
	Delay      time.Duration `default:"2s" help:"How long a late answer is held. Set it above the caller's timeout."`
	SDKRetries bool          `name:"sdk-retries" help:"Let an SDK retry the 500 by itself, unseen by the caller's code."`
	Expect     []string      `enum:"repeats,no-retry" help:"What the drill cannot see, and you know: repeats, no-retry."`
	JUnit      string        `name:"junit" placeholder:"FILE" help:"Also write the report to this file, as JUnit XML."`
	Yes        bool          `env:"-" help:"Allow an upstream that is not this machine. The writes are real."`

	exchangeFlags
}

func (*drillCommand) Help() string {
	return `Every write reaches the upstream. When it first succeeds, the caller gets a fault in place of the answer: a
silence of --delay, a broken connection or a 500. Either of the first two is followed by a 500 on the next try. Reads,
and the upstream's own refusals and errors, pass untouched. A timeout counts as tried only if the caller hung up.

Tries under one key are one operation. So is a write with the content of one that never got its answer, unless the
caller then keeps the new key over a retry. An operation without an answer when the tests end is abandoned, except at
a receiver that does not promise to honour keys, where it is right not to retry.

For a receiver that takes the usual Idempotency-Key, say --receiver generic. The exit code is 0 if the caller passed,
1 if it failed, and 2 if there was nothing to judge, a write could not be judged or the tests themselves failed.`
}

func (c *drillCommand) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	running, err := drill.Start(ctx, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Drilling with seed %d. %s is %s, in front of %s.\n",
		options.Seed, drill.URLVariable, running.URL, options.Upstream.Host)
	failure := c.runTests(ctx, running.URL)
	report, err := running.Finish(ctx)
	if ctx.Err() != nil {
		return errors.New("the drill was interrupted, and judges nothing")
	} else if err != nil {
		return err
	}
	// Tests that stopped early may never have come to the write that is wrong.
	report.Untested = errors.Join(failure, report.Untested)
	if err := c.print(report); err != nil {
		return err
	}
	if len(report.Cases) > 0 {
		return errCheckFailed
	}
	return report.Untested
}

func (c *drillCommand) options() (o drill.Options, err error) {
	settings, err := c.load()
	if err != nil {
		return o, err
	}
	upstream, err := upstreamAddress(c.Upstream)
	switch {
	case err != nil:
		return o, err
	case !c.Yes && !connection.IsLocal(upstream.String()):
		return o, errors.New("nothing was run: for any upstream but this machine, add --yes")
	case c.Receiver == "" || c.Delay < 0:
		return o, errors.New("--receiver cannot be empty, nor --delay negative")
	}
	return drill.Options{
		Upstream: upstream, Receiver: strings.ToLower(c.Receiver), Config: settings.Engine,
		KeyHeader: c.KeyHeader, ResultFrom: c.ResultFrom,
		Seed: *cmp.Or(c.Seed, new(rand.Uint64N(1_000_000))), Delay: c.Delay, SDKRetries: c.SDKRetries,
		Expect: c.Expect,
	}, nil
}

func (c *drillCommand) runTests(ctx context.Context, url string) error {
	tests := exec.CommandContext(ctx, c.Command[0], c.Command[1:]...)
	tests.Env = append(os.Environ(), drill.URLVariable+"="+url)
	tests.Stdin, tests.Stdout, tests.Stderr = os.Stdin, os.Stdout, os.Stderr
	tests.Cancel, tests.WaitDelay = func() error { return tests.Process.Signal(os.Interrupt) }, commandStop
	if err := tests.Run(); err != nil {
		return fmt.Errorf("the command failed: %w", err)
	}
	return nil
}

func (c *drillCommand) print(report drill.Report) error {
	if _, err := fmt.Print(report.Text()); err != nil || c.JUnit == "" {
		return err
	}
	document, err := report.JUnit()
	if err != nil {
		return err
	}
	return os.WriteFile(c.JUnit, document, 0o644) //nolint:gosec // a CI server may read it as another user
}
