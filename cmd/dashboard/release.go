package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/internal/tools/proxy"
	"github.com/samekey/samekey/internal/tools/terminal"
)

type releaseCommand struct {
	Key      string `arg:"" optional:"" env:"-" help:"The key to release. Without it, the held keys are listed."`
	Account  string `placeholder:"NAME" help:"The key's account, as it is listed."`
	NoEffect bool   `xor:"finding" env:"-" help:"You checked, and the request had no effect: forward its next repeat."`
	Result   string `xor:"finding" env:"-" placeholder:"ID" help:"You checked, and the request created this: answer its repeats with the id."`
	JSON     bool   `help:"List as JSON."`

	proxyLedgerFlags
}

func (*releaseCommand) Help() string {
	return `Give it the proxy's --data-dir, or its --database-url and --receiver. If the list shows an account for the key,
add --account. The dashboard hears of each release as a finding. For an A2A message, --result is the id of its task.`
}

func (c *releaseCommand) Run(ctx context.Context) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	ledger, err := proxy.OpenLedger(ctx, c.DataDir, c.DatabaseURL, c.Receiver)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ledger.Close()) }()
	if c.Key == "" {
		return c.list(ctx, ledger)
	}
	if err := ledger.Release(ctx, proxy.Finding{Account: c.Account, Key: c.Key, ResultID: c.Result}); err != nil {
		return err
	}
	if c.NoEffect {
		fmt.Println("Released. The next request with this key will be forwarded.")
	} else {
		fmt.Printf("Released. Repeats will be answered with %s, and not forwarded.\n", terminal.Escape(c.Result))
	}
	return nil
}

func (c *releaseCommand) check() error {
	hasFinding := c.NoEffect || c.Result != ""
	if c.Key == "" && hasFinding {
		return errors.New("name the key to release")
	}
	if c.Key != "" && !hasFinding {
		return errors.New("look the request up at the receiver first; then add --no-effect if it is not there, or --result ID if it is")
	}
	if _, err := os.Stat(filepath.Join(c.DataDir, "postgres")); err != nil && c.DatabaseURL == "" {
		return fmt.Errorf("%s holds no ledger; give the proxy's --data-dir, or its --database-url and --receiver", c.DataDir)
	}
	return keyhttp.CheckName("--result", c.Result)
}

func (c *releaseCommand) list(ctx context.Context, ledger *proxy.KeyLedger) error {
	held, err := ledger.Held(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(map[string]any{"held": held})
	}
	var text terminal.Text
	for _, k := range held {
		text.Linef("%s", k.Key)
		if k.Account != "" {
			text.Linef("  account %s", k.Account)
		}
		text.Linef("  %s at %s: %s", k.Operation, terminal.Moment(k.Began), k.Reason)
		text.Blank()
	}
	if len(held) == 0 {
		text.Linef("No key is held.")
	} else {
		text.Linef(`Look each up at the receiver. Then run "dashboard release KEY" with --no-effect or --result ID.`)
	}
	return text.Print(os.Stdout)
}
