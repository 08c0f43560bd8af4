-- +goose Up

CREATE INDEX reissues_by_new_event ON reissues (event_id);
CREATE INDEX voided_imports ON submissions (voided_at) WHERE kind = 'import' AND voided_at IS NOT NULL;

-- The units with records of a new event that this database did not issue, as after a restore from
-- before the decision. It is usually empty.
CREATE TABLE stray_reissues (
    unit     bigint NOT NULL,
    event_id text NOT NULL,
    at       timestamptz NOT NULL,
    PRIMARY KEY (unit, event_id)
);

-- A caller may name the event in its material alone.
CREATE FUNCTION new_event_in(facts text, material bytea) RETURNS text LANGUAGE sql IMMUTABLE
AS $$ SELECT substring(facts || coalesce(encode(material, 'escape'), '') FROM 'reissue-[0-9a-f]{24}') $$;

-- +goose StatementBegin
CREATE FUNCTION note_stray_reissue() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stray_reissues
    SELECT NEW.unit, new_event, NEW.at FROM new_event_in(NEW.facts, NEW.material) AS new_event
    WHERE new_event IS NOT NULL AND NOT EXISTS (SELECT FROM reissues WHERE event_id = new_event)
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER stray_reissue AFTER INSERT ON records FOR EACH ROW
WHEN (strpos(NEW.facts, 'reissue-') > 0 OR position('reissue-'::bytea IN NEW.material) > 0)
EXECUTE FUNCTION note_stray_reissue();

INSERT INTO stray_reissues
SELECT unit, new_event, max(at) FROM (
    SELECT unit, at, new_event_in(facts, material) AS new_event FROM records
    WHERE strpos(facts, 'reissue-') > 0 OR position('reissue-'::bytea IN material) > 0
) AS sent
WHERE new_event IS NOT NULL AND NOT EXISTS (SELECT FROM reissues WHERE event_id = new_event)
GROUP BY unit, new_event;
