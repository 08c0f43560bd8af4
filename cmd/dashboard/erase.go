package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/page"
)

func init() {
	command("erase", "Show what erasing a customer would remove, or remove it.", &eraseCommand{})
}

type eraseCommand struct {
	installationFlags

	Subject string `required:"" help:"The customer, exactly as records give the subject."`
	Yes     bool   `env:"-" help:"Erase for good. Without this, nothing is changed."`
}

func (c *eraseCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(application *app.App) error {
		if err := application.CatchUp(ctx); err != nil {
			return err
		}
		receipt, err := application.Erase(ctx, auth.CommandLine, c.Subject, c.Yes)
		if err != nil {
			return err
		}
		what := fmt.Sprintf("the content of %s and %s", page.Count(receipt.Records, "record"), page.Count(len(receipt.Cases), "case"))
		if c.Yes {
			fmt.Printf("Erased %s.\nReceipt    %s\nTime       %s\nPseudonym  %s\n", what, receipt.ID, receipt.At.Format(time.RFC3339), receipt.Pseudonym)
			return nil
		}
		fmt.Printf("This would erase %s.\n", what)
		if len(receipt.Unfinished) > 0 {
			fmt.Println("Not finished, and could not be sent again:", strings.Join(receipt.Unfinished, ", "))
		}
		if len(receipt.Held) > 0 {
			fmt.Println("Under legal hold, which stops the erasure:", strings.Join(receipt.Held, ", "))
		}
		fmt.Println("Nothing was changed. Add --yes to erase.")
		return nil
	})
}
