package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

// A trial is two servers on one database, under a flood of conflicts, with an operator who keeps
// reissuing and a caller who takes the instructions. Meanwhile customers are erased, and old records removed.
type trial struct {
	t       *testing.T
	servers [2]*server
	flood   *flood
	shop    *Endpoint

	operator sync.WaitGroup
	issued   map[string]string
	erased   []Object
}

func startTrial(t *testing.T, database string) *trial {
	tr := &trial{t: t, shop: NewEndpoint(t, 204), issued: map[string]string{}}
	config := withConfig(t, "keep_records: 2s")
	// Both start at once on an empty database, and so race to migrate it.
	for i := range tr.servers {
		address := freeAddress()
		args := []string{"serve", "--listen", address, "--database-url", database, config}
		site := &Site{T: t, URL: "http://" + address, Database: database}
		tr.servers[i] = &server{Site: site, args: args, process: launch(t, program(args...))}
	}
	for _, s := range tr.servers {
		s.await(`Samekey is at (\S+)`)
	}
	first := tr.servers[0]
	first.TellShopAt(tr.shop.URL)
	tr.flood = startFlood(t, first.NewSource(Object{"name": "all"}), first.URL, tr.servers[1].URL)
	tr.operator.Go(tr.keepDeciding)
	leavers := first.NewSource(Object{"name": "leavers"})
	tr.operator.Go(func() { tr.keepErasing(leavers) })
	t.Cleanup(func() {
		tr.flood.stop()
		tr.operator.Wait()
	})
	return tr
}

func (tr *trial) keepDeciding() {
	for turn := 0; !tr.flood.stopping.Load(); turn++ {
		time.Sleep(100 * time.Millisecond)
		listed := tr.servers[turn%2].As(AdminToken, "GET /cases?state=open&limit=1", nil)
		if listed.Status != 200 {
			continue
		}
		for _, c := range Decode[struct{ Cases []Case }](listed).Cases {
			a := Answer{}
			for try := 0; (a.Status == 0 || a.Status == 503) && tr.t.Context().Err() == nil; try++ {
				time.Sleep(time.Duration(min(try, 1)) * 50 * time.Millisecond)
				a = tr.servers[try%2].As(AdminToken, "POST /cases/"+c.ID+"/decisions", Choice(c, "reissue"), "Idempotency-Key", c.ID)
			}
			if a.Status == 201 {
				tr.issued[Decode[Decision](a).ID] = Decode[Decision](a).Key
			} else if !tr.t.Failed() {
				tr.t.Errorf("a decision got %d %s", a.Status, a.Body)
			}
		}
	}
}

