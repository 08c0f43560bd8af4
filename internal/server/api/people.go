package api

import (
	"context"
	"net/http"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/app/identity"
)

type memberJSON struct {
	ID            string      `json:"id"`
	Name          string      `json:"name"`
	Email         string      `json:"email"`
	Role          auth.Role   `json:"role"`
	Status        auth.Status `json:"status"`
	SingleSignOn  bool        `json:"single_sign_on"`
	CreatedAt     time.Time   `json:"created_at"`
	LastSignInAt  *time.Time  `json:"last_sign_in_at,omitzero"`
	LinkExpiresAt *time.Time  `json:"link_expires_at,omitzero"`
}

func memberOf(p auth.Person) memberJSON {
	return memberJSON{
		ID: p.ID, Name: p.Name, Email: p.Email, Role: p.Role, Status: p.Status(),
		SingleSignOn: p.UsesSingleSignOn(), CreatedAt: p.CreatedAt, LastSignInAt: p.LastSignInAt,
		LinkExpiresAt: p.LinkExpiresAt,
	}
}

func invitationOf(invitation identity.Invitation) map[string]any {
	invitation.Person.LinkExpiresAt = &invitation.ExpiresAt
	return map[string]any{"person": memberOf(invitation.Person), "link": invitation.URL, "expires_at": invitation.ExpiresAt}
}

func (handlers) me(c call) error {
	return c.reply(http.StatusOK, map[string]any{"id": c.actor.PersonID, "name": c.actor.Name, "role": c.actor.Role})
}

func (h handlers) listColleagues(c call) error {
	colleagues, err := h.app.Identity.Colleagues(c.ctx(), c.actor)
	return replyShortList(c, "colleagues", colleagues, err, func(p cases.Person) (string, any) {
		return p.ID, map[string]string{"id": p.ID, "name": p.Name}
	})
}

func (h handlers) listPeople(c call) error {
	people, err := h.app.Identity.People(c.ctx(), c.actor)
	return replyShortList(c, "people", people, err, func(p auth.Person) (string, any) { return p.ID, memberOf(p) })
}

func (h handlers) invite(c call) error {
	var body struct {
		Name  string    `json:"name"`
		Email string    `json:"email"`
		Role  auth.Role `json:"role"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	invitation, err := h.app.Identity.Invite(c.ctx(), c.actor, body.Name, body.Email, body.Role)
	return c.answer(http.StatusCreated, invitationOf(invitation), err)
}

func (h handlers) changeRole(c call) error {
	var body struct {
		Role auth.Role `json:"role"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	person, err := h.app.Identity.ChangeRole(c.ctx(), c.actor, c.Param("id"), body.Role)
	return c.answer(http.StatusOK, memberOf(person), err)
}

func (h handlers) correctPerson(c call) error {
	var body struct {
		Name  string `json:"name"`
		Email string `json:"email"`
	}
	if err := c.read(&body); err != nil {
		return err
	}
	person, err := h.app.Identity.CorrectPerson(c.ctx(), c.actor, c.Param("id"), body.Name, body.Email)
	return c.answer(http.StatusOK, memberOf(person), err)
}

// onePerson serves a use case that takes an id, and answers with that person.
func onePerson(useCase func(*identity.Service, context.Context, auth.Actor, string) (auth.Person, error)) func(handlers, call) error {
	return func(h handlers, c call) error {
		person, err := useCase(h.app.Identity, c.ctx(), c.actor, c.Param("id"))
		return c.answer(http.StatusOK, memberOf(person), err)
	}
}

func (h handlers) resetPassword(c call) error {
	invitation, err := h.app.Identity.ResetPassword(c.ctx(), c.actor, c.Param("id"))
	return c.answer(http.StatusCreated, invitationOf(invitation), err)
}
