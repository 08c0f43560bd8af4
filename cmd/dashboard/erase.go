package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/erasure"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/views/page"
)

type eraseCommand struct {
	installationFlags

	Subject string `required:"" help:"Any id, email or phone number that records have for the customer."`
	Yes     bool   `env:"-" help:"Erase for good. Without this, nothing is changed."`
}

func (*eraseCommand) Help() string {
	return `Give any id that records have for the customer, in subject, in subject_email or at the profile's subject_from. A phone
number that fits two countries needs its country code. An id that another customer has too, or that is only digits or
a short word, goes from this customer's requests alone.

The preview and the erasure each read every record, so they take longer on a large ledger. The log says erasure_begun,
then erased once nothing is left, and erased_later for an earlier request that is first reported afterwards.

Once a request's key is erased, its caller can only be told to reverse a result that has an id. The reason for a bulk
decision stays if it is also the reason on another customer's case.`
}

func (c *eraseCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(application *app.App) error {
		if err := application.Background.Judging.CatchUp(ctx); err != nil {
			return err
		}
		receipt, err := application.Eraser.Erase(ctx, auth.CommandLine, c.Subject, c.Yes)
		if err != nil {
			return err
		}
		if c.Yes {
			fmt.Printf("Erased %s.\nReceipt    %s\nTime       %s\nPseudonym  %s\n", erasedContent(receipt), receipt.ID, receipt.At.Format(time.RFC3339), receipt.Pseudonym)
			printErasure(receipt)
			return nil
		}
		if receipt.IsEmpty() {
			fmt.Println("There is nothing to erase. Check the spelling, with any country code or prefix.")
			printErasure(receipt)
			return nil
		}
		fmt.Printf("This would erase %s.\n", erasedContent(receipt))
		printErasure(receipt)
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

func erasedContent(receipt erasure.Receipt) string {
	return fmt.Sprintf("the content of %s and %s", page.Count(receipt.Records, "record"), page.Count(len(receipt.Cases), "case"))
}

func printErasure(receipt erasure.Receipt) {
	if len(receipt.Names) > 0 {
		fmt.Println(terminal.Escape("Also known as: " + strings.Join(receipt.Names, ", ")))
	}
	if len(receipt.Shared) > 0 {
		fmt.Println(terminal.Escape("Left on others' requests: " + strings.Join(receipt.Shared, ", ")))
	}
	for _, line := range receipt.Preview {
		fmt.Println(terminal.Escape(fmt.Sprintf("  %s  %s: %s (%s)", line.ID, line.Subject, line.Headline, page.LostByCase(line))))
	}
	if also := page.AlsoErased(&receipt); also != "" {
		fmt.Printf("Also: %s.\n", also)
	}
	for _, kept := range receipt.Kept {
		fmt.Println(strings.TrimSpace(fmt.Sprintf("Kept, %d: %s %s", kept.Count, kept.Why, strings.Join(kept.Cases, ", "))))
	}
}
