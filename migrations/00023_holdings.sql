-- +goose Up

-- A duplicate that was put right before anyone decided is cleared, and was a fault all the same.
ALTER TABLE cases ADD COLUMN put_right boolean NOT NULL DEFAULT false;
ALTER TABLE case_changes ADD COLUMN put_right boolean NOT NULL DEFAULT false;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION note_case_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    regrouped_from text;
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.problem <> NEW.problem AND OLD.route IS DISTINCT FROM NEW.route
        AND OLD.operation IN (NEW.operation, '') AND (OLD.caller, OLD.kind, OLD.cause) = (NEW.caller, NEW.kind, NEW.cause) THEN
        regrouped_from := OLD.problem;
    END IF;
    IF TG_OP <> 'INSERT' AND OLD.merged_into IS NULL THEN
        INSERT INTO case_changes VALUES (-1, OLD.state, OLD.kind, OLD.cause, OLD.caller, OLD.receiver,
            coalesce(OLD.route, OLD.operation), OLD.problem, OLD.builds, OLD.first_at, OLD.opened_at, OLD.closed_at,
            NULL, OLD.put_right);
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.merged_into IS NULL THEN
        INSERT INTO case_changes VALUES (1, NEW.state, NEW.kind, NEW.cause, NEW.caller, NEW.receiver,
            coalesce(NEW.route, NEW.operation), NEW.problem, NEW.builds, NEW.first_at, NEW.opened_at, NEW.closed_at,
            regrouped_from, NEW.put_right);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

DROP TRIGGER tally_changed ON cases;
CREATE TRIGGER tally_changed AFTER UPDATE ON cases FOR EACH ROW
    WHEN ((OLD.merged_into, OLD.state, OLD.put_right, OLD.kind, OLD.problem, OLD.builds, OLD.first_at, OLD.last_at, OLD.opened_at, OLD.closed_at)
        IS DISTINCT FROM
          (NEW.merged_into, NEW.state, NEW.put_right, NEW.kind, NEW.problem, NEW.builds, NEW.first_at, NEW.last_at, NEW.opened_at, NEW.closed_at))
    EXECUTE FUNCTION note_case_change();

DROP INDEX cases_by_latest_attempt;
CREATE INDEX cases_by_latest_attempt ON cases (problem, least(last_at, known_at))
    WHERE merged_into IS NULL AND (state <> 'cleared' OR put_right);

-- Whether the excess was taken from a customer, or paid out. It is null for a row whose case's finding
-- lacks its money, until the server has copied that in at its start.
ALTER TABLE overcharges ADD COLUMN direction text CHECK (direction IN ('in', 'out'));
CREATE INDEX overcharges_without_direction ON overcharges (case_id) WHERE direction IS NULL;

-- The parts of results that a compensation refunds, as JSON.
ALTER TABLE decisions ADD COLUMN refund text NOT NULL DEFAULT '[]';

-- Results, money and links are read otherwise, so every record is linked (version 0) and judged (lane 3) again.
INSERT INTO pending (lane, linked_version, units)
SELECT 3, 0, array_agg(unit)
FROM (SELECT unit, row_number() OVER () / 100 AS part FROM (SELECT DISTINCT unit FROM records ORDER BY unit) AS units) AS parts
GROUP BY part;
