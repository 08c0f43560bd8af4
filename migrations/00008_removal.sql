-- +goose Up

CREATE TABLE holds (
    case_id uuid PRIMARY KEY REFERENCES cases,
    held_by text NOT NULL,
    held_at timestamptz NOT NULL,
    reason  text NOT NULL
);

-- A tombstone is JSON, and has only keyed hashes of what was erased.
CREATE TABLE erasures (
    id        uuid PRIMARY KEY,
    tombstone text NOT NULL
);

-- The hashes by which an arriving record finds the tombstones that may concern it.
CREATE TABLE erasure_marks (
    mark       bigint NOT NULL,
    erasure_id uuid NOT NULL REFERENCES erasures,
    PRIMARY KEY (mark, erasure_id)
);
