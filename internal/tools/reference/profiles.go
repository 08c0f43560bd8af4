package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/config"
	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/reconcile"
)

func listProfiles(text *terminal.Text) {
	row := func(name, key, lasts string) { text.Paragraph(fmt.Sprintf("%-15s  %-27s  ", name, key), lasts) }
	row("PROFILE", "KEY", "KEYS LAST")
	for _, name := range providers.Config().BuiltInNames() {
		p := providers.Config().Profile(name)
		row(name, keyOf(p), retentionOf(p))
	}
	text.Blank()
	text.Linef("What is assumed is not confirmed by the provider's documentation or SDK.")
}

func keyOf(p reconcile.Profile) string {
	key := cmp.Or(p.Key.Header, p.Key.Path, "none")
	if p.Key.Directive != "" {
		key = "@" + p.Key.Directive + "(key:)"
	}
	if p.Key.Quoted {
		key += ", quoted"
	}
	if slices.Contains(p.Assumed, "key") {
		key += ", assumed"
	}
	return key
}

func retentionOf(p reconcile.Profile) string {
	switch {
	case p.Key.None:
		return ""
	case p.Key.Unpromised:
		return "not promised until you set retention"
	case p.RetentionAssumed:
		return config.Period(p.Retention) + ", assumed"
	}
	figures := []string{config.Period(p.Retention)}
	for _, o := range p.Operations {
		if o.Retention != 0 {
			figures = append(figures, config.Period(o.Retention)+" under "+o.Match)
		}
	}
	return strings.Join(figures, "; ")
}

// oneProfile names the receiver anew, since settings under the profile's own name would be added to it.
func oneProfile(name string) (string, error) {
	p, known := providers.Config().BuiltIn[name]
	if !known {
		return "", noSuch("profile", name, providers.Config().BuiltInNames())
	}
	var text terminal.Text
	text.Linef("# The built-in profile %s, written out. To change only a part, say \"profile: %[1]s\".", name)
	if p.RetentionAssumed && p.Key.Honoured() {
		text.Linef("# Assumed: that a key lasts %s. Set retention once you know.", config.Period(p.Retention))
	}
	for _, setting := range p.Assumed {
		text.Linef("# Assumed: the setting %s.", setting)
	}
	if more := providers.Named(name).Assumes; more != "" {
		text.Linef("# Assumed: %s.", more)
	}
	settings, err := config.Print("like-"+name, p)
	return text.String() + settings, err
}
