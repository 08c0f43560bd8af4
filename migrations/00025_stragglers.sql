-- +goose Up

-- An erased customer's request that was first reported after the erasure, and whose other records
-- may still be in plain. Rows are only added and taken, so that an arrival never waits for a sweep.
CREATE TABLE stragglers (
    erasure_id uuid NOT NULL,
    unit       bigint NOT NULL,
    -- The name that its record gave the customer, sealed.
    subject    bytea NOT NULL
);

-- A case whose records were voided is now judged with whatever bears on its request (lane 3).
INSERT INTO pending (lane, units)
SELECT 3, array_agg(unit)
FROM (
    SELECT unit, row_number() OVER () / 100 AS part
    FROM (SELECT DISTINCT unit FROM records JOIN case_units USING (unit) WHERE voided AND submission_id IS NOT NULL) AS units
) AS parts
GROUP BY part;
