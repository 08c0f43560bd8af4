-- +goose Up

-- One row. A process with another master secret would redact the same value differently.
CREATE TABLE installation (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    secret_id  text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- The configuration in force is the one with the highest version.
CREATE TABLE configurations (
    version    integer PRIMARY KEY,
    yaml       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

INSERT INTO configurations (version, yaml) VALUES (1, '');
