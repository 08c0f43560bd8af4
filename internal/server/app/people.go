package app

import (
	"cmp"
	"context"
	"net/http"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/server/store"
)

var (
	lastAdmin         = fault.Code{Name: "last_admin", Status: http.StatusConflict}
	managedByProvider = fault.Code{Name: "managed_by_provider", Status: http.StatusConflict}
)

// People lists the whole team.
func (a *App) People(ctx context.Context, actor auth.Actor) ([]auth.Person, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	return a.store.People(ctx)
}

// Person returns one member of the team.
func (a *App) Person(ctx context.Context, actor auth.Actor, id string) (auth.Person, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return auth.Person{}, err
	}
	return a.store.Person(ctx, id)
}

// Colleagues lists those to whom a case can be assigned: whoever may decide it, or is invited to.
func (a *App) Colleagues(ctx context.Context, actor auth.Actor) ([]cases.Person, error) {
	if err := actor.Require(auth.Read); err != nil {
		return nil, err
	}
	people, err := a.store.People(ctx)
	var colleagues []cases.Person
	for _, person := range people {
		if !person.Disabled && person.Actor().May(auth.Decide) {
			colleagues = append(colleagues, cases.Person{ID: person.ID, Name: person.Name})
		}
	}
	return colleagues, err
}

// Account returns the actor's own details.
func (a *App) Account(ctx context.Context, actor auth.Actor) (auth.Person, error) {
	if err := actor.Require(auth.Read); err != nil {
		return auth.Person{}, err
	}
	return a.store.Person(ctx, actor.PersonID)
}

// Invite adds a person, and returns the link for the admin to pass on.
func (a *App) Invite(ctx context.Context, actor auth.Actor, name, email string, role auth.Role) (invitation Invitation, err error) {
	err = a.managePeople(ctx, actor, func(tx *store.Tx) error {
		person, err := auth.NewPerson(name, email, role, a.Now())
		if err != nil {
			return err
		}
		if err := a.addPerson(ctx, tx, actor, person); err != nil {
			return err
		}
		invitation, err = a.addInvitation(ctx, tx, actor, person)
		return err
	})
	return invitation, err
}

// ChangeRole gives a person another role, which their sessions and tokens follow at once.
func (a *App) ChangeRole(ctx context.Context, actor auth.Actor, id string, role auth.Role) (person auth.Person, err error) {
	err = a.managePeople(ctx, actor, func(tx *store.Tx) error {
		if err := role.Check(); err != nil {
			return err
		}
		if person, err = tx.Person(ctx, id); err != nil || person.Role == role {
			return err
		}
		if person.UsesSingleSignOn() {
			return managedByProvider.New("The role of %s comes from their groups at the single sign-on provider. Change it there.", person.Name)
		}
		if err := keepAnAdmin(ctx, tx, person); err != nil {
			return err
		}
		return a.setRole(ctx, tx, actor, &person, role)
	})
	return person, err
}

// CorrectPerson changes a person's name and email. What they did keeps the name that they had then.
// A new email voids their link, which may have gone to the wrong address.
func (a *App) CorrectPerson(ctx context.Context, actor auth.Actor, id, name, email string) (person auth.Person, err error) {
	err = a.managePeople(ctx, actor, func(tx *store.Tx) error {
		if person, err = tx.Person(ctx, id); err != nil {
			return err
		}
		if person.UsesSingleSignOn() {
			return managedByProvider.New("The name and email of %s come from the single sign-on provider. Change them there.", person.Name)
		}
		checked, err := auth.NewPerson(cmp.Or(name, person.Name), cmp.Or(email, person.Email), person.Role, a.Now())
		if err != nil || checked.Name == person.Name && checked.Email == person.Email {
			return err
		}
		facts := map[string]string{"id": person.ID, "name": checked.Name, "former_name": person.Name, "former_email": person.Email}
		if checked.Email != person.Email {
			if err := tx.VoidSignInLinksFor(ctx, person.ID); err != nil {
				return err
			}
		}
		person.Name, person.Email = checked.Name, checked.Email
		return a.savePerson(ctx, tx, actor, person, "person_corrected", facts)
	})
	return person, err
}

// Dependants says what would be lost if a person were disabled or given another role.
func (a *App) Dependants(ctx context.Context, actor auth.Actor, id string) (auth.Dependants, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return auth.Dependants{}, err
	}
	return a.store.Dependants(ctx, id, a.Now())
}

