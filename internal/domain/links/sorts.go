package links

import "slices"

// A Sort says what a link's term is. A seek meets only links of its own.
type Sort string

// The sorts whose term is a record's own text, and so can be searched for.
const (
	Subject Sort = "subject"
	Event   Sort = "event"
	Result  Sort = "result"
	Request Sort = "request"
)

// An event of a request that has only its content to go by. The content stands in the subject's place,
// so that the event's other contents are not met.
const eventByContent Sort = "event by content"

// Equal content matters only to a unit in trouble, and only where one of the two names no event.
// Healthy units with equal content therefore stay apart, however many there are.
const (
	content              Sort = "content"
	contentWithoutEvent  Sort = "content without event"
	troubled             Sort = "troubled"
	troubledWithoutEvent Sort = "troubled without event"
)

// A lower bound meets the upper bounds of its term that are no earlier. So a PUT or DELETE that had no
// key and no answer finds the later ones that were done, and none of those before it. And a request
// that is nameless and unanswered is found by the sends of its content up to its horizon alone.
const (
	LowerBound Sort = "lower bound"
	UpperBound Sort = "upper bound"
)

// Once one of those has settled it, the two hold on to each other, and to no other.
const (
	settles   Sort = "settles"
	settledBy Sort = "settled by"
)

// One subject's equal sends meet only when they are close in time.
const repeat Sort = "repeat"

// A row of a table that had no key is known again, once it has its answer, by its id.
const row Sort = "row"

// Sorts is a set of them.
type Sorts uint16

var sorts = []Sort{
	Result, Request, Event, content, contentWithoutEvent, troubled, troubledWithoutEvent, UpperBound, LowerBound,
	eventByContent, repeat, row, settles, settledBy,
}

// Bit is the set of one sort. Those that only search follows share a bit.
func (s Sort) Bit() Sorts { return 1 << (slices.Index(sorts, s) + 1) }

// Each yields the [Sort.Bit] of each in the set.
func (s Sorts) Each(yield func(Sorts) bool) {
	for bit := Sorts(1); bit != 0; bit <<= 1 {
		if s&bit != 0 && !yield(bit) {
			return
		}
	}
}
