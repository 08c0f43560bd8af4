package intake_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/internal/testing/apptest"
)

func TestALeakStopsEverySecretOfASource(t *testing.T) {
	t.Parallel()
	m := apptest.NewTeam(t)
	const providers = "whsec_0123456789abcdefghijklmnopqrstuv"
	old, err := m.Intake.CreateSource(t.Context(), auth.AdminToken, intake.NewSource{
		Name: "stripe", Reading: ingest.Mapping{Format: "stripe-events"}, ProviderSecret: providers,
	})
	m.OK(err)
	for _, step := range []struct {
		overlap time.Duration
		leaked  bool
	}{{time.Hour, false}, {0, true}} {
		made, err := m.Intake.RotateSource(t.Context(), auth.AdminToken, "stripe", step.overlap)
		m.OK(err)
		sender, err := m.Intake.Sender(t.Context(), "stripe")
		m.OK(err)
		for what, stopped := range map[string]bool{
			"the old token":                   !sender.Owns(old.Token),
			"the old signing secret":          len(sender.Secrets) == 1,
			"the provider's secret":           sender.ProviderSecret != providers,
			"the provider's, as it was shown": made.ProviderSecretRemoved,
		} {
			if stopped != step.leaked {
				t.Errorf("with an overlap of %s, %s is stopped: %t", step.overlap, what, stopped)
			}
		}
		old = made
	}
}

func TestEachRotationsOverlapHoldsUntilALeak(t *testing.T) {
	t.Parallel()
	m := apptest.NewTeam(t)
	first, err := m.Intake.CreateSource(t.Context(), auth.AdminToken, intake.NewSource{Name: "shop"})
	m.OK(err)
	tokens := []string{first.Token}
	rotate := func(overlap time.Duration) func() {
		return func() {
			made, err := m.Intake.RotateSource(t.Context(), auth.AdminToken, "shop", overlap)
			m.OK(err)
			tokens = append(tokens, made.Token)
		}
	}
	for _, step := range []struct {
		name    string
		do      func()
		working string
	}{
		{"for a week", rotate(168 * time.Hour), "[0 1]"},
		{"then for an hour", rotate(time.Hour), "[0 1 2]"},
		{"after that hour", func() { m.Skip(time.Hour) }, "[0 2]"},
		{"for a week again", rotate(168 * time.Hour), "[0 2 3]"},
		{"after the first week", func() { m.Skip(167 * time.Hour) }, "[2 3]"},
		{"a leak", rotate(0), "[4]"},
	} {
		step.do()
		sender, err := m.Intake.Sender(t.Context(), "shop")
		m.OK(err)
		var working []int
		for i, token := range tokens {
			if sender.Owns(token) {
				working = append(working, i)
			}
		}
		if fmt.Sprint(working) != step.working || len(sender.Secrets) != len(working) {
			t.Errorf("%s: the tokens %v work, and %d signing secrets", step.name, working, len(sender.Secrets))
		}
	}
}

func TestAProvidersSecretOutlastsAChangeOfFormatAndServesNoOther(t *testing.T) {
	t.Parallel()
	m := apptest.NewTeam(t)
	const stripes = "whsec_0123456789abcdefghijklmnopqrstuv"
	_, err := m.Intake.CreateSource(t.Context(), auth.AdminToken, intake.NewSource{
		Name: "stripe", Reading: ingest.Mapping{Format: "stripe-events"}, ProviderSecret: stripes,
	})
	m.OK(err)
	for _, step := range [][2]string{{"", ""}, {"resend-events", ""}, {"stripe-events", stripes}} {
		change := intake.SourceChange{Reading: func(to *ingest.Mapping) { to.Format = step[0] }}
		m.OK(m.Intake.ChangeSource(t.Context(), auth.AdminToken, "stripe", change))
		sender, err := m.Intake.Sender(t.Context(), "stripe")
		m.OK(err)
		sources, err := m.Intake.Sources(t.Context(), auth.AdminToken)
		m.OK(err)
		if shown := sources[0].HasProviderSecret; sender.ProviderSecret != step[1] || shown != (step[1] != "") {
			t.Errorf("as %q, the secret is %q, and shown as there: %t", step[0], sender.ProviderSecret, shown)
		}
	}
}
