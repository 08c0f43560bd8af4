package reconcile

import (
	"cmp"
	"slices"
	"unique"
)

// Sums encodes all that was counted, but for [Scoring.Sightings]. Equal counts give equal bytes. Both quote customers.
func (s *Scoring) Sums() []byte {
	for _, t := range s.asking.repeats {
		t.settle()
	}
	for _, counted := range s.asking.identities {
		counted.settle()
	}
	return encode(s.code)
}

// AddSums merges what [Scoring.Sums] gave.
func (s *Scoring) AddSums(sums []byte) error {
	var other Scoring
	if err := decode(sums, other.code); err != nil {
		return err
	}
	s.Merge(&other)
	return nil
}

func (s *Scoring) code(c *codec) {
	a := &s.asking
	codeCensus(c, &s.counts, codeScore)
	codeCensus(c, &a.repeats, codeTraffic)
	codeCensus(c, &a.oddities, codeOddities)
	codeCensus(c, &a.identities, codeIdentities)
	codeCensus(c, &a.states, func(c *codec, state *unlistedState, counted *stateCount) {
		c.texts(&state.receiver, &state.state, &counted.name)
		c.flags(&counted.seen, &counted.several)
		number(c, &counted.results)
	})
	codeCensus(c, &a.answers, func(c *codec, answer *unreadAnswer, counted *answerCount) {
		c.texts(&answer.receiver, &answer.code, &answer.says, &counted.name)
		c.flags(&counted.seen, &counted.several)
		number(c, &answer.status)
		codeCounts(c, &counted.bySide)
	})
	codeCensus(c, &a.blind, func(c *codec, receiver *string, b *blindSpots) {
		c.text(receiver)
		c.flags(&b.noOrder)
		number(c, b.figures()...)
	})
}

func codeScore(c *codec, pair *pairing, counted *counts) {
	c.texts(&pair.caller, &pair.receiver)
	c.flags(&counted.terms.noKey, &counted.terms.retentionAssumed)
	number(c, &counted.terms.retryHorizon, &counted.longestRetry, &counted.retention)
	number(c, counted.figures()...)
	if c.reading {
		counted.operations = map[string]OperationCoverage{}
	}
	codeMap(c, &counted.operations, func(c *codec, name *string, o *OperationCoverage) {
		c.text(name)
		o.Operation = *name
		number(c, &o.Attempts, &o.Keyed)
	})
}

func codeTraffic(c *codec, receiver *string, t *traffic) {
	c.text(receiver)
	var paths []column
	if c.reading {
		t.columns, t.similarIsNormal = newColumns(), map[string]bool{}
	} else {
		paths = t.columns.list[firstPathColumn:]
	}
	codeList(c, &paths, func(c *codec, path *column) {
		c.text(&path.path)
		c.flags(&path.perTry)
		if number(c, &path.values, &path.codes, &path.sentences, &path.numbered); c.reading {
			t.columns.add(*path)
		}
	})
	codeCensus(c, &t.routes, func(c *codec, name *string, kept *latest) {
		c.text(name)
		number(c, &kept.given)
	})
	codeMap(c, &t.similarIsNormal, func(c *codec, name *string, normal *bool) {
		c.text(name)
		c.flags(normal)
	})
}

func codeOddities(c *codec, r *route, o *oddities) {
	c.texts(&r.receiver, &r.name)
	number(c, append(o.figures(), &o.reads.given)...)
	codePairs(c, &o.bare)
	codePairs(c, &o.again)
	codeCensus(c, &o.unread, func(c *codec, path *string, p *pairs) {
		c.text(path)
		codePairs(c, p)
	})
}

func codePairs(c *codec, p *pairs) {
	number(c, &p.count)
	codeList(c, &p.earliest, func(c *codec, pair *datedPair) {
		c.time(&pair.at)
		codeRef(c, &pair.refs[0])
		codeRef(c, &pair.refs[1])
	})
}

func codeRef(c *codec, ref *RecordRef) {
	c.fixed(ref.Digest[:])
	number(c, &ref.Place)
}

func codeIdentities(c *codec, lacks *lacking, counted *identityCount) {
	c.texts(&lacks.receiver, &lacks.field)
	codeCounts(c, &counted.requests)
	codeCensus(c, &counted.paths, func(c *codec, pointer *string, path *pathCount) {
		c.text(pointer)
		number(c, &path.rank)
		codeCounts(c, &path.requests)
		codeList(c, &path.examples, (*codec).text)
	})
}

