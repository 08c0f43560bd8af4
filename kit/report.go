package kit

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/keyhttp"
	"github.com/samekey/samekey/reconcile"
)

const (
	reportPause = 500 * time.Millisecond
	// A batch ends at either limit, well within what the dashboard takes in one request.
	maxBatchRecords = 500
	maxBatchBytes   = 4 << 20
)

// A Dashboard is the ingest source to which one side reports. Records wait in the service's own
// database until they are acknowledged, so a dashboard that is away loses none and delays no request.
//
// The table samekey_reports grows for as long as the dashboard is away. A report has the request's body,
// never its headers or query, nor the answer's body. A hash stands in for a body that has a card number, is
// over 128 KiB or is not in UTF-8. A receiver also sends only a hash of one that has another secret, or is
// neither JSON nor a form. An outbox sends those as they are, and the dashboard redacts them on arrival.
type Dashboard struct {
	// URL is the source's address, such as https://samekey.example/ingest/orders.
	URL string
	// Token is the source's token.
	Token string
	// Client is nil for [http.DefaultClient].
	Client *http.Client
}

// A reporter moves one side's records through samekey_reports. Without a dashboard it does nothing.
type reporter struct {
	name      string
	db        *sql.DB
	dashboard *Dashboard
	log       *slog.Logger
}

// A report is a record in the flat form that the dashboard reads.
type report struct {
	reconcile.Record
	StoredResultID string    `json:"stored_result_id,omitzero"`
	StoredTime     time.Time `json:"stored_time,omitzero"`
}

// line is the report as it is queued, or empty if nobody is listening.
func (r reporter) line(record report) (string, error) {
	if r.dashboard == nil {
		return "", nil
	}
	line, err := json.Marshal(record)
	return string(line), err
}

func (r reporter) queue(ctx context.Context, db execer, record report) error {
	line, err := r.line(record)
	if line != "" {
		_, err = db.ExecContext(ctx, `INSERT INTO samekey_reports (reporter, record) VALUES ($1, $2)`, r.name, line)
	}
	return err
}

func (r reporter) run(ctx context.Context) {
	if r.dashboard != nil {
		repeat(ctx, r.log, "report to the dashboard", reportPause, r.flush)
	}
}

// flush holds no connection while it waits for the dashboard. Two processes may therefore post
// the same record, which the dashboard counts once.
func (r reporter) flush(ctx context.Context) (more bool, err error) {
	ids, lines, err := r.waiting(ctx)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	rejections, err := keyhttp.Source(*r.dashboard).Post(ctx, lines)
	if err != nil {
		return false, err
	}
	for _, rejection := range rejections {
		logger(r.log).ErrorContext(ctx, "kit: the dashboard rejected a record",
			"field", cmp.Or(rejection.Field, "none"), "reason", rejection.Message)
	}
	_, err = r.db.ExecContext(ctx, `DELETE FROM samekey_reports WHERE reporter = $1 AND id = ANY ($2::text::bigint[])`,
		r.name, "{"+strings.Join(ids, ",")+"}")
	return len(ids) == maxBatchRecords || len(lines) >= maxBatchBytes, err
}

func (r reporter) waiting(ctx context.Context) (ids []string, lines []byte, err error) {
	rows, err := r.db.QueryContext(ctx,
		`SELECT id, record FROM samekey_reports WHERE reporter = $1 ORDER BY id LIMIT $2`, r.name, maxBatchRecords)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	for len(lines) < maxBatchBytes && rows.Next() {
		var id int64
		var line sql.RawBytes
		if err := rows.Scan(&id, &line); err != nil {
			return nil, nil, err
		}
		ids = append(ids, strconv.FormatInt(id, 10))
		lines = append(append(lines, line...), '\n')
	}
	return ids, lines, rows.Err()
}
