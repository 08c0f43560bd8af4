package reconcile

import (
	"fmt"
	"maps"
	"slices"
)

func (c *counts) graded() Score {
	score := c.Score
	score.DuplicateEffects.grade()
	score.KeyCoverage = c.coverage()
	score.RetentionMargin = c.margin()
	score.BusinessIdentity.grade()
	score.ChangedPayloads.grade()
	return score
}

func (m *Measure) set(grade Grade, format string, args ...any) {
	m.Grade, m.Finding = grade, fmt.Sprintf(format, args...)
}

func (d *DuplicateEffects) grade() {
	d.Name, d.Kinds = "Duplicate effects", []Kind{KindDuplicate, KindPossibleDuplicate}
	switch {
	case d.Undone > 0:
		d.set(GradeFail, "%s beyond the first, %d of them since undone, and %s.", count(d.Extra+d.Undone, "result"), d.Undone, count(d.Possible, "possible duplicate"))
	case d.Extra > 0:
		d.set(GradeFail, "%s beyond the first, and %s.", count(d.Extra, "result"), count(d.Possible, "possible duplicate"))
	case d.Possible > 0:
		d.set(GradeWarn, "No certain duplicate, but %s.", count(d.Possible, "possible duplicate"))
	case d.Likely > 0:
		d.set(GradeWarn, "No case, but %s that your team is asked about.", count(d.Likely, "likely repeat"))
	case d.Checked > 0 && d.Checked < d.Unchecked:
		d.set(GradeUnmeasured, "No duplicate among %s, but %d more lack an event id or material, so one could go unseen.",
			count(d.Checked, "result"), d.Unchecked)
	case d.Checked > 0 && d.Unchecked > 0:
		d.set(GradePass, "No duplicate among %s. Without an event id or material, %d more could not be checked.",
			count(d.Checked, "result"), d.Unchecked)
	case d.Checked > 0:
		d.set(GradePass, "No duplicate among %s.", count(d.Checked, "result"))
	default:
		d.set(GradeUnmeasured, "No result has both an event id and material, so a duplicate could go unseen.")
	}
}

func (c *counts) coverage() KeyCoverage {
	k := KeyCoverage{Measure: Measure{Name: "Key coverage", Causes: keyCoverage.causes()}, Operations: []OperationCoverage{}}
	for _, name := range slices.Sorted(maps.Keys(c.operations)) {
		operation := c.operations[name]
		k.Operations, k.Attempts, k.Keyed = append(k.Operations, operation), k.Attempts+operation.Attempts, k.Keyed+operation.Keyed
	}
	grade := GradePass
	switch {
	case k.Attempts == 0:
		k.set(GradeUnmeasured, "No attempt was reported.")
		return k
	case c.terms.noKey:
		k.set(GradeUnmeasured, "This receiver takes no key.")
		return k
	case slices.ContainsFunc(k.Operations, func(o OperationCoverage) bool { return o.Keyed == 0 }):
		grade = GradeFail
	case k.Keyed < k.Attempts:
		grade = GradeWarn
	}
	k.set(grade, "%d of %s carried a key.", k.Keyed, count(k.Attempts, "attempt"))
	return k
}

// margin warns once retries use half of the retention: one longer outage would use it all.
func (c *counts) margin() RetentionMargin {
	p := c.terms
	m := RetentionMargin{
		Measure: Measure{Name: "Retention margin", Causes: retentionMargin.causes()}, RetentionAssumed: p.retentionAssumed,
		LongestRetrySeconds: c.longestRetry.Seconds(), RetryHorizonSeconds: p.retryHorizon.Seconds(),
	}
	if p.noKey {
		m.set(GradeUnmeasured, "This receiver takes no key.")
		return m
	}
	kept := "Keys never expire"
	if c.retention != NoExpiry {
		m.RetentionSeconds, kept = c.retention.Seconds(), "Keys are kept for "+spell(c.retention)
	}
	if p.retentionAssumed {
		kept += " (assumed)"
	}
	retries := "the longest retry seen took " + spell(c.longestRetry)
	if p.retryHorizon > c.longestRetry {
		retries = "the caller may retry for " + spell(p.retryHorizon)
	}
	switch longest := max(c.longestRetry, p.retryHorizon); {
	case longest == 0 && c.BusinessIdentity.RetriedEvents > 0:
		m.set(GradeUnmeasured, "%s; the retries that were seen did not come back later under one key, and no retry_horizon is set.", kept)
	case longest == 0:
		m.set(GradeUnmeasured, "%s; no retry was seen, and no retry_horizon is set.", kept)
	case longest >= c.retention || c.expiredKeys > 0:
		m.set(GradeFail, "%s, but %s.", kept, retries)
	case longest >= c.retention/2 || p.retentionAssumed:
		m.set(GradeWarn, "%s; %s.", kept, retries)
	default:
		m.set(GradePass, "%s; %s.", kept, retries)
	}
	return m
}

func (b *BusinessIdentity) grade() {
	b.Name, b.Causes = "Business identity", businessIdentity.causes()
	figures := fmt.Sprintf("%d of %s kept one key; %d of %s contain their event id.",
		b.KeptOneKey, count(b.RetriedEvents, "retried event"), b.KeysNamingEvent, count(b.Keys, "key"))
	switch {
	case b.KeptOneKey < b.RetriedEvents:
		b.set(GradeFail, "%s", figures)
	case b.RetriedEvents > 0 || b.Keys > 0 && b.KeysNamingEvent == b.Keys:
		b.set(GradePass, "%s", figures)
	case b.Keys > 0:
		b.set(GradeUnmeasured, "No event was retried, and only %d of %s contain their event id.", b.KeysNamingEvent, count(b.Keys, "key"))
	default:
		b.set(GradeUnmeasured, "No keyed request names its event.")
	}
}

func (p *ChangedPayloads) grade() {
	p.Name, p.Kinds = "Changed payloads", []Kind{KindConflict, KindSwallowed}
	grade := GradePass
	switch {
	case p.Swallowed+p.ExecutedAgain > 0:
		grade = GradeFail
	case p.Refused == 0:
		p.set(GradeUnmeasured, "No key was used again for other content.")
		return
	}
	p.set(grade, "Under a used key: %d refused, %d swallowed, %d executed again.", p.Refused, p.Swallowed, p.ExecutedAgain)
}
