package reference

import (
	"fmt"
	"strings"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/tools/terminal"
)

func listFormats(text *terminal.Text) {
	for _, feed := range providers.Feeds {
		entry(text, feed.Format, summaryOf(feed))
	}
	text.Blank()
	text.Linef(`"dashboard reference formats NAME" says how to set one up.`)
}

func summaryOf(feed feeds.Feed) string {
	checked := "The sender is checked by the source’s token or signing secret."
	if feed.FileOnly {
		checked = "It is read only as a file."
	} else if feed.Signature != nil {
		checked = "The sender is checked by the provider’s " + feed.Signature.Secret + "."
	}
	return feed.Title + ". " + feed.Gives + " " + checked
}

var placeholders = strings.NewReplacer("{url}", "https://samekey.example/ingest/SOURCE", "{token}", "$TOKEN")

func oneFormat(name string) (string, error) {
	feed, known := providers.Feeds.Named(name)
	if !known {
		return "", noSuch("format", name, providers.Feeds.Names())
	}
	var text terminal.Text
	text.Paragraph("", summaryOf(feed))
	if feed.Export != nil {
		text.Blank()
		columns := strings.ReplaceAll(strings.Join(feed.Export.Header, "; "), "|", " or ")
		text.Paragraph("It is known by these columns: ", columns)
	}
	if len(feed.Steps) > 0 {
		text.Blank()
		text.Linef("Add a source of this format under Settings → Sources. Its page then says:")
	}
	for i, step := range feed.Steps {
		text.Paragraph(fmt.Sprintf("  %d. ", i+1), placeholders.Replace(step))
	}
	if feed.Code == "" {
		return text.String(), nil
	}
	return text.String() + "\n" + placeholders.Replace(feed.Code) + "\n", nil
}
