package links

import "github.com/samekey/samekey/reconcile"

// A Link is something that a unit mentions, by which others find it.
type Link struct {
	Sort                             Sort
	Receiver, Account, Term, Subject string
}

// Sort says what a link's term is.
type Sort string

// The sorts whose term is a record's own text, and so can be searched for.
const (
	Subject Sort = "subject"
	Event   Sort = "event"
	Result  Sort = "result"
	Request Sort = "request"
)

// Meets reports whether a seek finds a stored link.
func (l Link) Meets(stored Link) bool {
	return l.Sort == stored.Sort && l.Receiver == stored.Receiver && l.Account == stored.Account && l.Term == stored.Term &&
		(l.Subject == stored.Subject || l.Subject == "" || stored.Subject == "")
}

// Offered lists the links to store with a record.
func Offered(r *reconcile.Record, p *reconcile.Profile) []Link {
	filled := p.Filled(*r)
	links := make([]Link, 0, 4)
	add := func(sort Sort, term, subject string) {
		if term != "" {
			links = append(links, Link{sort, r.Receiver, r.Account, term, subject})
		}
	}
	add(Subject, filled.Subject, "")
	add(Event, filled.EventID, filled.Subject)
	add(Result, r.ResultID, "")
	add(Request, r.RequestID, "")
	return links
}

// Around lists what a unit looks for, and the further links to store for it before it looks.
func Around(unit []reconcile.Record, p *reconcile.Profile) (posts, seeks []Link) {
	for i := range unit {
		for _, link := range Offered(&unit[i], p) {
			if link.Sort == Event || link.Sort == Result {
				seeks = append(seeks, link)
			}
		}
	}
	return nil, seeks
}
