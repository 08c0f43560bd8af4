package judge_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/intake"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

func TestAVoidedRequestIsStillFoundWhereItsKeyHasOtherRecords(t *testing.T) {
	t.Parallel()
	s := Start(t)
	service, conflict := AppOf(s).Intake, Conflict("a")
	s.Post(conflict[0])
	options := Must(service.ReadingOptions(t.Context(), ingest.Binding{}))
	file := Must(ingest.OpenFile(bytes.NewReader(Must(json.Marshal(conflict[1]))), "f.json", ingest.Mapping{}, options))
	imported := Must(service.Import(t.Context(), auth.CommandLine, intake.Input{Name: "f", File: file}, func(ingest.Batch) {}))
	s.Settle()
	Equal(t, "voiding", service.Void(t.Context(), auth.CommandLine, imported.Submission, "A mistake."), nil)
	s.Settle()
	// As after an upgrade, which makes every unit's links again from the records that count.
	s.SQL(`DELETE FROM links; INSERT INTO pending (lane, linked_version, units) SELECT 3, 0, array_agg(DISTINCT unit) FROM records`)
	s.Settle()

	s.Post(Text("a", "delayed", time.Minute, Under("other"), Sent("msg-2")))
	s.Settle()
	s.Check()
}
