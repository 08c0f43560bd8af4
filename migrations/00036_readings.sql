-- +goose Up

-- The mappings by which a source's lines, or imported ones, were read, each with the last time that it was in use.
CREATE TABLE readings (
    source_id integer NOT NULL REFERENCES sources ON DELETE CASCADE,
    mapping   text NOT NULL,
    until     timestamptz NOT NULL
);

CREATE UNIQUE INDEX readings_by_source ON readings (source_id, md5(mapping));

-- The voided import that holds those of its records which a later reading of their lines replaced.
ALTER TABLE sources ADD replaced_in bigint REFERENCES submissions;

-- Which imported record took the place of which, each with its import, so that a void can undo it.
CREATE TABLE replacements (
    by_unit   bigint NOT NULL,
    by_digest bytea NOT NULL,
    by_import bigint NOT NULL,
    unit      bigint NOT NULL,
    digest    bytea NOT NULL,
    import    bigint NOT NULL,
    PRIMARY KEY (by_unit, by_digest, by_import, digest)
);