// keepErasing gives each customer a healthy request, which retention removes, and one that is
// still in its grace, which only the erasure can empty.
func (tr *trial) keepErasing(from Source) {
	insist := func(path, token string, body any) {
		for try := 0; tr.t.Context().Err() == nil; try++ {
			a := Send("POST", tr.servers[try%2].URL+path, token, body)
			if a.Status == 200 {
				return
			} else if a.Status != 0 && a.Status != 503 {
				tr.t.Errorf("%s got %d %s", path, a.Status, a.Body)
				return
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
	for ; !tr.flood.stopping.Load(); time.Sleep(500 * time.Millisecond) {
		name := fmt.Sprint(len(tr.erased))
		about := Object{"receiver": "post", "subject": "leaver-" + name, "material": Object{"street": "Leaver Street " + name}}
		unanswered := Text("open"+name, "packed", 0, about, Object{"material": Object{"door": "Leaver Street"}})
		insist("/ingest/"+from.Name, from.Token, []Object{Text("done"+name, "shipped", time.Hour, Sent(name), about), unanswered})
		insist("/api/v1/erasures", AdminToken, Object{"subject": about["subject"], "confirmed": true})
		tr.erased = append(tr.erased, unanswered)
	}
}

// conclude compares what was acknowledged with what is stored, the cases with the offline answer,
// and the decisions with what the caller received.
func (tr *trial) conclude() {
	t, s := tr.t, tr.servers[0]
	tr.flood.awaitMore(t)
	conflicts := tr.flood.stop()
	tr.operator.Wait()
	Eventually(t, "retention has removed the healthy records", func() bool { return s.Settle().Records <= 2*conflicts+len(tr.erased) })
	Equal(t, "records", s.Settle().Records, 2*conflicts+len(tr.erased))
	Equal(t, "what is left of the erased", fmt.Sprint(s.DumpHolds("leaver-", "Leaver Street")), "[]")

	var ledger strings.Builder
	for pair := range tr.flood.ledger.Range {
		ledger.WriteString(pair.(string))
	}
	s.agreesWithReconcile(ledger.String() + lines(tr.erased...))
	Equal(t, "decided cases", len(s.Cases("state=awaiting_caller")), len(tr.issued))
	Eventually(t, "every instruction arrives", func() bool {
		received := map[string]string{}
		for _, post := range tr.shop.Received() {
			received[post.Header.Get("webhook-id")] = Decode[Instruction](post).Data.Key
		}
		return len(received) > 0 && fmt.Sprint(received) == fmt.Sprint(tr.issued)
	})
	Eventually(t, "every erasure is finished", func() bool {
		logged := func(action string) int {
			return strings.Count(string(s.Admin(200, "GET /audit?limit=500&action="+action, nil).Body), `"`+action+`"`)
		}
		return logged("erased") == logged("erasure_begun")
	})
	s.command(0, "check")
	t.Logf("%d records acknowledged, %d decisions, %d erasures", 2*conflicts, len(tr.issued), len(tr.erased))
}

func TestNothingAcknowledgedIsLostThroughKillsCrashesAndABadNetwork(t *testing.T) {
	t.Parallel()
	database := newCluster(t, unprivilegedFolder(t))
	network := newRelay(t, database.address)
	random, tr := seeded(t), startTrial(t, databaseAt(network.address))
	killFirst, killSecond := func() { tr.servers[0].restart() }, func() { tr.servers[1].restart() }
	faults := []func(){
		killFirst, killFirst, killSecond, killSecond,
		func() { database.crash(); database.start() },
		func() { network.cutAndPointAt(database.address) },
		func() { network.freeze(time.Duration(scaled(2, 40)) * time.Second) },
	}
	for range scaled(1, 5) {
		for _, i := range random.Perm(len(faults)) {
			tr.flood.awaitMore(t)
			faults[i]()
		}
	}
	tr.conclude()
}

func TestNothingAcknowledgedIsLostThroughPgBouncerAndAPromotion(t *testing.T) {
	t.Parallel()
	primary := newCluster(t, unprivilegedFolder(t))
	standby, network := primary.standby(), newRelay(t, primary.address)
	tr := startTrial(t, databaseAt(startPgBouncer(t, network.address)))
	for range 3 {
		tr.flood.awaitMore(t)
	}
	primary.crash()
	standby.promote()
	network.cutAndPointAt(standby.address)
	tr.conclude()
}

func TestAFullDiskRefusesRecordsAndLosesNone(t *testing.T) {
	t.Parallel()
	dir := dataFolder(t)
	if printed, err := privileged("mount", "-t", "tmpfs", "-o", "size=160m,mode=777", "tmpfs", dir).CombinedOutput(); err != nil {
		skiptest.OutsideCI(t, "it mounts a small disk, which needs root on Linux: "+string(printed))
	}
	t.Cleanup(func() { succeed(t, privileged("umount", "--lazy", dir)) })
	database := newCluster(t, dir)
	tr := startTrial(t, databaseAt(database.address))
	tr.flood.awaitMore(t)

	filler := filepath.Join(dir, "filler")
	if os.WriteFile(filler, make([]byte, 160<<20), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}
	database.await(`(No space left on device)`)
	time.Sleep(time.Second)
	Equal(t, "making room", os.Remove(filler), nil)
	// PostgreSQL may have stopped when it could not write its log.
	database.crash()
	database.start()
	tr.conclude()
}

func TestAnOlderProgramRefusesANewerSchemaAndAnotherSecretIsRefused(t *testing.T) {
	t.Parallel()
	s := serve(t)
	if printed := s.command(2, "check", "--secret-key", "some-other-master-secret"); !strings.Contains(printed, "secret") {
		t.Errorf("with another secret: %s", printed)
	}
	s.SQL(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
	if printed := s.command(2, "serve", "--listen", freeAddress()); !strings.Contains(printed, "run a newer Samekey") {
		t.Errorf("on a newer schema: %s", printed)
	}
}

// The steps are those of docs/deployment.md.
func TestABackupRestoresWithItsSecret(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"a copy of the folder", "a dump"} {
		dir, restored := dataFolder(t), filepath.Join(dataFolder(t), "restored")
		Equal(t, "chmod", os.Chmod(filepath.Dir(restored), 0o711), nil)
		from, to := "", ""
		if way == "a dump" {
			from, to = pgtest.URL(t), pgtest.URL(t)
		}
		s := serveOn(t, from, "--data-dir", dir, "--secret-key=")
		s.Source = s.NewSource(Object{"name": "all"})
		c := s.Open(Conflict("a")...)
		d, bundle := s.Decided(c, "reissue"), s.Bundle("")
		if from != "" {
			dump := filepath.Join(t.TempDir(), "samekey.dump")
			succeed(t, exec.Command(pgtest.Program(t, "pg_dump"), "--format=custom", "--file", dump, from))
			succeed(t, exec.Command(pgtest.Program(t, "pg_restore"), "--no-owner", "--dbname", to, dump))
		}
		s.signal(syscall.SIGTERM)
		succeed(t, exec.Command("cp", "-a", dir, restored))

		again := serveOn(t, to, "--data-dir", restored, "--secret-key=")
		again.command(0, "check", "--data-dir", restored, "--secret-key=")
		again.verify(bundle, "")
		Equal(t, way+": the new key", again.Show(c.ID).Decisions[0].Key, d.Key)
		again.Source = s.Source
		again.Post(Conflict("b")...)
		again.signal(syscall.SIGTERM)
	}
}
