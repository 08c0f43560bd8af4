package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/tools/terminal"
)

type verifyCommand struct {
	Bundle        string `arg:"" help:"The bundle: a zip, or the folder that it was unpacked into."`
	Key           string `required:"" placeholder:"PUBLIC_KEY" help:"The public key, as GET /api/v1/audit/checkpoint and the Audit page give it."`
	Checkpoint    string `placeholder:"FILE" help:"An earlier checkpoint, to prove that the log has only grown since."`
	CheckpointKey string `placeholder:"PUBLIC_KEY" help:"The key of that checkpoint, if the master secret has been replaced since."`
}

func (*verifyCommand) Help() string {
	return `It exits with 1, and names the place, if anything was changed, dropped or added. If an erasure took a customer's id
out of the reason for another's decision, the bundle cannot prove the text of that reason.`
}

func (c *verifyCommand) Run() error {
	key, err := audit.ParsePublicKey(c.Key)
	if err != nil {
		return fmt.Errorf("--key: %w", err)
	}
	var earlier *audit.Checkpoint
	if c.Checkpoint != "" {
		earlierKey, err := audit.ParsePublicKey(cmp.Or(c.CheckpointKey, c.Key))
		if err != nil {
			return fmt.Errorf("--checkpoint-key: %w", err)
		}
		if earlier, err = readCheckpoint(c.Checkpoint, earlierKey); err != nil {
			return fmt.Errorf("--checkpoint: %w", err)
		}
	}
	verdict, err := verifyPath(c.Bundle, key, earlier)
	if err != nil {
		return err
	}
	if len(verdict.Problems) > 0 {
		fmt.Printf("%s does NOT verify:\n  %s\n", c.Bundle, strings.Join(verdict.Problems, "\n  "))
		return errCheckFailed
	}
	fmt.Printf("%s verifies.\n  Covers       %s\n  Made         %s UTC, by %s\n  Decisions    %d, each as the log recorded it\n  Log entries  %d\n",
		c.Bundle, verdict.Scope, verdict.MadeAt.Format(time.DateTime), verdict.MadeBy, verdict.Decisions, verdict.Head.Size)
	if earlier != nil {
		fmt.Printf("  The first %d entries are those of the earlier checkpoint.\n", earlier.Size)
	}
	return nil
}

func verifyPath(path string, key audit.PublicKey, earlier *audit.Checkpoint) (export.Verdict, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return export.Verify(os.DirFS(path), key, earlier)
	}
	archive, err := zip.OpenReader(path)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok && unreadable.Op == "open" {
		return export.Verdict{}, err
	}
	if err != nil {
		return export.Verdict{Problems: []string{"it is not a whole zip file: it was cut short or damaged"}}, nil
	}
	defer archive.Close()
	return export.Verify(archive, key, earlier)
}

// readCheckpoint takes the signed text, however an editor saved it, or the API's whole answer.
func readCheckpoint(path string, key audit.PublicKey) (*audit.Checkpoint, error) {
	saved, err := os.ReadFile(path)
	if err == nil {
		saved, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	}
	if err != nil {
		return nil, err
	}
	answer := struct {
		Checkpoint string `json:"checkpoint"`
	}{string(bytes.ReplaceAll(saved, []byte("\r\n"), []byte("\n")))}
	_ = json.Unmarshal(saved, &answer) // if it is not JSON, it is the text itself
	checkpoint, err := key.OpenCheckpoint(strings.TrimSpace(answer.Checkpoint) + "\n")
	if err != nil {
		return nil, fmt.Errorf("%s is no checkpoint of this key: %w", path, err)
	}
	return &checkpoint, nil
}

type checkCommand struct{ installationFlags }

func (*checkCommand) Help() string {
	return `It exits with 1 if anything differs, if an erasure is unfinished, or if a record of an erased customer is found in
plain. While records are arriving it may report a case that is merely about to be judged, so run it again before you
worry.`
}

func (c *checkCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(application *app.App) error {
		differences, err := application.Auditing.Check(ctx, auth.CommandLine)
		if err != nil {
			return err
		}
		for _, difference := range differences {
			fmt.Println(terminal.Escape(difference))
		}
		if len(differences) > 0 {
			return errCheckFailed
		}
		fmt.Println("The cases and the scorecard are what the records give, and the decisions are what the audit log holds.")
		return nil
	})
}
