package store

import (
	"context"
	"time"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
)

// selectPeople leaves out the row that stands for the admin token.
const selectPeople = `
	SELECT id, email, name, role, disabled, password_hash, identity, created_at, last_sign_in_at,
		(SELECT max(expires_at) FROM sign_in_links WHERE person_id = people.id AND purpose = 'password')
			AS link_expires_at
	FROM people WHERE email <> ''`

// People lists the team by name, with the disabled last.
func (q Queries) People(ctx context.Context) ([]auth.Person, error) {
	return all[auth.Person](ctx, q, selectPeople+` ORDER BY disabled, lower(name), id`)
}

func (q Queries) HasPeople(ctx context.Context) (bool, error) {
	return one[bool](ctx, q, `SELECT EXISTS (`+selectPeople+`)`)
}

func (q Queries) Person(ctx context.Context, id string) (auth.Person, error) {
	return one[auth.Person](ctx, q, selectPeople+` AND id = $1`, id)
}

// PersonByEmail finds a person by any spelling of their address.
func (q Queries) PersonByEmail(ctx context.Context, email string) (auth.Person, error) {
	return one[auth.Person](ctx, q, selectPeople+` AND email = $1`, auth.NormalEmail(email))
}

// PersonByIdentity finds a person whom the single sign-on provider has vouched for before.
func (q Queries) PersonByIdentity(ctx context.Context, identity string) (auth.Person, error) {
	return one[auth.Person](ctx, q, selectPeople+` AND identity = $1 AND identity <> ''`, identity)
}

// HasOtherAdmin reports whether an active admin would be left without this person.
func (tx *Tx) HasOtherAdmin(ctx context.Context, id string) (bool, error) {
	return one[bool](ctx, tx.Queries, `SELECT EXISTS (`+selectPeople+`
		AND id <> $1 AND role = 'admin' AND NOT disabled AND last_sign_in_at IS NOT NULL)`, id)
}

// LockPeople makes changes to people and their credentials take turns. Reads never wait for it.
func (tx *Tx) LockPeople(ctx context.Context) error {
	return tx.exec(ctx, `LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`)
}

// SavePerson adds a person, or replaces the one with that id.
func (tx *Tx) SavePerson(ctx context.Context, p auth.Person) error {
	return tx.exec(ctx, `
		INSERT INTO people (id, email, name, role, disabled, password_hash, identity, created_at, last_sign_in_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET
			email = $2, name = $3, role = $4, disabled = $5, password_hash = $6, identity = $7, last_sign_in_at = $9`,
		p.ID, p.Email, p.Name, p.Role, p.Disabled, p.PasswordHash, p.Identity, p.CreatedAt, p.LastSignInAt)
}

// IsNoLongerAdmin reports whether this id belongs to a person who is disabled or has a lesser role.
func (tx *Tx) IsNoLongerAdmin(ctx context.Context, id string) (bool, error) {
	return one[bool](ctx, tx.Queries, `SELECT EXISTS (`+selectPeople+` AND id = $1 AND (disabled OR role <> 'admin'))`, id)
}

// Reassign gives a person's cases to another, to nobody, or to the same person under a new name. It
// returns the unfinished ones that changed.
func (tx *Tx) Reassign(ctx context.Context, personID string, to cases.Person) ([]string, error) {
	const changing = ` WHERE assignee_id = $1 AND assignee_id <> '' AND (assignee_id, assignee) <> ($2, $3)`
	receivers, err := all[string](ctx, tx.Queries, `SELECT DISTINCT receiver FROM cases`+changing, personID, to.ID, to.Name)
	if err != nil || len(receivers) == 0 {
		return nil, err
	}
	if err := tx.LockReceivers(ctx, receivers...); err != nil {
		return nil, err
	}
	return all[string](ctx, tx.Queries, `
		WITH changed AS (UPDATE cases SET assignee_id = $2, assignee = $3`+changing+` RETURNING id, closed_at, merged_into)
		SELECT id FROM changed WHERE closed_at IS NULL AND merged_into IS NULL`, personID, to.ID, to.Name)
}

func (q Queries) Dependants(ctx context.Context, id string, now time.Time) (d auth.Dependants, err error) {
	d.Cases, err = one[int](ctx, q, `SELECT count(*) FROM cases WHERE assignee_id = $1 AND assignee_id <> '' AND closed_at IS NULL AND merged_into IS NULL`, id)
	if err != nil {
		return d, err
	}
	d.Invitees, err = all[string](ctx, q, `
		SELECT name FROM sign_in_links JOIN people ON people.id = person_id WHERE made_by_id = $1 AND expires_at > $2 ORDER BY name`, id, now)
	return d, err
}