// DisablePerson shuts a person out. Enabling them again brings back no session, token or link.
func (a *App) DisablePerson(ctx context.Context, actor auth.Actor, id string) (person auth.Person, err error) {
	err = a.managePeople(ctx, actor, func(tx *store.Tx) error {
		if person, err = tx.Person(ctx, id); err != nil || person.Disabled {
			return err
		}
		if err := keepAnAdmin(ctx, tx, person); err != nil {
			return err
		}
		if err := a.revokeAccess(ctx, tx, person); err != nil {
			return err
		}
		person.Disabled = true
		return a.savePerson(ctx, tx, actor, person, "person_disabled", nil)
	})
	return person, err
}

// EnablePerson lets a disabled person sign in again.
func (a *App) EnablePerson(ctx context.Context, actor auth.Actor, id string) (person auth.Person, err error) {
	err = a.managePeople(ctx, actor, func(tx *store.Tx) error {
		if person, err = tx.Person(ctx, id); err != nil || !person.Disabled {
			return err
		}
		person.Disabled = false
		return a.savePerson(ctx, tx, actor, person, "person_enabled", nil)
	})
	return person, err
}

// changePeople runs do while no server changes a person or a credential. Such changes are rare,
// and taking turns is what keeps two admins from each removing the other.
func (a *App) changePeople(ctx context.Context, do func(*store.Tx) error) error {
	return a.store.Atomically(ctx, func(tx *store.Tx) error {
		if err := tx.LockPeople(ctx); err != nil {
			return err
		}
		return do(tx)
	})
}

// managePeople is changePeople for an admin, who must still be one when their turn comes.
func (a *App) managePeople(ctx context.Context, actor auth.Actor, do func(*store.Tx) error) error {
	if err := actor.Require(auth.Manage); err != nil {
		return err
	}
	return a.changePeople(ctx, func(tx *store.Tx) error {
		lost, err := tx.IsNoLongerAdmin(ctx, actor.PersonID)
		if err != nil {
			return err
		}
		if lost {
			return fault.Forbidden.New("You are no longer an admin.")
		}
		return do(tx)
	})
}

func keepAnAdmin(ctx context.Context, tx *store.Tx, leaving auth.Person) error {
	if leaving.Role != auth.Admin || leaving.Status() != auth.Active {
		return nil
	}
	other, err := tx.HasOtherAdmin(ctx, leaving.ID)
	if err == nil && !other {
		return lastAdmin.New("%s is the only admin who has signed in. Make someone else an admin first.", leaving.Name)
	}
	return err
}

func (a *App) addPerson(ctx context.Context, tx *store.Tx, actor auth.Actor, person auth.Person) error {
	return a.savePerson(ctx, tx, actor, person, "person_added", map[string]string{"id": person.ID, "name": person.Name, "role": string(person.Role)})
}

func (a *App) setRole(ctx context.Context, tx *store.Tx, actor auth.Actor, person *auth.Person, role auth.Role) error {
	if person.Role == role {
		return nil
	}
	if err := tx.VoidSignInLinksBy(ctx, person.ID); err != nil {
		return err
	}
	change := map[string]string{"from": string(person.Role), "to": string(role)}
	person.Role = role
	return a.savePerson(ctx, tx, actor, *person, "role_changed", change)
}

func (a *App) savePerson(ctx context.Context, tx *store.Tx, actor auth.Actor, person auth.Person, action string, facts map[string]string) error {
	err := tx.SavePerson(ctx, person)
	if store.IsDuplicate(err) {
		return fault.AlreadyExists.New("Someone here already has the email %s.", person.Email).With("field", "email")
	}
	if err != nil {
		return err
	}
	if err := a.followAssignee(ctx, tx, actor, person); err != nil {
		return err
	}
	return a.audit(ctx, tx, actor, audit.Event{Action: action, Target: person.Email, Facts: facts})
}

// followAssignee keeps a person's cases under their present name, or gives them back to the queue
// once the person may not decide them.
func (a *App) followAssignee(ctx context.Context, tx *store.Tx, actor auth.Actor, person auth.Person) error {
	var to cases.Person
	if !person.Disabled && person.Actor().May(auth.Decide) {
		to = cases.Person{ID: person.ID, Name: person.Name}
	}
	unfinished, err := tx.Reassign(ctx, person.ID, to)
	if err != nil || to.ID != "" {
		return err
	}
	events := make([]cases.Event, len(unfinished))
	for i, id := range unfinished {
		events[i] = a.event(actor, id, cases.EventAssigned, "Unassigned, since "+person.Name+" can no longer decide cases.")
	}
	return tx.AddEvents(ctx, events...)
}

// revokeAccess stops every credential that a person holds or has handed out.
func (a *App) revokeAccess(ctx context.Context, tx *store.Tx, person auth.Person) error {
	if err := tx.EndSessionsOf(ctx, person.ID); err != nil {
		return err
	}
	if err := tx.VoidSignInLinksBy(ctx, person.ID); err != nil {
		return err
	}
	return tx.RevokeTokensOf(ctx, person.ID, a.Now())
}
