package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/samekey/samekey/internal/testing/pgtest"
)

// releasedSchema is an empty database as the last release left it, and its address.
func releasedSchema(t *testing.T) (Queries, string) {
	t.Helper()
	ctx, url := t.Context(), pgtest.URL(t)
	db, err := connect(url, silenceLimit)
	wantRefusal(t, "connect", err, "")
	t.Cleanup(func() { _ = db.Close() })
	files, err := migrationFiles(ctx, db)
	wantRefusal(t, "read the migrations", err, "")
	earlier, err := goose.NewProvider(goose.DialectPostgres, db.DB, files)
	wantRefusal(t, "read the migrations", err, "")
	_, err = earlier.UpTo(ctx, 22)
	wantRefusal(t, "migrate to 22", err, "")
	return Queries{db: db}, url
}

func TestAnUpgradeFindsTheAuthorsOfProposalsAndTakesRoutesOutOfAlerts(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	q, url := releasedSchema(t)

	// Ana started a run and Ben resumed it. As a replica, the session checks no foreign key.
	const id = `'00000000-0000-0000-0000-000000000001'`
	wantRefusal(t, "add rows", q.exec(ctx, `
		SET LOCAL session_replication_role = replica;
		INSERT INTO audit_entries VALUES (0, now(), 'Ana', 'bulk_started', `+id+`, '{"person_id":"ana"}', '');
		INSERT INTO bulk_runs VALUES (`+id+`, 'done', 'ben', 'Ben', now(), 'reissue');
		INSERT INTO bulk_cases VALUES (`+id+`, 1, `+id+`, 1, '', '', `+id+`);
		INSERT INTO decisions VALUES (`+id+`, `+id+`, 1, 'reissue', 'proposed', 'Why', '{}', '', '{}', NULL,
			'ben', 'Ben', now(), true, NULL, NULL, NULL, '', '', '{}');
		INSERT INTO waiting_alerts (id, target, alert) VALUES ('a', 'chat',
			'{"type":"problem.new","data":{"text":"New problem: shop → sms (POST /\"ana\"/(x))","url":"(u)"}}')`), "")
	wantRefusal(t, "migrate", migrate(ctx, url), "")

	for query, want := range map[string]string{
		`SELECT author_id FROM bulk_runs`:  "ana",
		`SELECT author_id FROM decisions`:  "ana",
		`SELECT alert FROM waiting_alerts`: `{"type":"problem.new","data":{"text":"New problem: shop → sms","url":"(u)"}}`,
	} {
		if got, err := one[string](ctx, q, query); got != want {
			t.Errorf("%s: got %q (%v), want %q", query, got, err, want)
		}
	}
}

func TestAnUpgradeKeepsTheSecretsOfARotationThatIsUnderWay(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	q, url := releasedSchema(t)
	wantRefusal(t, "add rows", q.exec(ctx, `
		INSERT INTO sources (
			name, token_hash, previous_token_hash, previous_secret, previous_valid_until, reading, provider_secret)
		VALUES ('stripe', 'new', 'token', 'secret', now() + interval '1 day', '{"format":"stripe-events"}', 'theirs');
		INSERT INTO callers VALUES ('shop', 'http://127.0.0.1:1', 'new', 'old', now() + interval '1 day')`), "")
	wantRefusal(t, "migrate", migrate(ctx, url), "")

	source := must(q.Sources(ctx))[0]
	old := must(q.ReplacedSecrets(ctx, Owner{Source: source.ID}, time.Now()))[0]
	prints(t, "the source's", fmt.Sprintf("%s %s", old.TokenHash, old.SigningSecret), "token secret")
	prints(t, "the provider's", source.HasProviderSecret, "true")
	prints(t, "the caller's", fmt.Sprintf("%s", must(q.Endpoint(ctx, "shop", time.Now())).Secrets), "[new old]")
}
