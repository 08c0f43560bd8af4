package reconcile

import "strings"

// Undone has every name under which a [Plan] may know what the records show to have been undone: results at
// the case's receiver or, for a repeated step, its effects. What is merely no longer on record is not among them.
func (r *Reading) Undone(c *Case) map[string]bool {
	d, undone := r.directory(c.Receiver, c.Account), map[string]bool{}
	if c.Cause == CauseRepeatedEffect {
		for _, record := range d.aftermath[c.Original.ResultID] {
			if record.Type == TypeEffect && record.Stage == c.Stage && record.State != "" {
				undone[record.EffectID] = d.undone(record.State)
			}
		}
		return undone
	}
	for _, s := range d.sends {
		if s.fate != FateUndone {
			continue
		}
		// A plan may be older than the record that gave the result its id.
		described := d.describeOnce(s)
		undone[described.Name()], undone[s.Key], undone[described.Record.String()] = true, true, true
		for _, records := range [][]*Record{s.records, d.aftermath[s.result]} {
			for _, record := range records {
				for alias := range strings.FieldsSeq(record.Alias) {
					undone[alias] = true
				}
			}
		}
	}
	return undone
}
