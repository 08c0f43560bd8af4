package store

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/reconcile"
)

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
		SELECT 10 + n, now(), 0, '', 'sms', facts, convert_to(material, 'UTF8') FROM (VALUES
			(1, 'reissue-' || repeat('0', 24), NULL), (2, 'reissue-' || repeat('a', 24), NULL),
			(3, '', 'é reissue-' || repeat('b', 24)), (4, 'reissue-of-a-card', '')
		) AS sent (n, facts, material)`
	wantRefusal(t, "add records before", q.exec(ctx, add), "")
	wantRefusal(t, "migrate", migrate(ctx, url), "")
	s := must(Open(ctx, url, master))
	defer s.Close()
	sent := func(key, event string, material reconcile.Body) reconcile.Record {
		return attempt(key, func(r *reconcile.Record) { r.EventID, r.Material = event, material })
	}
	must(s.AddRecords(ctx, arrivals(
		sent("issued", "reissue-"+strings.Repeat("0", 24), ""), sent("named", "reissue-"+strings.Repeat("a", 24), ""),
		sent("quoted", "", reconcile.Body("é reissue-"+strings.Repeat("b", 24))), sent("other", "reissue-of-a-card", ""))))

	sameUnits(t, "strays", must(all[cases.Unit](ctx, q, `SELECT unit FROM stray_reissues`)),
		append(unitsOf(s, "named", "quoted"), 12, 13))
}
