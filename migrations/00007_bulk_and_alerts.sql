-- +goose Up

CREATE TABLE bulk_runs (
    id           uuid PRIMARY KEY,
    state        text NOT NULL CHECK (state IN ('draft', 'running', 'stopped', 'done')),
    by_id        text NOT NULL,
    by_name      text NOT NULL,
    created_at   timestamptz NOT NULL,
    action       text NOT NULL DEFAULT '',
    reason       text NOT NULL DEFAULT '',
    acknowledged text[] NOT NULL DEFAULT '{}',
    per_minute   integer NOT NULL DEFAULT 0,
    -- Whichever server moves this on decides the next few cases, so the pace holds with any number of them.
    next_at      timestamptz NOT NULL DEFAULT '-infinity'
);

CREATE INDEX bulk_runs_running ON bulk_runs (next_at) WHERE state = 'running';

CREATE TABLE bulk_cases (
    run_id       uuid NOT NULL REFERENCES bulk_runs ON DELETE CASCADE,
    position     integer NOT NULL,
    case_id      uuid NOT NULL,
    case_version integer NOT NULL,
    -- Null until the case has had its turn; then empty, or the code of the guard that refused it.
    refusal      text,
    detail       text NOT NULL DEFAULT '',
    PRIMARY KEY (run_id, position)
);

CREATE TABLE alert_targets (
    name           text PRIMARY KEY,
    format         text NOT NULL CHECK (format IN ('webhook', 'slack')),
    host           text NOT NULL,
    -- Both are sealed: whoever has a Slack URL can post to it.
    url            bytea NOT NULL,
    signing_secret bytea NOT NULL,
    last_error     text NOT NULL DEFAULT '',
    last_tried_at  timestamptz
);

-- The silences and failures that were announced and have not ended since.
CREATE TABLE standing_alerts (
    name text PRIMARY KEY
);
