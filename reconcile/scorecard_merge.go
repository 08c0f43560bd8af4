package reconcile

// Merge adds all that another has counted, by the same configuration, and leaves that one empty. Groups may be
// shared out among any number of them, and those merged in any order: the answer is the same.
func (s *Scoring) Merge(other *Scoring) {
	mergeMaps(&s.counts, other.counts, (*counts).merge)
	a, b := &s.asking, &other.asking
	mergeMaps(&a.states, b.states, (*stateCount).merge)
	mergeMaps(&a.repeats, b.repeats, (*traffic).merge)
	mergeMaps(&a.oddities, b.oddities, (*oddities).merge)
	mergeMaps(&a.answers, b.answers, (*answerCount).merge)
	mergeMaps(&a.identities, b.identities, (*identityCount).merge)
	mergeMaps(&a.blind, b.blind, (*blindSpots).merge)
	a.found, *other = nil, Scoring{}
}

// figures lists what is simply added up.
func (c *counts) figures() []*int {
	d, b, p := &c.DuplicateEffects, &c.BusinessIdentity, &c.ChangedPayloads
	return []*int{
		&d.Extra, &d.Undone, &d.Possible, &d.Checked, &d.Unchecked, &c.expiredKeys,
		&b.Keys, &b.KeysNamingEvent, &b.RetriedEvents, &b.KeptOneKey, &p.Refused, &p.Swallowed, &p.ExecutedAgain,
	}
}

func (c *counts) merge(other *counts) {
	addFigures(c.figures(), other.figures())
	c.noteRetry(other.longestRetry, other.retention)
	for name, more := range other.operations {
		own := c.operations[name]
		c.operations[name] = OperationCoverage{name, own.Attempts + more.Attempts, own.Keyed + more.Keyed}
	}
}

func (b *blindSpots) figures() []*int {
	return []*int{&b.reads, &b.states, &b.anonymous, &b.sends, &b.blank, &b.payments, &b.orderless}
}

func (b *blindSpots) merge(other *blindSpots) { addFigures(b.figures(), other.figures()) }

func (o *oneRoute) merge(other oneRoute) {
	o.several = o.several || other.several
	o.note(route{name: other.name})
}

func (c *stateCount) merge(other *stateCount) {
	c.oneRoute.merge(other.oneRoute)
	c.results += other.results
}

func (c *answerCount) merge(other *answerCount) {
	c.oneRoute.merge(other.oneRoute)
	addAll(&c.bySide, other.bySide)
}

func (c *identityCount) merge(other *identityCount) {
	addAll(&c.requests, other.requests)
	mergeMaps(&c.paths, other.paths, func(own, more *pathCount) {
		addAll(&own.requests, more.requests)
		for _, value := range more.examples {
			own.examples = addFirst(own.examples, value, fewestExamples)
		}
	})
	c.settle()
}

func (o *oddities) figures() []*int { return []*int{&o.named, &o.replayed, &o.keyed} }

func (o *oddities) merge(other *oddities) {
	addFigures(o.figures(), other.figures())
	o.bare.merge(&other.bare)
	o.again.merge(&other.again)
	mergeMaps(&o.unread, other.unread, (*pairs).merge)
	o.reads.merge(&other.reads)
}

func (p *pairs) merge(other *pairs) {
	p.count += other.count
	for _, pair := range other.earliest {
		p.keep(pair)
	}
}

func (l *latest) merge(other *latest) {
	l.given += other.given
	for _, s := range other.sightings {
		l.keep(s)
	}
}

func (t *traffic) merge(other *traffic) {
	to := []int{restColumn, sumColumn}
	for _, c := range other.columns.list[firstPathColumn:] {
		to = append(to, t.columns.add(c))
	}
	for _, kept := range other.routes {
		for _, s := range kept.sightings {
			s.renumber(to)
		}
	}
	mergeMaps(&t.routes, other.routes, (*latest).merge)
	for name := range other.similarIsNormal {
		t.similarIsNormal[name] = true
	}
	t.bound()
}

// entryOf makes the map and the entry where they are missing.
func entryOf[M ~map[K]*V, K comparable, V any](m *M, key K) *V {
	entry := (*m)[key]
	if entry == nil {
		entry = new(V)
		put(m, key, entry)
	}
	return entry
}

func put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

func mergeMaps[M ~map[K]*V, K comparable, V any](into *M, from M, merge func(own, more *V)) {
	for key, more := range from {
		if own := (*into)[key]; own != nil {
			merge(own, more)
		} else {
			put(into, key, more)
		}
	}
}

func addTo[K comparable](m *map[K]int, key K, n int) { put(m, key, (*m)[key]+n) }

func addAll[K comparable](into *map[K]int, from map[K]int) {
	for key, n := range from {
		addTo(into, key, n)
	}
}

func addFigures(into, from []*int) {
	for i := range into {
		*into[i] += *from[i]
	}
}
