package servertest

import (
	"bytes"
	"database/sql"
	"encoding/hex"
	"os/exec"

	"github.com/samekey/samekey/internal/testing/pgtest"
)

func (s *Site) SQL(statements string) {
	s.T.Helper()
	db := Must(sql.Open("postgres", s.Database))
	defer db.Close()
	if _, err := db.ExecContext(s.T.Context(), statements); err != nil {
		s.T.Fatal(err)
	}
}

func (s *Site) AgeEverything() {
	// Citus refuses such a sum with a time zone in it.
	s.SQL(`UPDATE records SET at = timezone('UTC', timezone('UTC', at) - interval '100 days'),
			received_at = timezone('UTC', timezone('UTC', received_at) - interval '100 days');
		UPDATE cases SET closed_at = closed_at - interval '100 days'`)
}

// DumpHolds looks for text in a pg_dump, as it is and as a bytea.
func (s *Site) DumpHolds(texts ...string) (held []string) {
	s.T.Helper()
	dump := Must(exec.CommandContext(s.T.Context(), pgtest.Program(s.T, "pg_dump"), s.Database).Output())
	for _, text := range texts {
		if bytes.Contains(dump, []byte(text)) || bytes.Contains(dump, []byte(hex.EncodeToString([]byte(text)))) {
			held = append(held, text)
		}
	}
	return held
}
