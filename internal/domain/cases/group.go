package cases

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/samekey/samekey/reconcile"
)

const (
	// evidenceEnds is how many of a case's first records, and of its last, are kept at hand.
	evidenceEnds = 50
	// mostEvidence bounds what a case gathers once the engine no longer raises it.
	mostEvidence = 6 * evidenceEnds
	// sendsWithMaterial bounds the size of a finding with very many sends.
	sendsWithMaterial = 10
)

// A Reading is the engine's answer on a group of records that no other record bears on, and where
// those records are stored. It is for one goroutine.
type Reading struct {
	*reconcile.Reading

	Config reconcile.Config
	// IgnoresKeys, if set, says whether a case of another group has shown that of a case's route.
	IgnoresKeys func(*reconcile.Case) bool

	units func() map[reconcile.Digest]Unit
	// afterGrace is what the engine will raise once the grace of every attempt so far is over.
	afterGrace func() []reconcile.Case
}

// Read runs the engine on a group; units[i] is the unit of records[i].
func Read(records []reconcile.Record, units []Unit, config reconcile.Config, now time.Time) *Reading {
	r := &Reading{Reading: reconcile.Read(records, config, now), Config: config}
	r.units = sync.OnceValue(func() map[reconcile.Digest]Unit {
		unitOf := make(map[reconcile.Digest]Unit, len(records))
		for i := range records {
			unitOf[records[i].Digest] = units[i]
		}
		return unitOf
	})
	r.afterGrace = sync.OnceValue(func() []reconcile.Case {
		if len(r.Rechecks()) == 0 {
			return nil
		}
		return reconcile.Reconcile(records, config, now.Add(max(0, cmp.Or(config.Grace, reconcile.DefaultGrace)))).Cases
	})
	return r
}

// UnitOf is that of one of the group's records.
func (r *Reading) UnitOf(record reconcile.Digest) Unit { return r.units()[record] }

// found lists all the engine's cases, those that were put right included.
func (r *Reading) found() []reconcile.Case { return slices.Concat(r.Cases, r.PutRight) }

// adopt makes one of the engine's cases the finding of c.
func (r *Reading) adopt(c *Case, raised reconcile.Case) {
	if reconcile.TrustsKey(&raised) && r.IgnoresKeys != nil && r.IgnoresKeys(&raised) {
		reconcile.DistrustKey(&raised)
	}
	was, profile := c.Judgement, r.Config.Profile(raised.Receiver)
	c.Judgement = Judgement{Identity: profile.Identity(raised.Incoming), Unfounded: was.Unfounded}
	r.keep(c, r.Standing(raised, !raised.PutRight, c.reissues()))
	c.inheritSeed(&was, profile)
}

// follow asks the engine what has become of a case that it does not raise.
func (r *Reading) follow(c *Case) {
	c.PutRight = false
	r.keep(c, r.Standing(c.Judgement.Case, false, c.reissues()))
	c.Voided = slices.ContainsFunc(c.Evidence, func(ref RecordRef) bool {
		_, counts := r.units()[ref.Digest]
		return ref.Own && !counts
	})
	c.Raised = c.Kind == KindInquiry && !c.Voided
}

// keep stores the engine's answer, with its lists of records moved to the evidence.
func (r *Reading) keep(c *Case, answer reconcile.Standing) {
	c.Evidence = slices.Clip(c.Evidence)
	for _, digest := range ends(answer.Records) {
		c.Evidence = append(c.Evidence, RecordRef{r.units()[digest], digest, true})
	}
	c.RecordCount += len(answer.Records)
	for _, digest := range answer.Context {
		known := slices.ContainsFunc(c.Evidence, func(ref RecordRef) bool { return ref.Digest == digest })
		if !known && len(c.Evidence) < mostEvidence {
			c.Evidence = append(c.Evidence, RecordRef{r.units()[digest], digest, false})
			c.RecordCount++
		}
	}
	answer.Records, answer.Context = nil, nil
	answer.Sends = slices.Clone(answer.Sends)
	for i := sendsWithMaterial; i < len(answer.Sends); i++ {
		answer.Sends[i].Request.Material = ""
	}
	c.Standing = answer
	c.stayWithKept()
	r.noteUnfounded(c)
}

func ends[T any](list []T) []T {
	if len(list) <= 2*evidenceEnds {
		return list
	}
	return slices.Concat(list[:evidenceEnds], list[len(list)-evidenceEnds:])
}

// Inquire opens a case on a send in which the engine sees no fault, such as a message that a
// customer says never came. Its record must be in the reading.
func Inquire(record reconcile.Digest, reading *Reading, now time.Time) (Change, bool) {
	inquiry, found := reading.Inquire(record)
	if !found {
		return Change{}, false
	}
	c := &Case{ID: NewID(), OpenedAt: now}
	reading.adopt(c, inquiry)
	reading.follow(c)
	return c.concludeFrom(snapshot{}, now)
}
