package reconcile

import (
	"slices"
	"strings"
)

// reword replaces the words of a case that no rule raises any more. They were written of records that are no
// longer the whole story.
func (s *Standing) reword() {
	// An erasure leaves no repair, and words of its own that must stay.
	if s.Raised || s.PutRight || s.Kind == KindInquiry || s.Repair == "" {
		return
	}
	s.Headline = s.outcomeInWords()
	s.Summary = s.Headline
	if title := s.Cause.Facts().Title; title != "" {
		s.Summary += " The case's cause: " + strings.ToLower(title[:1]) + title[1:] + "."
	}
}

func (s *Standing) outcomeInWords() string {
	if s.Cause == CauseRepeatedEffect {
		return "The request's " + quote(s.Stage) + " step no longer stands more than once."
	}
	sends, live := s.OwnSends(), len(s.Live())
	unsettled := func(send Send) bool { return send.unknown() || send.Idle || send.Unrecognised }
	inDoubt := slices.ContainsFunc(sends, unsettled) || len(s.Perhaps)+s.Kin > 0 ||
		s.Obstructs(RecommendReissue, ObstacleOutcomeUnknown)
	switch {
	case live > 1:
		return "The request has " + count(live, "result") + " that stand."
	case live == 1:
		return "The request went through."
	case inDoubt:
		return "No record shows yet whether the request went through."
	case slices.ContainsFunc(sends, func(send Send) bool { return send.Fate == FateUndone }):
		return "The request's result has been undone."
	}
	return "The request was not carried out."
}

func (d *directory) countKin(s *Standing, incoming request) int {
	if incoming.EventID == "" {
		return 0
	}
	if incoming.mode = modeLive; s.Test {
		incoming.mode = modeTest
	}
	if d.tookEffect == nil {
		tookEffect := func(s *send) bool { return s.live || s.undoing != nil && s.undoing.tookBack }
		d.tookEffect = new(newPool(d.namespace, tookEffect))
	}
	seen := map[string]bool{s.Original.Name(): true}
	for _, listed := range slices.Concat(s.OwnSends(), s.Perhaps) {
		seen[listed.Name()] = true
	}
	listed := len(seen)
	for _, wanted := range []search{ofSameEvent(&incoming), ofSameAddress(&incoming)} {
		for candidates := range d.tookEffect.candidates(wanted.query) {
			for _, i := range candidates[:min(len(candidates), listed+scanLimit)] {
				if name := d.describeOnce(d.tookEffect.sends[i]).Name(); !seen[name] && d.tookEffect.finds(&wanted, i) {
					seen[name] = true
				}
			}
		}
	}
	return min(len(seen)-listed, scanLimit)
}
