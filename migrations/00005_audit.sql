-- +goose Up

-- The leaves of an RFC 6962 Merkle tree. Only entry is hashed; the columns before it repeat parts
-- of it, for filtering.
CREATE TABLE audit_entries (
    position  bigint PRIMARY KEY CHECK (position >= 0),
    at        timestamptz NOT NULL,
    person    text NOT NULL,
    action    text NOT NULL,
    target    text NOT NULL,
    entry     text NOT NULL,
    -- The hash of this leaf, then of each subtree that it completes, 32 bytes each.
    hashes    bytea NOT NULL
);

CREATE INDEX audit_entries_by_time ON audit_entries (at);
CREATE INDEX audit_entries_by_person ON audit_entries (person, position);
CREATE INDEX audit_entries_by_action ON audit_entries (action, position);
CREATE INDEX audit_entries_by_target ON audit_entries (target, position);

-- The latest signed checkpoint, empty before the first entry. Its row lock orders the writers.
-- Earlier ones are not kept: each would let someone cut the log back to it.
CREATE TABLE audit_head (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    checkpoint text NOT NULL
) WITH (fillfactor = 10);

INSERT INTO audit_head (checkpoint) VALUES ('');

-- +goose StatementBegin
CREATE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the audit log is append-only: % on % is refused', TG_OP, TG_TABLE_NAME;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON audit_head
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting();

-- The records that were on screen at a decision, as a JSON list of references.
CREATE TABLE decision_evidence (
    decision_id uuid PRIMARY KEY REFERENCES decisions ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    records     text NOT NULL
);
