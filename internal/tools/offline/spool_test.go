package offline

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/testing/simulation"
	"github.com/samekey/samekey/reconcile"
)

// bulky is a world whose records fill blocks, some of them several, and more than a spool holds in memory.
func bulky() []reconcile.Record {
	records := simulation.New(1, 2000, end).Records
	size := 3 * heldBytes / len(records)
	for i := range records {
		records[i].Extra = reconcile.Body(`{"note":"` + strings.Repeat("x", i*997%size) + `"}`)
		ingest.Seal(&records[i])
	}
	return records
}

func TestALedgerThatOutgrowsMemoryGivesTheSameAnswer(t *testing.T) {
	records, folder := bulky(), t.TempDir()
	want := reconcile.Reconcile(records, simulation.Config(), end)
	for name, writable := range map[string]bool{"on disk": true, "with no folder to write in": false} {
		t.Run(name, func(t *testing.T) {
			if t.Setenv("TMPDIR", folder); !writable {
				t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
			}
			var ledger Ledger
			defer ledger.Close()
			if err := ledger.Add(records); err != nil || (ledger.spool.size > 0) != writable {
				t.Fatalf("%d bytes are on disk: %v", ledger.spool.size, err)
			}
			if names, err := os.ReadDir(folder); err != nil || len(names) > 0 {
				t.Errorf("the folder shows %v: %v", names, err)
			}
			if info, _ := ledger.spool.file.Stat(); writable && info.Mode().Perm() != 0o600 {
				t.Errorf("the file's mode is %v", info.Mode())
			}
			for _, size := range []int{pieceRecords, wholeRecords} {
				got, err := ledger.judge(simulation.Config(), end, size)
				if err != nil {
					t.Fatal(err)
				}
				if !reflect.DeepEqual(got.Cases, want.Cases) || !reflect.DeepEqual(got.Scorecard(), want.Scorecard()) ||
					!reflect.DeepEqual(got.Questions(), want.Questions()) {
					t.Errorf("in pieces of %d, the answer is not that of the whole", size)
				}
			}
		})
	}
}

func TestALedgerWhoseFileFailsGivesNoAnswer(t *testing.T) {
	records := bulky()
	for name, addsMore := range map[string]bool{"in writing": true, "in reading": false} {
		t.Run(name, func(t *testing.T) {
			var ledger Ledger
			if err := errors.Join(ledger.Add(records), ledger.spool.file.Close()); err != nil {
				t.Fatal(err)
			}
			if addsMore && !errors.Is(ledger.Add(records), ErrSpool) {
				t.Error("more records were taken")
			}
			for _, size := range []int{pieceRecords, wholeRecords} {
				answer, err := ledger.judge(simulation.Config(), end, size)
				if answer != nil || !errors.Is(err, ErrSpool) || !strings.Contains(err.Error(), "TMPDIR") {
					t.Errorf("in pieces of %d: %v", size, err)
				}
			}
		})
	}
}
