package web

import (
	"strings"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

const peoplePath = "/settings/people"

func (h handlers) people(c call) error {
	people, err := h.app.Identity.People(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.PeoplePage(page.People{People: people, Role: auth.Operator}))
}

func (h handlers) invite(c call) error {
	people, err := h.app.Identity.People(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	form := page.People{People: people, Name: c.FormValue("name"), Email: c.FormValue("email"), Role: auth.Role(c.FormValue("role"))}
	invitation, err := h.app.Identity.Invite(c.ctx(), c.actor, form.Name, form.Email, form.Role)
	if err != nil {
		return c.refuse(err, views.PeoplePage(form))
	}
	return c.render(views.InvitationPage(page.Invitation(invitation)))
}

func (h handlers) memberPage(c call) (member page.Member, err error) {
	if member.Person, err = h.app.Identity.Person(c.ctx(), c.actor, c.Param("id")); err != nil {
		return member, err
	}
	member.Dependants, err = h.app.Identity.Dependants(c.ctx(), c.actor, member.Person.ID)
	return member, err
}

// refuseOnMember shows a person's page again, under the reason why they were not changed.
func (h handlers) refuseOnMember(c call, refusal error) error {
	member, err := h.memberPage(c)
	if err != nil {
		return err
	}
	return c.refuse(refusal, views.MemberPage(member))
}

func (h handlers) correctPerson(c call) error {
	before, err := h.app.Identity.Person(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return err
	}
	person, err := h.app.Identity.CorrectPerson(c.ctx(), c.actor, c.Param("id"), c.typed("name"), c.typed("email"))
	if err != nil {
		return h.refuseOnMember(c, err)
	}
	message := person.Name + " signs in as " + person.Email + "."
	if person.Email != before.Email && person.Status() == auth.Invited {
		return c.warn(peoplePath+"/"+person.ID, message+" The earlier link no longer works, so make a new one.")
	}
	return c.redirect(peoplePath, message)
}

func (h handlers) changeRole(c call) error {
	before, err := h.memberPage(c)
	if err != nil {
		return err
	}
	person, err := h.app.Identity.ChangeRole(c.ctx(), c.actor, c.Param("id"), auth.Role(c.FormValue("role")))
	if err != nil {
		return c.refuse(err, views.MemberPage(before))
	}
	next, message := peoplePath, person.Name+" now has the "+string(person.Role)+" role. "
	if person.ID == c.actor.PersonID {
		// The list may no longer be theirs to see.
		next = "/account"
	}
	if person.Role != before.Person.Role {
		message += before.LinksLost()
	}
	return c.redirect(next, strings.TrimSpace(message))
}

func (h handlers) disablePerson(c call) error {
	before, err := h.memberPage(c)
	if err != nil {
		return err
	}
	person, err := h.app.Identity.DisablePerson(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return c.refuse(err, views.MemberPage(before))
	}
	return c.redirect(peoplePath, strings.TrimSpace(person.Name+" is disabled and signed out. "+before.LinksLost()))
}

func (h handlers) enablePerson(c call) error {
	person, err := h.app.Identity.EnablePerson(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return h.refuseOnMember(c, err)
	}
	return c.redirect(peoplePath, person.Name+" is enabled again.")
}

func (h handlers) resetPassword(c call) error {
	invitation, err := h.app.Identity.ResetPassword(c.ctx(), c.actor, c.Param("id"))
	if err != nil {
		return h.refuseOnMember(c, err)
	}
	return c.render(views.InvitationPage(page.Invitation(invitation)))
}

func (h handlers) account(c call) error {
	person, err := h.app.Identity.Account(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	return c.render(views.AccountPage(page.Account{Person: person}))
}

func (h handlers) changePassword(c call) error {
	person, err := h.app.Identity.Account(c.ctx(), c.actor)
	if err != nil {
		return err
	}
	session, err := h.app.Identity.ChangePassword(c.ctx(), c.actor, c.FormValue("current"), c.FormValue("password"), c.RealIP())
	if err != nil {
		return c.refuse(err, views.AccountPage(page.Account{Person: person}))
	}
	return c.enter(session, "/account", "Your password is changed, and you are signed out everywhere else.")
}
