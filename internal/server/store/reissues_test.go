package store

import "testing"

func TestStrayReissuesAreNotedAtAnUpgradeAndOnArrival(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	q, url := releasedSchema(t)

	// As a replica, the session checks no foreign key.
	wantRefusal(t, "issue a key", q.exec(ctx, `
		SET LOCAL session_replication_role = replica;
		INSERT INTO reissues
		VALUES (gen_random_uuid(), 'reissue-' || repeat('0', 24), gen_random_uuid(), now(), '', 0, 0, 0, '')`), "")
	const add = `
		INSERT INTO records (unit, at, source_id, digest, receiver, facts, material)
		SELECT $1 + n, now(), 0, '', 'sms', facts, convert_to(material, 'UTF8') FROM (VALUES
			(1, 'reissue-' || repeat('0', 24), NULL), (2, 'reissue-' || repeat('a', 24), NULL),
			(3, '', 'é reissue-' || repeat('b', 24)), (4, 'reissue-of-a-card', '')
		) AS sent (n, facts, material)`
	wantRefusal(t, "add records before", q.exec(ctx, add, 10), "")
	wantRefusal(t, "migrate", migrate(ctx, url), "")
	wantRefusal(t, "add records after", q.exec(ctx, add, 20), "")

	got, err := one[string](ctx, q, `SELECT string_agg(unit::text, ' ' ORDER BY unit) FROM stray_reissues`)
	if want := "12 13 22 23"; got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