// Sightings are some sends of one route, or some of its reads. They are stored apart from the sums, since only the
// latest [KeptSightings] of a stream bear on the answer.
type Sightings struct {
	// Stream is equal for those that compete for a place among the latest.
	Stream int64
	Count  int
	// Oldest and Newest are in Unix microseconds.
	Oldest, Newest int64
	Encoded        []byte
}

// A stream is the sends of a route, or its reads.
type stream struct {
	route
	reads bool
}

func (s *stream) code(c *codec) {
	c.texts(&s.receiver, &s.name)
	c.flags(&s.reads)
}

// Sightings encodes what [Scoring.Sums] leaves out, in order of stream.
func (s *Scoring) Sightings() (all []Sightings) {
	add := func(of stream, kept *latest, paths *columns) {
		list := kept.inOrder()
		if len(list) == 0 {
			return
		}
		all = append(all, Sightings{
			Stream: int64(hashOf(string(encode(of.code)))), Count: len(list),
			Oldest: list[0].at, Newest: list[len(list)-1].at,
			Encoded: encode(func(c *codec) {
				of.code(c)
				codeSightings(c, &list, paths)
			}),
		})
	}
	for receiver, t := range s.asking.repeats {
		t.settle()
		for name, kept := range t.routes {
			add(stream{route{receiver, name}, false}, kept, t.columns)
		}
	}
	for r, o := range s.asking.oddities {
		add(stream{r, true}, &o.reads, nil)
	}
	slices.SortFunc(all, func(a, b Sightings) int { return cmp.Compare(a.Stream, b.Stream) })
	return all
}

// AddSightings takes in one that [Scoring.Sightings] gave. After an error, the scoring is of no use.
func (s *Scoring) AddSightings(encoded []byte) error {
	s.asking.found = nil
	return decode(encoded, func(c *codec) {
		var of stream
		var kept *latest
		var list []*sighting
		if of.code(c); of.reads {
			kept = &s.asking.oddities.of(of.route).reads
			codeSightings(c, &list, newColumns())
		} else {
			t := s.asking.repeats.of(of.receiver)
			defer t.bound()
			kept = entryOf(&t.routes, of.name)
			codeSightings(c, &list, t.columns)
		}
		for _, seen := range list {
			kept.keep(seen)
		}
	})
}

func codeSightings(c *codec, list *[]*sighting, paths *columns) {
	cells := cellCodec{paths, []int{restColumn, sumColumn}, map[int]int{restColumn: 0, sumColumn: 1}}
	codeList(c, list, func(c *codec, entry **sighting) {
		if c.reading {
			*entry = new(sighting)
		}
		s, caller := *entry, ""
		if s.caller != (unique.Handle[string]{}) {
			caller = s.caller.Value()
		}
		codeRef(c, &s.ref)
		number(c, &s.at)
		number(c, &s.told)
		c.texts(&s.subject, &caller)
		c.flags(&s.addressed, &s.byPath, &s.inCase, &s.hasResult, &s.mine)
		for _, hash := range []*uint64{&s.to, &s.event, &s.words[0], &s.words[1]} {
			c.hash(hash, 8)
		}
		if codeList(c, &s.cells, cells.code); c.reading {
			s.caller = unique.Make(caller)
			slices.Sort(s.cells)
		}
	})
}

// A cellCodec names each column where it is first met, and from then on gives its place among those met.
type cellCodec struct {
	paths *columns
	met   []int
	place map[int]int
}

func (cc *cellCodec) code(c *codec, value *cell) {
	place, known := cc.place[value.column()]
	if !known {
		place = len(cc.met)
	}
	switch number(c, &place); {
	case place < 0 || place > len(cc.met):
		c.fail()
		return
	case place == len(cc.met):
		var path column
		n := value.column()
		if !c.reading {
			path, cc.place[n] = cc.paths.list[n], place
		}
		c.text(&path.path)
		if c.flags(&path.perTry); c.reading {
			n = cc.paths.add(path)
		}
		cc.met = append(cc.met, n)
	}
	hash := uint64(*value)
	c.hash(&hash, hashBits/8)
	*value = newCell(cc.met[place], hash)
}
