-- +goose Up

-- Each time that more came to be redacted, with how far that has been applied to what was stored.
CREATE TABLE redactions (
    -- The configuration that added paths, or 0 for the rules that need none.
    version    integer PRIMARY KEY,
    -- Those paths by receiver, as JSON. It is null where every receiver is concerned.
    added      text,
    begun_at   timestamptz NOT NULL DEFAULT now(),
    stage      text NOT NULL DEFAULT 'begun' CHECK (stage IN ('begun', 'records', 'cases', 'stragglers', 'done')),
    -- How far the stage has got, and when it may go on.
    last_unit  bigint NOT NULL DEFAULT -9223372036854775808,
    last_case  uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
    not_before timestamptz NOT NULL DEFAULT now()
);

INSERT INTO redactions (version) SELECT 0
WHERE EXISTS (SELECT FROM records) OR EXISTS (SELECT FROM cases) OR EXISTS (SELECT FROM rejections);

-- A record that is redacted once stored keeps its digest, since decisions name it by that. Its
-- alias is the digest that it has if it is sent again.
CREATE TABLE aliases (
    alias  bytea NOT NULL,
    digest bytea NOT NULL,
    unit   bigint NOT NULL,
    -- Keyed, so that nobody without the master secret can pass an edit for a redaction.
    seal   bytea NOT NULL,
    PRIMARY KEY (alias, digest)
);

CREATE INDEX aliases_by_record ON aliases (unit, digest);

-- Records are queued in the statement that stores them, under the version that they were read by.
-- This refuses those that lack a later version's redaction, as admit_records does for an erasure.
-- +goose StatementBegin
CREATE FUNCTION refuse_unredacted() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM redactions WHERE version > NEW.linked_version) THEN
        RAISE EXCEPTION 'a path to redact was added while these records were on their way' USING ERRCODE = '40SK1';
    END IF;
    RETURN NEW;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER redacted BEFORE INSERT ON pending FOR EACH ROW WHEN (NEW.linked_version > 0)
    EXECUTE FUNCTION refuse_unredacted();
