-- A receiver's keys. A row commits with the work that it stands for, or not at all.
CREATE TABLE IF NOT EXISTS samekey_keys (
    -- SHA-256 of the receiver's name, the account and the key.
    id          bytea PRIMARY KEY,
    fingerprint bytea NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz NOT NULL,
    -- The answer to replay. Only a handler that commits by itself leaves it null.
    status      integer,
    result_id   text NOT NULL DEFAULT '',
    header      text NOT NULL DEFAULT 'null',
    body        bytea
);

CREATE INDEX IF NOT EXISTS samekey_keys_by_expiry ON samekey_keys (expires_at);

-- Records that the dashboard has not acknowledged yet.
CREATE TABLE IF NOT EXISTS samekey_reports (
    reporter text NOT NULL,
    id       bigint GENERATED ALWAYS AS IDENTITY,
    record   text NOT NULL,
    PRIMARY KEY (reporter, id)
);
