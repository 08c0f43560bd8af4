package page

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/domain/setup"
)

// Callers lists the services that are told of decisions, with the form for one of them.
type Callers struct {
	Callers []setup.Caller
	// Names are those that cases and sources give their callers.
	Names []string
	// Caller is the one that the form is about, with what was typed into it.
	Caller setup.Caller
	// Backlog has the oldest of its held instructions.
	Backlog []export.Row
}

// CallerSecret shows the secret with which a caller checks its instructions.
type CallerSecret struct {
	Name, SigningSecret string
	// Held counts the instructions that wait for an admin.
	Held int
}

// CallerURL is the address of the form for a caller's endpoint.
func CallerURL(name string) string { return "/settings/callers?name=" + url.QueryEscape(name) }

// NotTold marks a decision that waits with nothing taking it to the caller.
func NotTold(c *cases.Case) Label {
	return Label{"Not passed on to " + serviceName(c.Caller, 24), Warning, "The case says how to hand it over"}
}

// Status says whether instructions are reaching a caller, and as its meaning why not.
func (p Callers) Status(caller setup.Caller, now time.Time) Label {
	switch {
	case caller.Saved && !slices.Contains(p.Names, caller.Name):
		return Label{Text: "Named by no case", Tone: Warning, Meaning: p.unknownName()}
	case caller.WebhookURL == "" && now.Sub(caller.FetchedAt) < cases.FetchedLately:
		return Label{Text: "Collects its instructions", Tone: Good}
	case caller.WebhookURL == "":
		return Label{Text: "Not told", Tone: Warning, Meaning: "It has no endpoint, and has not collected instructions in the last hour."}
	case caller.Gone:
		return Label{Text: "Gone", Tone: Danger, Meaning: "It answered 410. Save the endpoint again to resume."}
	case !caller.FailingSince.IsZero():
		return Label{Text: "Failing", Tone: Danger, Meaning: caller.LastFailure}
	case !caller.Reached:
		return Label{Text: "Not known to work", Tone: Neutral, Meaning: "Open it to send a test."}
	}
	return Label{Text: "Working", Tone: Good}
}

func (p Callers) unknownName() string {
	const advice = "It gets decisions only if its name is spelled as in its records."
	if len(p.Names) == 0 {
		return advice
	}
	return advice + " Those so far: " + Clip(strings.Join(p.Names, ", "), 160) + "."
}

// Posting reports whether Samekey is trying to post an instruction to the caller's endpoint.
func (v Visit) Posting(i *cases.Instruction) bool {
	return i.Status == cases.Waiting && !i.Held && v.Detail.Channel == cases.ByWebhook
}

// WhyUntold says what keeps an instruction from the caller.
func (v Visit) WhyUntold(i *cases.Instruction) string {
	switch {
	case v.Posting(i):
		return "Samekey cannot get through to " + v.CallerName() + ". It keeps trying, and one of its tries may have arrived all the same."
	case !i.Held:
		return "An admin released this, so it goes out as soon as Samekey can reach " + v.CallerName() + "."
	case v.Detail.Channel != cases.ByHand:
		return "Samekey could not reach " + v.CallerName() + " earlier, so this is held until an admin releases it."
	}
	return "Samekey has no way to reach " + v.CallerName() + ", and sends this only if an admin releases it."
}
