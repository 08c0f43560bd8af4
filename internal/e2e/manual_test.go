package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/testing/pgtest"
	"github.com/samekey/samekey/internal/testing/receivertest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/skiptest"
)

var taskPages = []string{"charged-twice", "integrating", "prevent", "operators", "deployment", "audit"}

var (
	shellBlock   = regexp.MustCompile("(?s)```sh\n(.*?)```")
	inBackground = regexp.MustCompile(`(?m) &( +#.*)?$`)
)

func shellBlocks(page string) (blocks []string) {
	for _, block := range shellBlock.FindAllStringSubmatch(string(Must(os.ReadFile("../../"+page))), -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// readersShell stops at the first command that fails, be it a request that is refused. What runs in the
// background must still run at the end, and then stop cleanly.
const readersShell = `
set -euo pipefail
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait' EXIT
curl() { command curl --fail-with-body "$@"; }
api() { curl -s "localhost:8080/api/v1$1" -H "Authorization: Bearer $SAMEKEY_ADMIN_TOKEN"; }
await() { for _ in {1..300}; do "$@" && return; sleep 0.1; done; return 1; }
has_the_case() { [[ $(api /cases) == *key_reused* ]]; }
%s
sleep 1
for ((i = ${#started[@]} - 1; i >= 0; i--)); do kill "${started[i]}"; wait "${started[i]}"; done
`

// asAReader runs commands in a folder of their own, with free ports for those that the manual names.
func asAReader(t *testing.T, commands string, env ...string) string {
	skiptest.Program(t, "curl")
	skiptest.Program(t, "openssl")
	pgtest.Program(t, "postgres")
	folder, address := dataFolder(t), freeAddress()
	Equal(t, "opening the folder to PostgreSQL's account", os.Chmod(folder, 0o755), nil)
	Equal(t, "copying the examples", os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")), nil)
	script := strings.NewReplacer(
		"localhost:8080", address, "https://samekey.example", "http://"+address,
		"dashboard serve", "SAMEKEY_LISTEN="+address+" dashboard serve", "127.0.0.1:8081", freeAddress(),
	).Replace(fmt.Sprintf(readersShell, inBackground.ReplaceAllString(commands, ` & started+=($$!)`)))
	shell := exec.CommandContext(t.Context(), "bash", "-xc", script)
	shell.Dir = folder
	shell.Env = append(append(built.command().Env, env...), "PATH="+built.dir+":"+os.Getenv("PATH"))
	printed, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return string(printed)
}

// The first block needs the Go toolchain. CI runs its install and its tests, and the demo has tests of its own.
func TestTheReadmesCommandsGiveAFirstCase(t *testing.T) {
	t.Parallel()
	blocks := shellBlocks("README.md")
	ci := string(Must(os.ReadFile("../../.ci/run")))
	for line := range strings.Lines(blocks[0]) {
		words := strings.Fields(line)
		inCI := regexp.MustCompile(`go ` + words[1] + ` .*` + regexp.QuoteMeta(words[2])).MatchString(ci)
		Equal(t, "something runs "+line, inCI || strings.HasPrefix(line, "go run ./cmd/dashboard demo "), true)
	}
	printed := asAReader(t, strings.Join(blocks[1:], "")+"await has_the_case\n")
	Equal(t, "the report names the order", strings.Contains(printed, "order-1041-delayed"), true)
}

func TestTheCommandsOfEachTaskPageRun(t *testing.T) {
	t.Parallel()
	const signingKey = `PUBLIC_KEY=$(api /audit/checkpoint | sed 's/.*"public_key":"\([^"]*\)".*/\1/')`
	firstCase := strings.Join(shellBlocks("README.md")[1:], "") + "await has_the_case\n" + signingKey + "\n"
	for _, page := range taskPages {
		blocks := shellBlocks("docs/" + page + ".md")
		if len(blocks) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			shop := &Site{T: t, Database: pgtest.URL(t)}
			shop.SQL(`
				CREATE TABLE outbox AS SELECT now() AS created_at, now() AS updated_at, 'order-7' AS idempotency_key,
					'order-7-shipped' AS event_id, '+15550107' AS recipient, '{}' AS payload, 202 AS http_status,
					'msg_7' AS message_id`)
			sandbox := receivertest.Start(t, receivertest.Dialects()["messagehop"])
			printed := asAReader(t, firstCase+strings.Join(blocks, ""), "DATABASE_URL="+shop.Database, "SANDBOX="+sandbox.URL)
			Equal(t, "a probe or a drill speaks of likely repeats", strings.Contains(printed, "likely repeat"), false)
		})
	}
}
