-- +goose Up

-- Search finds a record by its customer's email and phone, so each is linked (version 0) again, unless it waits to be.
INSERT INTO pending (lane, linked_version, units)
SELECT 3, 0, array_agg(unit)
FROM (
    SELECT unit, row_number() OVER (ORDER BY unit) / 100 AS part
    FROM (SELECT unit FROM records EXCEPT SELECT unnest(units) FROM pending WHERE linked_version = 0) AS units
) AS parts
GROUP BY part;

-- The program works out the handle of a ticket that has none. An erased ticket keeps its empty one.
ALTER TABLE tickets ALTER COLUMN handle DROP NOT NULL;
UPDATE tickets SET handle = NULL WHERE handle <> '' AND ticket ~* '^https?://';
