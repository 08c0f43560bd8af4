-- +goose Up

-- The scorecard and the questions are a sum over pieces of the ledger. Package counting has the design.

-- Units that were judged, rewritten or removed since they were last given to a piece.
CREATE TABLE uncounted (
    id        bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    noted_at  timestamptz NOT NULL DEFAULT now(),
    -- Set where their pieces may quote what the records no longer hold.
    forgotten boolean NOT NULL DEFAULT false,
    units     bigint[] NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

CREATE TABLE piece_units (
    unit  bigint PRIMARY KEY,
    piece bigint NOT NULL
);
CREATE INDEX piece_units_by_piece ON piece_units (piece);

CREATE TABLE pieces (
    id       bigint PRIMARY KEY,
    -- When it must be counted again: at once if it has no sums, and never if null.
    due_at   timestamptz DEFAULT '-infinity',
    -- That of all sums, when these were counted.
    revision bigint,
    sums     bytea
);
CREATE INDEX pieces_by_due ON pieces (due_at, id) WHERE due_at IS NOT NULL;

-- The sums of a run of pieces. Null from a change in one of them until they are added up again.
CREATE TABLE shelves (
    id   bigint PRIMARY KEY,
    sums bytea
);

-- A piece's sends on one route. Times are in Unix microseconds.
CREATE TABLE sightings (
    piece   bigint NOT NULL,
    stream  bigint NOT NULL,
    oldest  bigint NOT NULL,
    newest  bigint NOT NULL,
    size    integer NOT NULL,
    -- Null once enough later ones are stored.
    encoded bytea,
    PRIMARY KEY (piece, stream)
);
ALTER TABLE sightings ALTER COLUMN encoded SET STORAGE EXTERNAL;
CREATE INDEX sightings_kept ON sightings (stream, oldest DESC) WHERE encoded IS NOT NULL;

-- Its one row changes with any piece, and is locked before any of the tables above is changed.
CREATE TABLE sums_revision (revision bigint NOT NULL);
INSERT INTO sums_revision VALUES (1);

ALTER TABLE scorecard ADD COLUMN revision bigint NOT NULL DEFAULT 0, ADD COLUMN large boolean NOT NULL DEFAULT false;
UPDATE scorecard SET large = took_seconds >= 1, rest_until = '-infinity';
ALTER TABLE scorecard DROP COLUMN took_seconds;

-- In order of time, so that retention and late records meet few pieces.
INSERT INTO uncounted (units)
SELECT array_agg(unit ORDER BY place)
FROM (SELECT unit, row_number() OVER (ORDER BY max(at)) AS place FROM records GROUP BY unit) AS units
GROUP BY place / 100 ORDER BY place / 100;
