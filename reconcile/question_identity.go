package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	fieldEvent   = "event_id"
	fieldSubject = "subject"

	// fewestExamples is how many requests it takes to see that a path is always there.
	fewestExamples = 3
	// mostPaths bounds the census where member names are data.
	mostPaths = 1000
)

// identityNames are the names that usually hold each field, the likeliest first, without "_" or "-".
var identityNames = map[string][]string{
	fieldEvent: {
		"eventid", "event", "orderid", "ordernumber", "order", "invoiceid", "invoicenumber", "invoice", "bookingid", "payoutid", "jobid",
		"merchantreference", "clientreference", "clientreferenceid", "referenceid", "reference", "externalid",
	},
	fieldSubject: {
		"customerid", "customer", "userid", "user", "recipientid", "recipient", "to", "subscriberid", "memberid",
		"customeremail", "email", "phonenumber", "phone", "chatid",
	},
}

// An identityCensus looks in the material of requests that name no event, or no subject, for a path that does.
type identityCensus map[lacking]*identityCount

type lacking struct{ receiver, field string }

type identityCount struct {
	// requests counts by route those that lack the field.
	requests map[string]int
	paths    map[string]*pathCount
}

type pathCount struct {
	rank     int
	requests map[string]int
	examples []string
}

func (c *identityCensus) add(ns *namespace, s *send, body *sentBody, routeOf func(string) route) {
	p := &ns.profile
	var fields []string
	if s.EventID == "" && p.EventIDFrom == "" {
		fields = append(fields, fieldEvent)
	}
	if s.Subject == "" && p.SubjectFrom == "" {
		fields = append(fields, fieldSubject)
	}
	if len(fields) == 0 || s.Material == "" || s.harmless {
		return
	}
	content, name := body.content(), routeOf(s.Operation).name
	for _, field := range fields {
		counted := entryOf(c, lacking{ns.receiver, field})
		addTo(&counted.requests, name, 1)
		for pointer, value := range content.Leaves() {
			last := pointer[strings.LastIndexByte(pointer, '/')+1:]
			rank := slices.Index(identityNames[field], strings.ToLower(squashName.Replace(last)))
			if rank >= 0 && value.Text() != "" && !slices.Contains(p.NotIdentity, pointer) {
				counted.note(pointer, rank, name, asName(value.Text()))
			}
		}
	}
}

func (c *identityCount) note(pointer string, rank int, route, value string) {
	path := entryOf(&c.paths, pointer)
	path.rank, path.examples = rank, addFirst(path.examples, value, fewestExamples)
	addTo(&path.requests, route, 1)
	if len(c.paths) > 2*mostPaths {
		c.settle()
	}
}

// settle keeps the plainest paths, whichever came first.
func (c *identityCount) settle() {
	if len(c.paths) <= mostPaths {
		return
	}
	for _, pointer := range slices.SortedFunc(maps.Keys(c.paths), byPlainness)[mostPaths:] {
		delete(c.paths, pointer)
	}
}

// best is the likeliest path that varies, and that nearly every request of some route has.
func (c *identityCount) best() (q Question) {
	c.settle()
	rank := 0
	for pointer, path := range c.paths {
		var routes oneRoute
		n := 0
		for name, with := range path.requests {
			if with >= fewestExamples && 10*with >= 9*c.requests[name] {
				n += with
				routes.note(route{name: name})
			}
		}
		if n > 0 && len(path.examples) > 1 && (q.Path == "" || cmp.Or(path.rank-rank, q.Count-n, cmp.Compare(pointer, q.Path)) < 0) {
			q, rank = Question{Operation: routes.name, Path: printable(pointer), Count: n, weight: n}, path.rank
			for _, value := range path.examples {
				q.Examples = append(q.Examples, Example{Value: value})
			}
		}
	}
	return q
}

func (c identityCensus) questions() (questions []Question) {
	for lacks, counted := range c {
		q := counted.best()
		if q.Path == "" {
			continue
		}
		thing := map[string]string{fieldEvent: "business event", fieldSubject: "customer"}[lacks.field]
		q.About, q.Receiver, q.Field = TopicIdentity, lacks.receiver, lacks.field
		q.Text = fmt.Sprintf("%s to %s name no %s, but have %s in their content. Is that the %s?",
			count(q.Count, "request"), route{lacks.receiver, q.Operation}, thing, quote(q.Path), thing)
		questions = append(questions, q)
	}
	return questions
}
