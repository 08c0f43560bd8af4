-- +goose Up

CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- What lists, counts and charts need. The customer's content is in findings.
CREATE TABLE cases (
    id          uuid PRIMARY KEY,
    state       text NOT NULL
        CHECK (state IN ('open', 'awaiting_approval', 'awaiting_caller', 'resolved', 'cleared')),
    version     integer NOT NULL,
    -- Counts every write: a judgement is saved only if nothing was written since it read the case.
    revision    integer NOT NULL,
    -- Set when two cases turned out to be one. Such a row is left out of every list and count.
    merged_into uuid REFERENCES cases,
    kind        text NOT NULL,
    cause       text NOT NULL,
    recommended text NOT NULL,
    receiver    text NOT NULL,
    caller      text NOT NULL,
    operation   text NOT NULL,
    builds      text[] NOT NULL,
    -- A digest of what makes cases one bug.
    problem     text NOT NULL,
    -- The queue is in ascending order of these three. The amount is negated: larger comes first.
    harm_rank   smallint NOT NULL,
    amount_rank double precision NOT NULL,
    first_at    timestamptz NOT NULL,
    last_at     timestamptz NOT NULL,
    opened_at   timestamptz NOT NULL,
    closed_at   timestamptz,
    judged_at   timestamptz NOT NULL,
    assignee_id text NOT NULL DEFAULT '',
    assignee    text NOT NULL DEFAULT '',
    CONSTRAINT closed_cases_say_when CHECK ((state IN ('resolved', 'cleared')) = (closed_at IS NOT NULL))
);

