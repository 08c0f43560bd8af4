-- +goose Up

-- The cases that advise sending what another case may have had sent. A filter on the next step weighs these afresh.
CREATE TABLE contested (
    case_id uuid PRIMARY KEY REFERENCES cases ON DELETE CASCADE
);

-- Set where the audit log has a proposal as withdrawn. It has the earlier withdrawals as rejected.
ALTER TABLE decisions ADD logged_withdrawn boolean NOT NULL DEFAULT false;
