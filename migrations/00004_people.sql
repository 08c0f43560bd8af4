-- +goose Up

-- People are disabled, never deleted: decisions and the audit log name them.
CREATE TABLE people (
    id              text PRIMARY KEY,
    -- In lower case, and empty only for the built-in row below.
    email           text NOT NULL UNIQUE,
    name            text NOT NULL,
    role            text NOT NULL CHECK (role IN ('viewer', 'operator', 'auditor', 'admin')),
    disabled        boolean NOT NULL DEFAULT false,
    -- Empty until an invitation is accepted, and for those who use single sign-on.
    password_hash   text NOT NULL DEFAULT '',
    -- The issuer and subject by which an OpenID Connect provider knows the person.
    identity        text NOT NULL DEFAULT '',
    created_at      timestamptz NOT NULL DEFAULT now(),
    last_sign_in_at timestamptz
);

CREATE UNIQUE INDEX people_by_identity ON people (identity) WHERE identity <> '';

-- SAMEKEY_ADMIN_TOKEN counts as one person, who owns the tokens made with it and cannot sign in.
INSERT INTO people (id, email, name, role) VALUES ('admin-token', '', 'admin token', 'admin');

CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    person_id  text NOT NULL REFERENCES people,
    expires_at timestamptz NOT NULL
);

CREATE TABLE tokens (
    id           uuid PRIMARY KEY,
    hash         bytea NOT NULL UNIQUE,
    name         text NOT NULL,
    role         text NOT NULL CHECK (role IN ('viewer', 'operator', 'auditor', 'admin')),
    owner_id     text NOT NULL REFERENCES people,
    created_at   timestamptz NOT NULL,
    expires_at   timestamptz,
    revoked_at   timestamptz,
    last_used_at timestamptz
);

CREATE TABLE sign_in_links (
    hash       bytea PRIMARY KEY,
    purpose    text NOT NULL CHECK (purpose IN ('first_run', 'password', 'demo')),
    person_id  text REFERENCES people,
    -- A link stops working when whoever made it is no longer an admin.
    made_by_id text NOT NULL,
    expires_at timestamptz NOT NULL,
    CONSTRAINT only_the_first_run_is_for_nobody CHECK ((person_id IS NULL) = (purpose = 'first_run'))
);

-- A try is written before its password is checked and removed if it was right, so guesses made at
-- the same moment all count. Both parts are keyed hashes: people type passwords into the wrong box.
CREATE TABLE password_tries (
    account bytea NOT NULL,
    network bytea NOT NULL,
    at      timestamptz NOT NULL
);

CREATE INDEX password_tries_by_account ON password_tries (account);
CREATE INDEX password_tries_by_network ON password_tries (network);