CREATE INDEX cases_queue ON cases (state, harm_rank, amount_rank, first_at, id) WHERE merged_into IS NULL;
CREATE INDEX cases_in_order ON cases (harm_rank, amount_rank, first_at, id) WHERE merged_into IS NULL;
CREATE INDEX cases_by_problem ON cases (problem, first_at) WHERE merged_into IS NULL;
CREATE INDEX cases_queue_of_problem ON cases (problem, state, harm_rank, amount_rank, first_at, id) WHERE merged_into IS NULL;
CREATE INDEX cases_merged ON cases (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX cases_ignoring_keys ON cases (receiver) WHERE cause = 'key_ignored';

CREATE TABLE findings (
    case_id     uuid PRIMARY KEY REFERENCES cases,
    keys        text[] NOT NULL,
    search_text text NOT NULL,
    -- JSON, as bytea because material may hold a NUL.
    finding     bytea NOT NULL
);

CREATE INDEX findings_by_key ON findings USING gin (keys) WITH (fastupdate = off);
CREATE INDEX findings_by_text ON findings USING gin (search_text gin_trgm_ops) WITH (gin_pending_list_limit = 256);

-- The units whose records bear on a case, those of its reissues among them.
CREATE TABLE case_units (
    unit    bigint NOT NULL,
    case_id uuid NOT NULL REFERENCES cases,
    PRIMARY KEY (unit, case_id)
);

CREATE INDEX case_units_by_case ON case_units (case_id);

-- The case's history beside its records and decisions: notes, assignment, changes of judgement.
CREATE TABLE case_events (
    id      bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    case_id uuid NOT NULL REFERENCES cases,
    at      timestamptz NOT NULL,
    kind    text NOT NULL,
    person  text NOT NULL,
    text    text NOT NULL
);

CREATE INDEX case_events_by_case ON case_events (case_id, id);

-- One row for each new key. The key derives from the request's identity, so this primary key
-- refuses a second reissue of one request even if every check before it were wrong.
CREATE TABLE reissues (
    key         uuid PRIMARY KEY,
    event_id    text NOT NULL,
    case_id     uuid NOT NULL REFERENCES cases,
    issued_at   timestamptz NOT NULL,
    issued_by   text NOT NULL,
    -- Keyed hashes of the replaced request's event, key and subject; 0 where it has none.
    event_ref   bigint NOT NULL,
    key_ref     bigint NOT NULL,
    subject_ref bigint NOT NULL,
    -- The replaced request, as JSON.
    request     bytea NOT NULL
);

CREATE INDEX reissues_by_event ON reissues (event_ref, subject_ref);
CREATE INDEX reissues_by_key ON reissues (key_ref, event_ref, subject_ref);
CREATE INDEX reissues_by_case ON reissues (case_id);

CREATE TABLE decisions (
    id              uuid PRIMARY KEY,
    case_id         uuid NOT NULL REFERENCES cases,
    case_version    integer NOT NULL,
    action          text NOT NULL
        CHECK (action IN ('preserve', 'reissue', 'retry', 'compensate', 'cancel', 'handled', 'dismiss')),
    status          text NOT NULL CHECK (status IN ('proposed', 'in_force', 'replaced', 'rejected', 'lapsed')),
    reason          text NOT NULL CHECK (reason <> ''),
    acknowledged    text[] NOT NULL,
    keep            text NOT NULL,
    reverse         text[] NOT NULL,
    new_key         uuid REFERENCES reissues,
    decided_by_id   text NOT NULL CHECK (decided_by_id <> ''),
    decided_by      text NOT NULL,
    decided_at      timestamptz NOT NULL,
    needs_approval  boolean NOT NULL,
    reviewed_by_id  text,
    reviewed_by     text,
    reviewed_at     timestamptz,
    -- Digests of the person with their Idempotency-Key, and of what they sent under it.
    idempotency_key bytea NOT NULL UNIQUE,
    request_digest  bytea NOT NULL,
    -- What the judgement was, as JSON without customer content: later evidence is held against it.
    basis           text NOT NULL,
    CONSTRAINT one_decision_per_version UNIQUE (case_id, case_version),
    CONSTRAINT only_a_reissue_has_a_key
        CHECK ((new_key IS NOT NULL) = (action = 'reissue' AND status IN ('in_force', 'replaced'))),
    CONSTRAINT approved_by_a_second_person
        CHECK (NOT needs_approval OR status NOT IN ('in_force', 'replaced')
               OR coalesce(reviewed_by_id <> decided_by_id, false))
);

CREATE UNIQUE INDEX one_decision_in_force ON decisions (case_id) WHERE status = 'in_force';
CREATE UNIQUE INDEX one_decision_proposed ON decisions (case_id) WHERE status = 'proposed';
CREATE INDEX decisions_by_time ON decisions (decided_at, id);

CREATE TABLE callers (
    name                 text PRIMARY KEY,
    webhook_url          text NOT NULL,
    signing_secret       bytea NOT NULL,
    previous_secret      bytea,
    previous_valid_until timestamptz,
    -- Set when the endpoint answered 410; saving the caller again clears it.
    gone                 boolean NOT NULL DEFAULT false,
    failing_since        timestamptz,
    -- One process at a time delivers to a caller, so a slow endpoint holds up only itself.
    busy_until           timestamptz NOT NULL DEFAULT '-infinity'
);

-- An instruction shares its id with its decision, and is sent under that id as its webhook-id.
CREATE TABLE instructions (
    id           uuid PRIMARY KEY REFERENCES decisions,
    caller       text NOT NULL,
    status       text NOT NULL CHECK (status IN ('waiting', 'delivered', 'withdrawn', 'expired', 'obeyed')),
    body         bytea NOT NULL,
    created_at   timestamptz NOT NULL,
    -- Nothing is delivered from this time on.
    expires_at   timestamptz NOT NULL,
    next_try_at  timestamptz NOT NULL,
    fetched_at   timestamptz,
    delivered_at timestamptz
);

CREATE INDEX instructions_waiting ON instructions (caller, next_try_at) WHERE status = 'waiting';

-- A try is written before it is sent: one without an end may have arrived.
CREATE TABLE delivery_tries (
    id             bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    instruction_id uuid NOT NULL REFERENCES instructions,
    at             timestamptz NOT NULL,
    status         integer NOT NULL DEFAULT 0,
    error          text NOT NULL DEFAULT '',
    turned_away    boolean NOT NULL DEFAULT false
);

CREATE INDEX delivery_tries_by_instruction ON delivery_tries (instruction_id, id);
