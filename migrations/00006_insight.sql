-- +goose Up

-- What has to be added to the tallies below: a case as it became (1) or as it was (-1). Writers of
-- cases only append here, so they never wait for each other over a shared count.
CREATE TABLE case_changes (
    sign      smallint NOT NULL CHECK (sign IN (1, -1)),
    state     text NOT NULL,
    kind      text NOT NULL,
    cause     text NOT NULL,
    caller    text NOT NULL,
    receiver  text NOT NULL,
    operation text NOT NULL,
    problem   text NOT NULL,
    builds    text[] NOT NULL,
    first_at  timestamptz NOT NULL,
    opened_at timestamptz NOT NULL,
    closed_at timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

-- +goose StatementBegin
CREATE FUNCTION note_case_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.merged_into IS NULL THEN
        INSERT INTO case_changes VALUES (-1, OLD.state, OLD.kind, OLD.cause, OLD.caller, OLD.receiver,
            OLD.operation, OLD.problem, OLD.builds, OLD.first_at, OLD.opened_at, OLD.closed_at);
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.merged_into IS NULL THEN
        INSERT INTO case_changes VALUES (1, NEW.state, NEW.kind, NEW.cause, NEW.caller, NEW.receiver,
            NEW.operation, NEW.problem, NEW.builds, NEW.first_at, NEW.opened_at, NEW.closed_at);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER tally_added_or_removed AFTER INSERT OR DELETE ON cases
    FOR EACH ROW EXECUTE FUNCTION note_case_change();
CREATE TRIGGER tally_changed AFTER UPDATE ON cases FOR EACH ROW
    WHEN ((OLD.merged_into, OLD.state, OLD.kind, OLD.problem, OLD.builds, OLD.first_at, OLD.last_at, OLD.opened_at, OLD.closed_at)
        IS DISTINCT FROM
          (NEW.merged_into, NEW.state, NEW.kind, NEW.problem, NEW.builds, NEW.first_at, NEW.last_at, NEW.opened_at, NEW.closed_at))
    EXECUTE FUNCTION note_case_change();

CREATE TABLE state_tallies (
    state text NOT NULL,
    kind  text NOT NULL,
    cases bigint NOT NULL,
    PRIMARY KEY (state, kind)
) WITH (fillfactor = 20);

-- Open cases, by the ten minutes in which their first attempt was made.
CREATE TABLE age_tallies (
    slot  timestamptz NOT NULL,
    kind  text NOT NULL,
    cases bigint NOT NULL,
    PRIMARY KEY (slot, kind)
);

-- From here on, a day is in UTC, a case belongs to the day of its first attempt, and cleared cases
-- are left out: they were never a fault.
CREATE TABLE day_tallies (
    day   date NOT NULL,
    kind  text NOT NULL,
    cases bigint NOT NULL,
    PRIMARY KEY (day, kind)
);

-- Resolved cases, by the day of their resolution and the band that the time they took falls in.
CREATE TABLE resolution_tallies (
    day     date NOT NULL,
    band    smallint NOT NULL,
    cases   bigint NOT NULL,
    seconds bigint NOT NULL,
    PRIMARY KEY (day, band)
);

CREATE TABLE problems (
    id           text PRIMARY KEY,
    caller       text NOT NULL,
    receiver     text NOT NULL,
    operation    text NOT NULL,
    kind         text NOT NULL,
    cause        text NOT NULL,
    cases        bigint NOT NULL,
    open         bigint NOT NULL,
    first_seen   timestamptz NOT NULL,
    last_seen    timestamptz NOT NULL,
    repaired_at  timestamptz,
    repaired_by  text NOT NULL DEFAULT '',
    status       text NOT NULL GENERATED ALWAYS AS (CASE
        WHEN repaired_at IS NULL THEN 'active' WHEN last_seen > repaired_at THEN 'regressed' ELSE 'repaired' END) STORED,
    -- Whether there is a bug to show: some case stands, and it is not an operator's inquiry.
    listed       boolean NOT NULL GENERATED ALWAYS AS (cases > 0 AND kind <> 'inquiry') STORED,
    -- Set once an alert was raised, and cleared by a repair, so that a regression raises another.
    announced    boolean NOT NULL DEFAULT false
);

CREATE INDEX problems_in_order ON problems ((status = 'regressed'), open, last_seen, id) WHERE listed;
CREATE INDEX problems_to_announce ON problems (id) WHERE listed AND NOT announced AND status <> 'repaired';
CREATE INDEX cases_by_latest_attempt ON cases (problem, last_at) WHERE merged_into IS NULL AND state <> 'cleared';

CREATE TABLE problem_days (
    problem text NOT NULL,
    day     date NOT NULL,
    cases   bigint NOT NULL,
    PRIMARY KEY (problem, day)
);

CREATE TABLE problem_builds (
    problem text NOT NULL,
    build   text NOT NULL,
    cases   bigint NOT NULL
);

CREATE UNIQUE INDEX problem_builds_by_name ON problem_builds (problem, md5(build));

-- When each source had last sent a record, as of the previous look.
CREATE TABLE source_sightings (
    source_id integer PRIMARY KEY,
    last_seen timestamptz NOT NULL
);

-- The long gaps that sources have lately left between records, which say what is normal for each.
CREATE TABLE source_pauses (
    source_id  integer NOT NULL,
    resumed_at timestamptz NOT NULL,
    seconds    bigint NOT NULL,
    PRIMARY KEY (source_id, resumed_at)
);
