package page

import (
	"crypto/sha256"
	"fmt"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/preview"
	"github.com/samekey/samekey/internal/domain/setup"
)

// SourceReading is the form that changes how a source is read, beside what that would do.
type SourceReading struct {
	Source  setup.Source
	Choices Choices
	// Settings are what the choices would save, unless they have a Mistake.
	Settings ingest.Mapping
	Mistake  error
	// Preview is nil until there is a sample, or something wrong with the choices.
	Preview *Preview
	Harm    preview.Harm
}

func digestOf(m ingest.Mapping) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(ChoicesOf(m).Encode())))
}

// Digest tells the settings that a warning was about from any others.
func (p SourceReading) Digest() string { return digestOf(p.Settings) }

// Changes reports whether saving would make a difference.
func (p SourceReading) Changes() bool {
	return p.Mistake == nil && p.Digest() != digestOf(p.Source.Mapping)
}

// Warnings say how the settings may harm what the source gives now.
func (p SourceReading) Warnings() (warnings []string) {
	if !p.Changes() {
		return nil
	}
	if p.Source.HasProviderSecret && p.Settings.Format != p.Source.Format {
		warnings = append(warnings, "Under another format, what the provider signs is refused. Its "+
			FeedOf(p.Source.Format).Secret()+" is kept, and works again if you change back.")
	}
	switch {
	case p.Harm.Harmed > 0:
		warnings = append(warnings, "Of "+Count(p.Harm.Compared, "record")+" that the present settings read, "+
			Number(p.Harm.Harmed)+" would be lost or changed, and so would later ones like them.")
		warnings = append(warnings, p.Harm.Reasons...)
	case p.Harm.Compared == 0 && p.Source.Records > 0:
		warnings = append(warnings, "This was not tried on what the source gives now, since this server remembers "+
			"none of it. Add an item that is read rightly to the sample.")
	}
	return warnings
}

// OpensAdvanced reports whether the fold of that name holds a choice that was made, or one that is needed.
func (p SourceReading) OpensAdvanced() bool {
	return p.Choices.hasAdvanced() || p.Preview != nil && p.Preview.NeedsAdvanced()
}
