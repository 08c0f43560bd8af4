package reconcile

import (
	"cmp"
	"slices"
	"strings"
)

// A sighting has at most mostCells values, and a receiver mostColumns paths. The rest count as one value.
const mostCells, mostColumns = 64, 4096

// A column is a path of one receiver's requests, with what its name and the look of its values suggest.
type column struct {
	// name is given by [traffic.settle].
	path, name string
	// hash is that of the path, from which those of its values go on.
	hash uint64
	// perTry is set where its name says that each try has another.
	perTry bool
	// Of all its values, so many look like codes, like sentences, and like sentences with a number.
	values, codes, sentences, numbered int
}

// columns numbers the paths of a receiver. The first two are for what has no path of its own.
type columns struct {
	list   []column
	number map[string]int
}

const restColumn, sumColumn, firstPathColumn = 0, 1, 2

func newColumns() *columns {
	return &columns{list: make([]column, firstPathColumn), number: map[string]int{}}
}

// of gives restColumn for a path that can have none of its own.
func (c *columns) of(p *Profile, pointer []byte) int {
	if n, known := c.number[string(pointer)]; known {
		return n
	}
	path := string(pointer)
	if path == "" || deepInList(path) {
		return restColumn
	}
	name := nameOfField(path)
	return c.add(column{path: path, perTry: p.paysWith(path, name) || namesTry.MatchString(name)})
}

// add gives the number of a column, and adds its counts to those that its path has.
func (c *columns) add(more column) int {
	n, known := c.number[more.path]
	if !known {
		more.hash = hashOf(more.path)
		c.number[more.path], c.list = len(c.list), append(c.list, more)
		return len(c.list) - 1
	}
	own := &c.list[n]
	own.values, own.codes = own.values+more.values, own.codes+more.codes
	own.sentences, own.numbered = own.sentences+more.sentences, own.numbered+more.numbered
	return n
}

// read gives a sighting the values of its send.
func (c *columns) read(p *Profile, s *send, body *sentBody, into *sighting) {
	var rest uint64
	cells, noted := make([]cell, 0, mostCells+2), 0
	note := func(path []byte, text string) {
		n := restColumn
		if noted < mostCells {
			n = c.of(p, path)
		}
		if n == restColumn {
			rest += hashOf(string(path), text)
			return
		}
		noted++
		if c.list[n].note(text, &into.words); !s.echoes(text) {
			cells = append(cells, newCell(n, hashOn(c.list[n].hash, text)))
		}
	}
	if s.Material != "" {
		for path, text := range p.scope().Texts(body.content(), clockAt(s.Time)) {
			note(path, text)
		}
	} else {
		if hash := cmp.Or(s.CallerHash, s.ReceiverHash); hash != "" {
			rest = hashOf(hash)
		}
		if description := s.noticed().description; description != "" {
			note([]byte(descriptionPath), description)
		}
	}
	if all := newCell(restColumn, rest); all != 0 {
		cells = append(cells, all)
	}
	if sum := s.toldSum(); sum != "" {
		cells = append(cells, newCell(sumColumn, hashOf(sum)))
	}
	slices.Sort(cells)
	into.cells = append([]cell(nil), cells...)
}

// renumber moves each cell to another column. Those that go to the rest are added to it, as if read so.
func (s *sighting) renumber(to []int) {
	var rest uint64
	cells := s.cells[:0]
	for _, c := range s.cells {
		if n := to[c.column()]; n == restColumn {
			rest += uint64(c)
		} else {
			cells = append(cells, newCell(n, uint64(c)))
		}
	}
	if all := newCell(restColumn, rest); all != 0 {
		cells = append(cells, all)
	}
	slices.Sort(cells)
	s.cells = cells
}

// settle keeps the plainest paths, and numbers them in that order. So nothing depends on which came first.
func (t *traffic) settle() {
	paths := slices.Clone(t.columns.list[firstPathColumn:])
	slices.SortFunc(paths, func(a, b column) int { return byPlainness(a.path, b.path) })
	settled, to := newColumns(), make([]int, len(t.columns.list))
	to[sumColumn] = sumColumn
	for _, c := range paths[:min(len(paths), mostColumns)] {
		if c.name == "" {
			c.name = nameOfField(c.path)
		}
		to[t.columns.number[c.path]] = settled.add(c)
	}
	t.columns = settled
	for _, kept := range t.routes {
		for _, s := range kept.sightings {
			s.renumber(to)
		}
	}
}

// bound keeps the columns few where member names are data.
func (t *traffic) bound() {
	if len(t.columns.list) > 2*mostColumns {
		t.settle()
	}
}

// byPlainness puts last the paths whose names look like data, such as ids, dates and addresses.
func byPlainness(a, b string) int {
	signs := func(path string) (n int) {
		for i := range len(path) {
			if c := path[i]; c != '/' && c < 'A' {
				n++
			}
		}
		return n
	}
	return cmp.Or(signs(a)-signs(b), len(a)-len(b), strings.Compare(a, b))
}

// deepInList is true past a list's third item, so that a long list leaves room for the fields after it.
func deepInList(path string) bool {
	if !hasDigit(path) {
		return false
	}
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" && strings.Trim(segment, "0123456789") == "" && (len(segment) > 1 || segment > "2") {
			return true
		}
	}
	return false
}

func hasDigit(text string) bool {
	for i := range len(text) {
		if text[i] >= '0' && text[i] <= '9' {
			return true
		}
	}
	return false
}

func (c *column) note(text string, words *wordSet) {
	const shortestCode, longestWord = 4, 16
	switch c.values++; {
	case strings.Contains(text, " "):
		words.add(text)
		if c.sentences++; hasDigit(text) {
			c.numbered++
		}
	case len(text) >= shortestCode && hasDigit(text), len(text) > longestWord:
		c.codes++
	}
}
