package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/lib/pq"

	"github.com/samekey/samekey/internal/domain/cases"
)

// ErrRedacting holds up judging for a while, since a plain value would differ from its own digest.
var ErrRedacting = errors.New("what is stored is being redacted")

// A Stage is how far a redaction has been applied to what is stored.
type Stage string

// The stages, in order. Before the last two, what is stored does not compare with what arrives.
const (
	StageBegun      Stage = "begun"
	StageRecords    Stage = "records"
	StageCases      Stage = "cases"
	StageStragglers Stage = "stragglers"
	StageDone       Stage = "done"
)

const (
	unapplied    = `stage NOT IN ('stragglers', 'done')`
	redactionDue = `(` + unapplied + ` OR stage = 'stragglers' AND not_before <= now())`
)

// A Redaction is one occasion on which more came to be redacted.
type Redaction struct {
	Version int
	// Added has the new paths by receiver. It is nil where every receiver is concerned.
	Added     map[string][]string
	BegunAt   time.Time
	Stage     Stage
	LastUnit  cases.Unit
	LastCase  string
	Unapplied bool
}

// Receivers lists those that are concerned, and is nil if all are.
func (r Redaction) Receivers() []string { return slices.Sorted(maps.Keys(r.Added)) }

func (q Queries) redactions(ctx context.Context, rest string, args ...any) (list []Redaction, err error) {
	var (
		next  Redaction
		added sql.RawBytes
	)
	columns := []any{&next.Version, &added, &next.BegunAt, &next.Stage, &next.LastUnit, &next.LastCase, &next.Unapplied}
	err = q.each(ctx, columns, func() error {
		if list = append(list, next); added == nil {
			return nil
		}
		return json.Unmarshal(added, &list[len(list)-1].Added)
	}, `SELECT version, added, begun_at, stage, last_unit, last_case, `+unapplied+` FROM redactions `+rest, args...)
	return list, err
}

// Redactions lists those up to a version of the configuration, oldest first.
func (q Queries) Redactions(ctx context.Context, version int) ([]Redaction, error) {
	return q.redactions(ctx, `WHERE version <= $1 ORDER BY version`, version)
}

// AddRedaction notes the paths that a configuration adds. Once the transaction commits, no record
// is admitted that was read by an earlier one.
func (tx *Tx) AddRedaction(ctx context.Context, version int, added map[string][]string) error {
	text, err := json.Marshal(added)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO redactions (version, added) VALUES ($1, $2)`, version, string(text))
}

// RedactedSince reports whether a configuration after the given one has added a path.
func (q Queries) RedactedSince(ctx context.Context, version int) (bool, error) {
	return one[bool](ctx, q, `SELECT EXISTS (SELECT FROM redactions WHERE version > $1)`, version)
}

// nextRedaction keeps to their order, since each works on what the one before has left.
const nextRedaction = `SELECT min(version) FROM redactions WHERE ` + redactionDue

// RedactionIsDue reports whether any has work to do now.
func (q Queries) RedactionIsDue(ctx context.Context) (bool, error) {
	return one[bool](ctx, q, `SELECT (`+nextRedaction+`) IS NOT NULL`)
}

// ClaimRedaction takes the one that is due. It gives [ErrNotFound] if none is, or another server has it.
func (tx *Tx) ClaimRedaction(ctx context.Context) (Redaction, error) {
	list, err := tx.redactions(ctx, `WHERE version = (`+nextRedaction+`) AND `+redactionDue+` FOR UPDATE SKIP LOCKED`)
	if err != nil {
		return Redaction{}, err
	} else if len(list) == 0 {
		return Redaction{}, ErrNotFound
	}
	return list[0], nil
}

// SaveRedaction stores how far one has got, and how long it is to rest.
func (tx *Tx) SaveRedaction(ctx context.Context, r Redaction, rest time.Duration) error {
	return tx.exec(ctx, `
		UPDATE redactions SET stage = $2, last_unit = $3, last_case = $4, not_before = now() + make_interval(secs => $5)
		WHERE version = $1`, r.Version, r.Stage, r.LastUnit, r.LastCase, rest.Seconds())
}

// CasesAfter lists the next cases in the order of their ids, of some receivers or, if that is nil, of all.
func (q Queries) CasesAfter(ctx context.Context, id string, receivers []string, limit int) ([]string, error) {
	return all[string](ctx, q, `
		SELECT id FROM cases WHERE id > $1 AND merged_into IS NULL AND ($2::text[] IS NULL OR receiver = ANY ($2))
		ORDER BY id LIMIT $3`, id, pq.StringArray(receivers), limit)
}

// InquiriesSince lists the cases that people have opened from a time on.
func (q Queries) InquiriesSince(ctx context.Context, since time.Time) ([]string, error) {
	return all[string](ctx, q, `SELECT id FROM cases WHERE kind = $1 AND opened_at >= $2`, cases.KindInquiry, since)
}
