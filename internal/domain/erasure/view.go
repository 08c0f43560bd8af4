package erasure

import (
	"cmp"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/base/material"
	"github.com/samekey/samekey/reconcile"
)

// A role is a way in which a record names its customer. One person may have another id in each.
type role int

const (
	byCaller role = iota
	byReceiver
	inMaterial
	byEmail
	roles
)

// A part is one of the two requests that a record may hold: its own, and the one that the receiver
// had stored, which may be another customer's.
type part struct {
	// subject is the one of its names that the engine goes by.
	subject string
	names   [roles]string
	body    reconcile.Body
	outline string
}

// A view is a record as its receiver's profile reads it.
type view struct {
	*reconcile.Record

	filled      reconcile.Record
	profile     *reconcile.Profile
	unit        Mark
	own, stored part
}

// emailMember is where a record may give its subject's email address.
const emailMember = "subject_email"

func (k Keys) view(r *reconcile.Record, profile *reconcile.Profile) *view {
	subjectIn := func(body reconcile.Body) string {
		return profile.Filled(reconcile.Record{Material: body, ContentType: r.ContentType}).Subject
	}
	v := &view{Record: r, filled: profile.Filled(*r), profile: profile, unit: k.unitMark(r)}
	v.own = part{subject: v.filled.Subject, body: r.Material}
	if r.Subject == "" {
		v.own.names[inMaterial] = v.filled.Subject
	} else {
		v.own.names[v.reporter()], v.own.names[inMaterial] = r.Subject, subjectIn(r.Material)
	}
	if strings.Contains(string(r.Extra), emailMember) {
		email, _ := material.Parse(string(r.Extra), "").At("/" + emailMember)
		v.own.names[byEmail] = strings.TrimSpace(email.Text())
	}
	if r.Stored != nil {
		v.stored.body = r.Stored.Material
		// A subject that is a customer id says nothing of one that is a phone number.
		if v.own.names[inMaterial] == v.own.subject {
			v.stored.subject = subjectIn(r.Stored.Material)
			v.stored.names[inMaterial] = v.stored.subject
		}
	}
	return v
}

func (v *view) reporter() role {
	if v.Side == reconcile.SideReceiver {
		return byReceiver
	}
	return byCaller
}

func (v *view) aboutResult() bool {
	return v.Type == reconcile.TypeState || v.Type == reconcile.TypeEffect
}

// result is the one that the record made or tells of. A replay or a conflict may name another customer's.
func (v *view) result() string {
	if v.aboutResult() || v.profile.Outcome(&v.filled) == reconcile.OutcomeAccepted {
		return realResult(v.filled.ResultID)
	}
	return ""
}

func realResult(id string) string {
	if reconcile.IsAcknowledgement(id) {
		return ""
	}
	return id
}

// ids are those that the caller made up for the record's own request.
func (v *view) ids() []string { return []string{reconcile.BareKey(v.Key), v.filled.EventID, v.ID} }

func (v *view) storedEventID() string {
	return cmp.Or(v.filled.Stored, &reconcile.Stored{}).EventID
}

// contentType is the type that the receiver would take one of the record's bodies for.
func (v *view) contentType(p *part) string {
	if v.ContentType != "" || !v.profile.TakesForms {
		return v.ContentType
	}
	return v.profile.Filled(reconcile.Record{Material: p.body}).ContentType
}

func (v *view) parsed(p *part) material.Value {
	return material.Parse(string(p.body), v.contentType(p))
}

// outline is the same for two bodies that the engine could find alike.
func (v *view) outline(p *part) string {
	if p.outline == "" {
		outline := v.profile.Outline(p.body, v.ContentType)
		p.outline = string(outline[:])
	}
	return p.outline
}

// clockSlack is the engine's: how far a reading in a body may be from the time of its request.
const clockSlack = 5 * time.Second

func (v *view) clock() material.Clock {
	return func(reading time.Time) bool {
		near := func(at time.Time) bool { return reading.Sub(at).Abs() <= clockSlack }
		return near(v.Time) || near(v.LastTime) || v.Stored != nil && near(v.Stored.Time)
	}
}
