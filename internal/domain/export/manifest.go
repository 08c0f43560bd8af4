package export

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/samekey/samekey/reconcile"
)

// The types in this file are the bundle's format, which docs/bundle.md promises.

const (
	bundleFormat  = "samekey-bundle"
	bundleVersion = 1

	manifestFile   = "manifest.txt"
	casesFile      = "cases.jsonl"
	decisionsFile  = "decisions.jsonl"
	recordsFile    = "records.jsonl"
	logFile        = "log.jsonl"
	checkpointFile = "checkpoint.txt"
	reportFile     = "report.html"
)

// A Cover says what a bundle is.
type Cover struct {
	Scope  Scope     `json:"scope"`
	MadeAt time.Time `json:"made_at"`
	MadeBy string    `json:"made_by"`
	// LogSize is how many entries the log had at the start. Later decisions may be left out.
	LogSize int64 `json:"log_size"`
}

type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Cover
	// Files holds the SHA-256 of every other file.
	Files map[string]reconcile.Digest `json:"files"`
}

// A logLine is a leaf of the log. One that is outside the bundle's scope has only its hash.
type logLine struct {
	Index int64     `json:"index"`
	Hash  tlog.Hash `json:"hash"`
	Entry *string   `json:"entry,omitzero"`
}

// A Record is a record as a bundle holds it.
type Record struct {
	CaseID string `json:"case_id"`
	// Digest is worked out afresh from the content, so an edited record does not pass for its old self.
	Digest     reconcile.Digest `json:"digest"`
	Source     string           `json:"source"`
	ReceivedAt time.Time        `json:"received_at"`
	Voided     bool             `json:"voided,omitzero"`
	// Erased is set where the digest is that of the record before its content was erased.
	Erased bool `json:"erased,omitzero"`
	// Redacted is set where it is that of the record before secrets were taken out of the stored copy.
	Redacted bool           `json:"redacted,omitzero"`
	Reported jsontext.Value `json:"record"`
}
