-- +goose Up

-- "dashboard distribute" may spread records and links over the workers of a Citus cluster. So from here on
-- neither has a trigger, and no statement joins either to another table.
DROP TRIGGER stray_reissue ON records;
DROP FUNCTION note_stray_reissue;
DROP FUNCTION units_not_alone;
DROP FUNCTION add_records;

-- Stores records with their links and the work of judging them. It answers null if none was there
-- already, and otherwise with the digest and source of each that was not.
-- The arrays named queued have an element for each unit, as if all of its records were new.
-- Arrays are unnested in the select list, since in FROM each would first be copied.
-- +goose StatementBegin
CREATE FUNCTION add_records(
    units bigint[], digests bytea[], sources integer[], times timestamptz[], receivers text[], all_facts text[],
    subjects text[], materials bytea[], stored_materials bytea[], extras bytea[],
    link_terms bigint[], link_scopes integer[], link_subjects integer[], link_units bigint[],
    queued_units bigint[], queued_lanes integer[], queued_records integer[], queued_plain bytea[],
    submission bigint, config_version integer, known_erasures integer, units_per_row integer, tally_slot integer,
    may_name_new_events boolean
) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    written_units bigint[];
    written_sources integer[];
    inserted boolean[];
    names bytea;
BEGIN
    PERFORM admit_records(known_erasures);

    WITH written AS (
        INSERT INTO records (
            unit, digest, source_id, at, receiver, facts, subject, material, stored_material, extra, submission_id)
        SELECT unnest(units), unnest(digests), unnest(sources), unnest(times), unnest(receivers), unnest(all_facts),
            nullif(unnest(subjects), ''), unnest(materials), unnest(stored_materials), unnest(extras),
            nullif(submission, 0)
        -- A voided record that arrives again counts again. Its row is then updated, and so has an xmax.
        ON CONFLICT (unit, digest, source_id) DO UPDATE SET voided = false, submission_id = excluded.submission_id
        WHERE records.voided
        RETURNING unit, digest, source_id, xmax = 0 AS is_new
    )
    SELECT array_agg(unit), array_agg(source_id), array_agg(is_new), string_agg(digest || int4send(source_id), '')
    INTO written_units, written_sources, inserted, names FROM written;

    INSERT INTO links (term, scope, subject, unit)
    SELECT unnest(link_terms), unnest(link_scopes), unnest(link_subjects), unnest(link_units) ON CONFLICT DO NOTHING;

    IF may_name_new_events THEN
        INSERT INTO stray_reissues
        SELECT * FROM (SELECT unnest(units), new_event_in(unnest(all_facts), unnest(materials)), unnest(times))
            AS sent (unit, new_event, at)
        WHERE new_event IS NOT NULL AND (SELECT true FROM reissues WHERE event_id = new_event LIMIT 1) IS NULL
        ON CONFLICT DO NOTHING;
    END IF;

    IF cardinality(array_positions(inserted, true)) IS DISTINCT FROM cardinality(units) THEN
        SELECT * INTO queued_units, queued_lanes, queued_plain
        FROM queue_of_written(queued_units, queued_lanes, queued_records, queued_plain, written_units, inserted);
    END IF;
    INSERT INTO pending (lane, linked_version, units, plain)
    SELECT lane, config_version, array_agg(unit), string_agg(packed, '')
    FROM (SELECT unnest(queued_units), unnest(queued_lanes), unnest(queued_plain), generate_subscripts(queued_units, 1))
        AS queued (unit, lane, packed, place)
    GROUP BY lane, packed IS NULL, (place - 1) / units_per_row;

    INSERT INTO source_tallies AS tally (source_id, slot, records, last_seen)
    SELECT source_id, tally_slot, count(*) FILTER (WHERE is_new), now()
    FROM (SELECT unnest(written_sources), unnest(inserted)) AS written (source_id, is_new)
    GROUP BY source_id ORDER BY source_id
    ON CONFLICT (source_id, slot) DO UPDATE
    SET records = tally.records + excluded.records, last_seen = excluded.last_seen;

    RETURN CASE WHEN cardinality(written_units) = cardinality(units) THEN NULL ELSE coalesce(names, '') END;
END
$$;
-- +goose StatementEnd

-- Narrows the work of add_records, where not every record was new, to the units that changed. A unit stays plain only
-- if the records that were found to be so are the very ones stored. A kept plan does not know the arrays' lengths,
-- hence no nested loop.
-- +goose StatementBegin
CREATE FUNCTION queue_of_written(
    INOUT queued_units bigint[], INOUT queued_lanes integer[], queued_records integer[], INOUT queued_plain bytea[],
    written_units bigint[], inserted boolean[]
) LANGUAGE plpgsql SET enable_nestloop = off AS $$
BEGIN
    WITH queued (unit, lane, records, packed) AS (
        SELECT unnest(queued_units), unnest(queued_lanes), unnest(queued_records), unnest(queued_plain)
    ), changed AS (
        SELECT unit, count(*) FILTER (WHERE is_new) AS added
        FROM (SELECT unnest(written_units), unnest(inserted)) AS written (unit, is_new) GROUP BY unit
    ), kept AS (
        SELECT unit, lane, CASE WHEN added = records THEN packed END AS packed
        FROM queued JOIN changed USING (unit) ORDER BY lane, added = records AND packed IS NOT NULL
    )
    SELECT array_agg(unit), array_agg(lane), array_agg(packed) INTO queued_units, queued_lanes, queued_plain FROM kept;
END
$$;
-- +goose StatementEnd

-- Those below are functions for their settings: without those a table is read whole for a few thousand keys.

-- +goose StatementBegin
CREATE FUNCTION count_records(units bigint[]) RETURNS TABLE (counted bigint, stored bigint) LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
    RETURN QUERY SELECT unit, count(*) FROM records WHERE unit = ANY (units) GROUP BY unit;
END
$$;
-- +goose StatementEnd

-- Lists the links of some terms in order of term, up to a number of rows in all.
-- +goose StatementBegin
CREATE FUNCTION links_of_terms(terms bigint[], most_rows integer) RETURNS TABLE (sought bigint, met bigint)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
    RETURN QUERY SELECT term, unit FROM links WHERE term = ANY (terms) ORDER BY term LIMIT most_rows;
END
$$;
-- +goose StatementEnd

-- Lists, for each probe, the units of the links of its term and scope whose subjects lie in its range, up to a
-- number of rows in all. A plan that was kept from when links was small would read all of it for each probe.
-- +goose StatementBegin
CREATE FUNCTION probe_links(terms bigint[], scopes integer[], lows integer[], highs integer[], most_rows integer)
RETURNS TABLE (probe integer, met bigint) LANGUAGE plpgsql STABLE
SET enable_hashjoin = off SET enable_mergejoin = off SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    one_database boolean := to_regclass('pg_catalog.pg_dist_partition') IS NULL;
BEGIN
    RETURN QUERY
    SELECT place, unit
    FROM (SELECT unnest(terms), unnest(scopes), unnest(lows), unnest(highs), generate_series(0, cardinality(terms) - 1))
        AS sought (term, scope, low, high, place)
    JOIN links ON links.term = sought.term AND links.scope = sought.scope AND subject BETWEEN low AND high
    -- This is always true, and tells Citus which shards to ask. As an OR, it is not taken for a way into the index.
    WHERE one_database OR links.term = terms[1] OR links.term = ANY (terms)
    LIMIT most_rows;
END
$$;
-- +goose StatementEnd
