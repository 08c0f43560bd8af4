-- +goose Up

-- Credentials that a rotation replaced. Each works for as long as its own rotation promised.
CREATE TABLE replaced_secrets (
    id             bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    source_id      integer REFERENCES sources,
    caller         text REFERENCES callers ON DELETE CASCADE,
    token_hash     bytea,
    -- Sealed.
    signing_secret bytea NOT NULL,
    valid_until    timestamptz NOT NULL,
    CONSTRAINT of_a_source_or_a_caller CHECK (num_nonnulls(source_id, caller) = 1)
);

INSERT INTO replaced_secrets (source_id, caller, token_hash, signing_secret, valid_until)
SELECT id, NULL, previous_token_hash, previous_secret, previous_valid_until FROM sources WHERE previous_secret IS NOT NULL
UNION ALL
SELECT NULL, name, NULL, previous_secret, previous_valid_until FROM callers WHERE previous_secret IS NOT NULL;

ALTER TABLE sources
    DROP COLUMN previous_token_hash, DROP COLUMN previous_secret, DROP COLUMN previous_valid_until,
    -- The format that the provider's secret was given for. Under any other it is kept, and not used.
    ADD COLUMN provider_format text NOT NULL DEFAULT '',
    -- How many rejected records there was no room for, and when the last of them went.
    ADD COLUMN not_kept bigint NOT NULL DEFAULT 0,
    ADD COLUMN not_kept_at timestamptz,
    -- A removed source has no credentials. Its row stays, since its records are shown under its name.
    ADD COLUMN removed boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT sources_name_key;

CREATE UNIQUE INDEX one_source_of_a_name ON sources (name) WHERE NOT removed;

UPDATE sources SET provider_format = coalesce(reading::json ->> 'format', '') WHERE provider_secret IS NOT NULL;

ALTER TABLE callers
    DROP COLUMN previous_secret, DROP COLUMN previous_valid_until,
    -- Whether the present endpoint has taken an instruction or a test, and failed no test since.
    ADD COLUMN reached boolean NOT NULL DEFAULT false;

UPDATE callers SET reached = true WHERE name IN (
    SELECT caller FROM instructions JOIN delivery_tries AS try ON instruction_id = instructions.id
    WHERE try.status BETWEEN 200 AND 299);

-- How many alerts ran out of tries since the target was last saved.
ALTER TABLE alert_targets ADD COLUMN given_up integer NOT NULL DEFAULT 0;
