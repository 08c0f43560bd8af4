-- A database of format 2, as the released program left it. Five orders were paid twice: "old" was refunded and its
-- records have expired, "unseen" came with its refund, "seller" is a transfer, and "whole" and "part" (partly
-- refunded) each wait with an instruction to reverse the second. Made by pg_dump --inserts; never edit it.
SET check_function_bodies = false;
CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;
CREATE FUNCTION public.add_records(units bigint[], digests bytea[], sources integer[], times timestamp with time zone[], receivers text[], all_facts text[], subjects text[], materials bytea[], stored_materials bytea[], extras bytea[], link_terms bigint[], link_scopes integer[], link_subjects integer[], link_units bigint[], plain_units bigint[], plain_records integer[], plain_packed bytea[], submission bigint, config_version integer, known_erasures integer, units_per_row integer, tally_slot integer) RETURNS bytea
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_nestloop TO 'off'
    AS $$
DECLARE
    names bytea;
BEGIN
    PERFORM admit_records(known_erasures);
    WITH written AS (
        INSERT INTO records (unit, digest, source_id, at, receiver, facts, subject, material, stored_material, extra, submission_id)
        SELECT unnest(units), unnest(digests), unnest(sources), unnest(times), unnest(receivers), unnest(all_facts),
            nullif(unnest(subjects), ''), unnest(materials), unnest(stored_materials), unnest(extras), nullif(submission, 0)
        -- A voided record that arrives again counts again. Its row is then updated, and so has an xmax.
        ON CONFLICT (unit, digest, source_id) DO UPDATE SET voided = false, submission_id = excluded.submission_id WHERE records.voided
        RETURNING unit, digest, source_id, xmax = 0 AS inserted
    ), changed AS (
        SELECT unit, min(source_id) AS lane, count(*) FILTER (WHERE inserted) AS added FROM written GROUP BY unit
    ), parts AS (
        -- A unit is plain only if the records that were found to be so are the very ones stored.
        SELECT lane, changed.unit, packed, (row_number() OVER (PARTITION BY lane, packed IS NULL) - 1) / units_per_row AS part
        FROM changed LEFT JOIN (SELECT unnest(plain_units), unnest(plain_records), unnest(plain_packed)) AS plain (unit, records, packed)
            ON plain.unit = changed.unit AND plain.records = added
    ), queued AS (
        INSERT INTO pending (lane, linked_version, units, plain)
        SELECT lane, config_version, array_agg(unit), string_agg(packed, '') FROM parts GROUP BY lane, packed IS NULL, part
    ), linked AS (
        INSERT INTO links (term, scope, subject, unit)
        SELECT unnest(link_terms), unnest(link_scopes), unnest(link_subjects), unnest(link_units) ON CONFLICT DO NOTHING
    ), tallied AS (
        INSERT INTO source_tallies AS tally (source_id, slot, records, last_seen)
        SELECT source_id, tally_slot, count(*) FILTER (WHERE inserted), now() FROM written GROUP BY source_id ORDER BY source_id
        ON CONFLICT (source_id, slot) DO UPDATE SET records = tally.records + excluded.records, last_seen = excluded.last_seen
    )
    SELECT CASE WHEN count(*) < cardinality(units) THEN coalesce(string_agg(digest || int4send(source_id), ''), '') END
    INTO names FROM written;
    RETURN names;
END
$$;
CREATE FUNCTION public.admit_records(known integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(x'534b0100'::integer, 0);
    IF known <> (SELECT erasures FROM installation) THEN
        RAISE EXCEPTION 'a subject was erased while these records were on their way' USING ERRCODE = '40SK1';
    END IF;
    RETURN true;
END
$$;
CREATE FUNCTION public.note_case_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    regrouped_from text;
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.problem <> NEW.problem AND OLD.route IS DISTINCT FROM NEW.route
        AND (OLD.caller, OLD.operation, OLD.kind, OLD.cause) = (NEW.caller, NEW.operation, NEW.kind, NEW.cause) THEN
        regrouped_from := OLD.problem;
    END IF;
    IF TG_OP <> 'INSERT' AND OLD.merged_into IS NULL THEN
        INSERT INTO case_changes VALUES (-1, OLD.state, OLD.kind, OLD.cause, OLD.caller, OLD.receiver,
            coalesce(OLD.route, OLD.operation), OLD.problem, OLD.builds, OLD.first_at, OLD.opened_at, OLD.closed_at);
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.merged_into IS NULL THEN
        INSERT INTO case_changes VALUES (1, NEW.state, NEW.kind, NEW.cause, NEW.caller, NEW.receiver,
            coalesce(NEW.route, NEW.operation), NEW.problem, NEW.builds, NEW.first_at, NEW.opened_at, NEW.closed_at, regrouped_from);
    END IF;
    RETURN NULL;
END
$$;
CREATE FUNCTION public.note_case_to_announce() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO cases_to_announce SELECT NEW.id WHERE EXISTS (SELECT FROM alert_targets WHERE cases -> 'events' -> 0 IS NOT NULL);
    RETURN NULL;
END
$$;
CREATE FUNCTION public.note_when_known() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' OR NEW.last_at <> OLD.last_at THEN
        NEW.known_at := CASE WHEN NEW.last_at > NEW.judged_at THEN NEW.judged_at END;
    END IF;
    RETURN NEW;
END
$$;
CREATE FUNCTION public.refuse_rewriting() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'the audit log is append-only: % on % is refused', TG_OP, TG_TABLE_NAME;
END
$$;
CREATE FUNCTION public.units_not_alone(units bigint[], record_counts integer[], seek_terms bigint[], seek_scopes integer[], seek_subjects integer[], seek_units bigint[]) RETURNS SETOF bigint
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    RETURN QUERY
    SELECT plain.unit FROM (SELECT unnest(units), unnest(record_counts)) AS plain (unit, records)
    WHERE (SELECT true FROM records WHERE unit = plain.unit OFFSET plain.records LIMIT 1)
        OR (SELECT true FROM case_units WHERE unit = plain.unit LIMIT 1)
        OR (SELECT true FROM set_aside WHERE unit = plain.unit)
    UNION ALL
    SELECT seek.unit FROM (SELECT unnest(seek_terms), unnest(seek_scopes), unnest(seek_subjects), unnest(seek_units)) AS seek (term, scope, subject, unit)
    -- Most terms lead to no other unit at all, which one look shows.
    WHERE CASE WHEN (SELECT true FROM links WHERE term = seek.term AND scope = seek.scope AND unit <> seek.unit LIMIT 1) THEN
        seek.subject = 0
        OR (SELECT true FROM links WHERE term = seek.term AND scope = seek.scope AND subject = 0 AND unit <> seek.unit LIMIT 1)
        OR (SELECT true FROM links WHERE term = seek.term AND scope = seek.scope AND subject = seek.subject AND unit <> seek.unit LIMIT 1)
    END;
END
$$;
CREATE TABLE public.age_tallies (
    slot timestamp with time zone NOT NULL,
    kind text NOT NULL,
    cases bigint NOT NULL
);
CREATE TABLE public.alert_targets (
    name text NOT NULL,
    format text NOT NULL,
    host text NOT NULL,
    url bytea NOT NULL,
    signing_secret bytea NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    last_tried_at timestamp with time zone,
    gone boolean DEFAULT false NOT NULL,
    paused_until timestamp with time zone,
    cases jsonb DEFAULT '{}'::jsonb NOT NULL,
    busy_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    CONSTRAINT alert_targets_format_check CHECK ((format = ANY (ARRAY['webhook'::text, 'slack'::text])))
);
CREATE TABLE public.announced_cases (
    case_id uuid NOT NULL,
    target text NOT NULL
);
CREATE TABLE public.audit_entries (
    "position" bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    person text NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    entry text NOT NULL,
    hashes bytea NOT NULL,
    CONSTRAINT audit_entries_position_check CHECK (("position" >= 0))
);
CREATE TABLE public.audit_head (
    only_row boolean DEFAULT true NOT NULL,
    checkpoint text NOT NULL,
    CONSTRAINT audit_head_only_row_check CHECK (only_row)
)
WITH (fillfactor='10');
CREATE TABLE public.bulk_cases (
    run_id uuid NOT NULL,
    "position" integer NOT NULL,
    case_id uuid NOT NULL,
    case_version integer NOT NULL,
    refusal text,
    detail text DEFAULT ''::text NOT NULL,
    decision_id uuid
);
CREATE TABLE public.bulk_runs (
    id uuid NOT NULL,
    state text NOT NULL,
    by_id text NOT NULL,
    by_name text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    action text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    acknowledged text[] DEFAULT '{}'::text[] NOT NULL,
    per_minute integer DEFAULT 0 NOT NULL,
    next_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    CONSTRAINT bulk_runs_state_check CHECK ((state = ANY (ARRAY['draft'::text, 'running'::text, 'stopped'::text, 'done'::text])))
);
CREATE TABLE public.caller_fetches (
    caller text NOT NULL,
    fetched_at timestamp with time zone NOT NULL
);
CREATE TABLE public.callers (
    name text NOT NULL,
    webhook_url text NOT NULL,
    signing_secret bytea NOT NULL,
    previous_secret bytea,
    previous_valid_until timestamp with time zone,
    gone boolean DEFAULT false NOT NULL,
    failing_since timestamp with time zone,
    busy_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    last_failure text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.case_changes (
    sign smallint NOT NULL,
    state text NOT NULL,
    kind text NOT NULL,
    cause text NOT NULL,
    caller text NOT NULL,
    receiver text NOT NULL,
    operation text NOT NULL,
    problem text NOT NULL,
    builds text[] NOT NULL,
    first_at timestamp with time zone NOT NULL,
    opened_at timestamp with time zone NOT NULL,
    closed_at timestamp with time zone,
    regrouped_from text,
    CONSTRAINT case_changes_sign_check CHECK ((sign = ANY (ARRAY[1, '-1'::integer])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000');
CREATE TABLE public.case_events (
    id bigint NOT NULL,
    case_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    person text NOT NULL,
    text text NOT NULL
);
ALTER TABLE public.case_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.case_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.case_units (
    unit bigint NOT NULL,
    case_id uuid NOT NULL
);
CREATE TABLE public.cases (
    id uuid NOT NULL,
    state text NOT NULL,
    version integer NOT NULL,
    revision integer NOT NULL,
    merged_into uuid,
    kind text NOT NULL,
    cause text NOT NULL,
    recommended text NOT NULL,
    receiver text NOT NULL,
    caller text NOT NULL,
    operation text NOT NULL,
    builds text[] NOT NULL,
    problem text NOT NULL,
    harm_rank smallint NOT NULL,
    amount_rank double precision NOT NULL,
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    opened_at timestamp with time zone NOT NULL,
    closed_at timestamp with time zone,
    judged_at timestamp with time zone NOT NULL,
    assignee_id text DEFAULT ''::text NOT NULL,
    assignee text DEFAULT ''::text NOT NULL,
    route text,
    known_at timestamp with time zone,
    overdue_announced boolean DEFAULT false NOT NULL,
    CONSTRAINT cases_state_check CHECK ((state = ANY (ARRAY['open'::text, 'awaiting_approval'::text, 'awaiting_caller'::text, 'resolved'::text, 'cleared'::text]))),
    CONSTRAINT closed_cases_say_when CHECK (((state = ANY (ARRAY['resolved'::text, 'cleared'::text])) = (closed_at IS NOT NULL)))
);
CREATE TABLE public.cases_to_announce (
    case_id uuid NOT NULL
);
CREATE TABLE public.configurations (
    version integer NOT NULL,
    yaml text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    edited_by text,
    rejudge_from bigint,
    rejudge_receivers text[]
);
CREATE TABLE public.day_tallies (
    day date NOT NULL,
    kind text NOT NULL,
    cases bigint NOT NULL
);
CREATE TABLE public.decision_evidence (
    decision_id uuid NOT NULL,
    records text NOT NULL
);
CREATE TABLE public.decisions (
    id uuid NOT NULL,
    case_id uuid NOT NULL,
    case_version integer NOT NULL,
    action text NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    acknowledged text[] NOT NULL,
    keep text NOT NULL,
    reverse text[] NOT NULL,
    new_key uuid,
    decided_by_id text NOT NULL,
    decided_by text NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    needs_approval boolean NOT NULL,
    reviewed_by_id text,
    reviewed_by text,
    reviewed_at timestamp with time zone,
    idempotency_key bytea NOT NULL,
    request_digest bytea NOT NULL,
    basis text NOT NULL,
    reason_cut boolean DEFAULT false NOT NULL,
    CONSTRAINT approved_by_a_second_person CHECK (((NOT needs_approval) OR (status <> ALL (ARRAY['in_force'::text, 'replaced'::text])) OR COALESCE((reviewed_by_id <> decided_by_id), false))),
    CONSTRAINT decisions_action_check CHECK ((action = ANY (ARRAY['preserve'::text, 'reissue'::text, 'retry'::text, 'compensate'::text, 'cancel'::text, 'handled'::text, 'dismiss'::text]))),
    CONSTRAINT decisions_decided_by_id_check CHECK ((decided_by_id <> ''::text)),
    CONSTRAINT decisions_reason_check CHECK ((reason <> ''::text)),
    CONSTRAINT decisions_status_check CHECK ((status = ANY (ARRAY['proposed'::text, 'in_force'::text, 'replaced'::text, 'rejected'::text, 'lapsed'::text]))),
    CONSTRAINT only_a_reissue_has_a_key CHECK (((new_key IS NOT NULL) = ((action = 'reissue'::text) AND (status = ANY (ARRAY['in_force'::text, 'replaced'::text])))))
);
CREATE TABLE public.delivery_tries (
    id bigint NOT NULL,
    instruction_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    status integer DEFAULT 0 NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    turned_away boolean DEFAULT false NOT NULL
);
ALTER TABLE public.delivery_tries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.delivery_tries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.erasure_marks (
    mark bigint NOT NULL,
    erasure_id uuid NOT NULL,
    alone boolean
);
CREATE TABLE public.erasures (
    id uuid NOT NULL,
    tombstone text NOT NULL
);
CREATE TABLE public.findings (
    case_id uuid NOT NULL,
    keys text[] NOT NULL,
    search_text text NOT NULL,
    finding bytea NOT NULL
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.holds (
    case_id uuid NOT NULL,
    held_by text NOT NULL,
    held_at timestamp with time zone NOT NULL,
    reason text NOT NULL
);
CREATE TABLE public.installation (
    only_row boolean DEFAULT true NOT NULL,
    secret_id text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    first_root bytea,
    erasures integer DEFAULT 0 NOT NULL,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);
CREATE TABLE public.instructions (
    id uuid NOT NULL,
    caller text NOT NULL,
    status text NOT NULL,
    body bytea NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    next_try_at timestamp with time zone NOT NULL,
    fetched_at timestamp with time zone,
    delivered_at timestamp with time zone,
    held boolean DEFAULT false NOT NULL,
    handed_over_by text DEFAULT ''::text NOT NULL,
    CONSTRAINT instructions_status_check CHECK ((status = ANY (ARRAY['waiting'::text, 'delivered'::text, 'withdrawn'::text, 'expired'::text, 'obeyed'::text])))
);
CREATE TABLE public.links (
    term bigint NOT NULL,
    unit bigint NOT NULL,
    scope integer NOT NULL,
    subject integer NOT NULL
);
CREATE TABLE public.overcharges (
    case_id uuid NOT NULL,
    first_at timestamp with time zone NOT NULL,
    problem text NOT NULL,
    currency text NOT NULL,
    excess numeric NOT NULL,
    returned numeric NOT NULL,
    CONSTRAINT no_more_returned_than_taken CHECK (((returned >= (0)::numeric) AND (returned <= excess)))
);
CREATE TABLE public.password_tries (
    account bytea NOT NULL,
    network bytea NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.pending (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    lane integer NOT NULL,
    linked_version integer,
    units bigint[] NOT NULL,
    plain bytea
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE ONLY public.pending ALTER COLUMN plain SET STORAGE EXTERNAL;
ALTER TABLE public.pending ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.pending_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.people (
    id text NOT NULL,
    email text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    password_hash text DEFAULT ''::text NOT NULL,
    identity text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_sign_in_at timestamp with time zone,
    CONSTRAINT people_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'operator'::text, 'auditor'::text, 'admin'::text])))
);
CREATE TABLE public.problem_builds (
    problem text NOT NULL,
    build text NOT NULL,
    cases bigint NOT NULL
);
CREATE TABLE public.problem_days (
    problem text NOT NULL,
    day date NOT NULL,
    cases bigint NOT NULL
);
CREATE TABLE public.problems (
    id text NOT NULL,
    caller text NOT NULL,
    receiver text NOT NULL,
    operation text NOT NULL,
    kind text NOT NULL,
    cause text NOT NULL,
    cases bigint NOT NULL,
    open bigint NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL,
    repaired_at timestamp with time zone,
    repaired_by text DEFAULT ''::text NOT NULL,
    status text GENERATED ALWAYS AS (
CASE
    WHEN (repaired_at IS NULL) THEN 'active'::text
    WHEN (last_seen > repaired_at) THEN 'regressed'::text
    ELSE 'repaired'::text
END) STORED NOT NULL,
    listed boolean GENERATED ALWAYS AS (((cases > 0) AND (kind <> 'inquiry'::text))) STORED NOT NULL,
    announced boolean DEFAULT false NOT NULL
);
CREATE TABLE public.quoted_units (
    unit bigint NOT NULL
);
CREATE TABLE public.rechecks (
    due_at timestamp with time zone NOT NULL,
    unit bigint NOT NULL
);
CREATE TABLE public.records (
    unit bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    submission_id bigint,
    source_id integer NOT NULL,
    voided boolean DEFAULT false NOT NULL,
    digest bytea NOT NULL,
    receiver text NOT NULL,
    facts text NOT NULL,
    subject text,
    material bytea,
    stored_material bytea,
    extra bytea
);
CREATE TABLE public.reissues (
    key uuid NOT NULL,
    event_id text NOT NULL,
    case_id uuid NOT NULL,
    issued_at timestamp with time zone NOT NULL,
    issued_by text NOT NULL,
    event_ref bigint NOT NULL,
    key_ref bigint NOT NULL,
    subject_ref bigint NOT NULL,
    request bytea NOT NULL
);
CREATE TABLE public.rejections (
    id bigint NOT NULL,
    source_id integer NOT NULL,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    "position" integer NOT NULL,
    field text NOT NULL,
    message text NOT NULL,
    record bytea NOT NULL
);
ALTER TABLE public.rejections ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.rejections_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.resolution_tallies (
    day date NOT NULL,
    band smallint NOT NULL,
    cases bigint NOT NULL,
    seconds bigint NOT NULL
);
CREATE TABLE public.resubmissions (
    unit bigint NOT NULL,
    digest bytea NOT NULL,
    submission_id bigint NOT NULL
);
CREATE TABLE public.scorecard (
    wanted_at timestamp with time zone,
    result bytea,
    counted_at timestamp with time zone,
    config_version integer,
    took_seconds double precision DEFAULT 0 NOT NULL,
    rest_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
CREATE TABLE public.sent_forms (
    digest bytea NOT NULL,
    sent_at timestamp with time zone DEFAULT now() NOT NULL,
    answer bytea
);
CREATE TABLE public.sessions (
    hash bytea NOT NULL,
    person_id text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.set_aside (
    unit bigint NOT NULL,
    reason text NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.sign_in_links (
    hash bytea NOT NULL,
    purpose text NOT NULL,
    person_id text,
    made_by_id text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT only_the_first_run_is_for_nobody CHECK (((person_id IS NULL) = (purpose = 'first_run'::text))),
    CONSTRAINT sign_in_links_purpose_check CHECK ((purpose = ANY (ARRAY['first_run'::text, 'password'::text, 'demo'::text])))
);
CREATE TABLE public.source_notes (
    source_id integer NOT NULL,
    status smallint NOT NULL,
    reason text NOT NULL,
    times bigint NOT NULL,
    last_at timestamp with time zone NOT NULL
);
CREATE TABLE public.source_pauses (
    source_id integer NOT NULL,
    resumed_at timestamp with time zone NOT NULL,
    seconds bigint NOT NULL
);
CREATE TABLE public.source_sightings (
    source_id integer NOT NULL,
    last_seen timestamp with time zone NOT NULL
);
CREATE TABLE public.source_tallies (
    source_id integer NOT NULL,
    slot smallint NOT NULL,
    records bigint NOT NULL,
    last_seen timestamp with time zone NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE public.sources (
    id integer NOT NULL,
    name text NOT NULL,
    side text DEFAULT ''::text NOT NULL,
    caller text DEFAULT ''::text NOT NULL,
    receiver text DEFAULT ''::text NOT NULL,
    token_hash bytea,
    signing_secret bytea,
    previous_token_hash bytea,
    previous_secret bytea,
    previous_valid_until timestamp with time zone,
    disabled boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    reading text DEFAULT '{}'::text NOT NULL,
    provider_secret bytea,
    CONSTRAINT sources_side_check CHECK ((side = ANY (ARRAY[''::text, 'caller'::text, 'receiver'::text])))
);
ALTER TABLE public.sources ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.sources_id_seq
    START WITH 100
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.standing_alerts (
    name text NOT NULL
);
CREATE TABLE public.state_tallies (
    state text NOT NULL,
    kind text NOT NULL,
    cases bigint NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE public.submissions (
    id bigint NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    submitted_by text NOT NULL,
    submitted_at timestamp with time zone DEFAULT now() NOT NULL,
    voided_by text,
    voided_at timestamp with time zone,
    accepted bigint DEFAULT 0 NOT NULL,
    duplicates bigint DEFAULT 0 NOT NULL,
    rejected bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    CONSTRAINT submissions_kind_check CHECK ((kind = ANY (ARRAY['import'::text, 'verification'::text])))
);
ALTER TABLE public.submissions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.submissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.tickets (
    case_id uuid NOT NULL,
    ticket text NOT NULL,
    handle text NOT NULL
);
CREATE TABLE public.tokens (
    id uuid NOT NULL,
    hash bytea NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    owner_id text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone,
    last_used_at timestamp with time zone,
    CONSTRAINT tokens_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'operator'::text, 'auditor'::text, 'admin'::text])))
);
CREATE TABLE public.topics (
    topic bigint NOT NULL,
    subject bigint NOT NULL,
    case_id uuid NOT NULL,
    decided_at timestamp with time zone NOT NULL
);
CREATE TABLE public.unfinished_erasures (
    id uuid NOT NULL,
    subject bytea NOT NULL,
    units bigint[] NOT NULL,
    by_id text NOT NULL,
    by_name text NOT NULL,
    records integer NOT NULL,
    cases integer NOT NULL
);
CREATE TABLE public.uploads (
    id uuid NOT NULL,
    name bytea NOT NULL,
    content bytea NOT NULL,
    uploaded_at timestamp with time zone NOT NULL
);
CREATE TABLE public.waiting_alerts (
    "position" bigint NOT NULL,
    id text NOT NULL,
    target text NOT NULL,
    alert text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    next_try_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
ALTER TABLE public.waiting_alerts ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.waiting_alerts_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO public.age_tallies VALUES ('2026-01-05 10:00:00+00', 'duplicate', 0);
INSERT INTO public.age_tallies VALUES ('2026-12-30 10:00:00+00', 'duplicate', 1);
INSERT INTO public.audit_entries VALUES (0, '2026-12-31 06:45:38.152557+00', 'admin token', 'source_created', 'shop', '{"index":0,"time":"2026-12-31T06:45:38.152557Z","person_id":"admin-token","person":"admin token","action":"source_created","target":"shop","facts":{"caller":"shop","format":"records","receiver":"","side":""}}', '\xf89d988e5eb7b7ec4b06f2d9a65c6d5bdc42812f10a1cd8a77fcd8cb1a79cf12');
INSERT INTO public.audit_entries VALUES (1, '2026-12-31 06:45:38.741603+00', 'admin token', 'decided', '533a12dc-9747-4abe-b853-7f93fb20fbdf', '{"index":1,"time":"2026-12-31T06:45:38.741603Z","person_id":"admin-token","person":"admin token","action":"decided","target":"533a12dc-9747-4abe-b853-7f93fb20fbdf","facts":{"action":"compensate","case_version":"1","cause":"key_per_attempt","decided_at":"2026-12-31T06:45:38.694159Z","decided_by":"admin token","decided_by_id":"admin-token","decision":"d068e293-7a48-4427-964f-d5cdeb8098ef","fate":"succeeded","keep":"pi_part_a","kind":"duplicate","needs_approval":"false","reverse":"pi_part_b","standing":"made"},"private":{"evidence":"4e40288b458a069b952eb57768bb74d4f64672cfe2058b8a5d66595901f34ea4","reason":"92c9522b98cb07f1b9edacc91cfab6bfbe73179fab869a1f4ff86152d96b056f"}}', '\x68556bb06455c5946192d79a27ef246dcbab825d4d112b89a6426e695427f4f215236034124154deb45de0457e8167f9d694f3ad2fe78df4a19e0aa61f5aa35f');
INSERT INTO public.audit_entries VALUES (2, '2026-12-31 06:45:38.870123+00', 'admin token', 'decided', '6f7121e5-50ae-4d05-84c2-2fe150458b5f', '{"index":2,"time":"2026-12-31T06:45:38.870123Z","person_id":"admin-token","person":"admin token","action":"decided","target":"6f7121e5-50ae-4d05-84c2-2fe150458b5f","facts":{"action":"compensate","case_version":"1","cause":"key_per_attempt","decided_at":"2026-12-31T06:45:38.830196Z","decided_by":"admin token","decided_by_id":"admin-token","decision":"bb47b09e-22a6-4d5f-9f13-2466ecc226e6","fate":"succeeded","keep":"pi_whole_a","kind":"duplicate","needs_approval":"false","reverse":"pi_whole_b","standing":"made"},"private":{"evidence":"22864c2efcb0a5d528d55cba9bc7ed1fd2f318a0c05e3e8d36ea38b36b5fcf2b","reason":"4ff109397acbbce9d34e7451a7a89ead8e364d0ed89f5a5b9feaa069c96bf222"}}', '\x334d5b9357846cc8648e95d4f6f7ad3f1635bd10701632a3a3c0e7c364941393');
INSERT INTO public.audit_entries VALUES (3, '2026-12-31 06:45:39.610175+00', 'command line', 'configuration_changed', 'version 2', '{"index":3,"time":"2026-12-31T06:45:39.610175Z","person_id":"command-line","person":"command line","action":"configuration_changed","target":"version 2","private":{"configuration":"2e86e31060211050e4dc2bbe914467fffc4fbe8a0ffa02e56c75b5abee346e11"}}', '\x229543dfd417cf49f8b8eedd9b87205a4bc529b61b37e261737c45fe9f2904e0d426f222616620c6bc52791e0c2039c91da11d06c4d9ca723d292e30751eb51b5b590526f5d4b69fe58296ab253c1b2d24a2c7d72a17ab4410c9ce6b56b2c536');
INSERT INTO public.audit_entries VALUES (4, '2026-12-31 06:45:40.161362+00', 'retention', 'case_expired', '8265ac2c-dfd1-43ba-8e92-d938d14693f8', '{"index":4,"time":"2026-12-31T06:45:40.161362Z","person_id":"retention","person":"retention","action":"case_expired","target":"8265ac2c-dfd1-43ba-8e92-d938d14693f8"}', '\xb95fc6374bbb0d17743d89c81f7e73e52dd59b8e8b88009ca3228a91c825113b');
INSERT INTO public.audit_entries VALUES (5, '2026-12-31 06:45:40.484918+00', 'command line', 'configuration_changed', 'version 3', '{"index":5,"time":"2026-12-31T06:45:40.484918Z","person_id":"command-line","person":"command line","action":"configuration_changed","target":"version 3","private":{"configuration":"b9676f86a29bcf913dfa9b170ecdf3017d2c3784b4cd254f1939bd9c33403cf2"}}', '\x3fd8858fe3b4ad5daab904b5f1cecca123df467b084d05f9605520fd4c33eb15a3e0ef0bd017efa6b6131012fd542bc835b634799cbb0c08ec76086123f2de19');
INSERT INTO public.audit_head VALUES (true, 'samekey/8a2e7b8f9ed59f8e
6
u/ON5kqYi4u+4aVZgo4+7GPlEg7loshkWEBfmTwm9Kc=

— samekey/8a2e7b8f9ed59f8e 6UvxmcPYgaCYzdQid9QFPzWi140eQplYo90oG1ahjbqxXxi+THXoElgg7tG1xpmd3Wk0gN3RCIjAGw7H0WotAwDrzAw=
');
INSERT INTO public.caller_fetches VALUES ('shop', '2026-12-31 06:45:38.183445+00');
INSERT INTO public.case_events OVERRIDING SYSTEM VALUE VALUES (1, '533a12dc-9747-4abe-b853-7f93fb20fbdf', '2026-12-31 06:45:38.246369+00', 'opened', '', 'Opened: duplicate, key per attempt; recommended: compensate.');
INSERT INTO public.case_events OVERRIDING SYSTEM VALUE VALUES (2, '3c935582-a094-4267-8b93-16edcd2c6ca3', '2026-12-31 06:45:38.246369+00', 'opened', '', 'Opened: duplicate, key per attempt; recommended: compensate.');
INSERT INTO public.case_events OVERRIDING SYSTEM VALUE VALUES (3, '8265ac2c-dfd1-43ba-8e92-d938d14693f8', '2026-12-31 06:45:38.246369+00', 'opened', '', 'Opened: duplicate, key per attempt; recommended: compensate.');
INSERT INTO public.case_events OVERRIDING SYSTEM VALUE VALUES (4, '6f7121e5-50ae-4d05-84c2-2fe150458b5f', '2026-12-31 06:45:38.246369+00', 'opened', '', 'Opened: duplicate, key per attempt; recommended: compensate.');
INSERT INTO public.case_events OVERRIDING SYSTEM VALUE VALUES (5, '8265ac2c-dfd1-43ba-8e92-d938d14693f8', '2026-12-31 06:45:38.41935+00', 'state', '', 'Cleared: the records no longer show a problem.');
INSERT INTO public.case_units VALUES (-7456951563802846601, '533a12dc-9747-4abe-b853-7f93fb20fbdf');
INSERT INTO public.case_units VALUES (-4931351127657751945, '533a12dc-9747-4abe-b853-7f93fb20fbdf');
INSERT INTO public.case_units VALUES (-4455848083091301769, '533a12dc-9747-4abe-b853-7f93fb20fbdf');
INSERT INTO public.case_units VALUES (-3357342879499625865, '3c935582-a094-4267-8b93-16edcd2c6ca3');
INSERT INTO public.case_units VALUES (8468484593010137719, '3c935582-a094-4267-8b93-16edcd2c6ca3');
INSERT INTO public.case_units VALUES (2429136166801169015, '6f7121e5-50ae-4d05-84c2-2fe150458b5f');
INSERT INTO public.case_units VALUES (6963546526001715831, '6f7121e5-50ae-4d05-84c2-2fe150458b5f');
INSERT INTO public.cases VALUES ('3c935582-a094-4267-8b93-16edcd2c6ca3', 'open', 1, 1, NULL, 'duplicate', 'key_per_attempt', 'compensate', 'stripe', 'shop', 'POST /v1/transfers', '{}', '40c73c0d0c88f1e6', 0, -49, '2026-12-30 10:00:00+00', '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.246369+00', NULL, '2026-12-31 06:45:38.246369+00', '', '', 'POST /v1/transfers', NULL, false);
INSERT INTO public.cases VALUES ('533a12dc-9747-4abe-b853-7f93fb20fbdf', 'awaiting_caller', 2, 2, NULL, 'duplicate', 'key_per_attempt', 'compensate', 'stripe', 'shop', 'POST /v1/payment_intents', '{}', '63e7f171f34fea3b', 0, -49, '2026-12-30 10:00:00+00', '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.246369+00', NULL, '2026-12-31 06:45:38.246369+00', '', '', 'POST /v1/payment_intents', NULL, false);
INSERT INTO public.cases VALUES ('6f7121e5-50ae-4d05-84c2-2fe150458b5f', 'awaiting_caller', 2, 2, NULL, 'duplicate', 'key_per_attempt', 'compensate', 'stripe', 'shop', 'POST /v1/payment_intents', '{}', '63e7f171f34fea3b', 0, -49, '2026-12-30 10:00:00+00', '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.246369+00', NULL, '2026-12-31 06:45:38.246369+00', '', '', 'POST /v1/payment_intents', NULL, false);
INSERT INTO public.cases VALUES ('8265ac2c-dfd1-43ba-8e92-d938d14693f8', 'cleared', 2, 3, NULL, 'duplicate', 'key_per_attempt', 'compensate', 'stripe', 'shop', 'POST /v1/payment_intents', '{}', '63e7f171f34fea3b', 0, -49, '2026-01-05 10:00:00+00', '2026-01-05 10:00:01+00', '2026-01-05 12:00:00+00', '2026-01-06 12:00:00+00', '2026-01-06 12:00:00+00', '', '', 'POST /v1/payment_intents', NULL, false);
INSERT INTO public.configurations VALUES (1, '', '2026-12-31 06:45:36.886607+00', NULL, NULL, NULL);
INSERT INTO public.configurations VALUES (2, 'keep_records: 200d
', '2026-12-31 06:45:39.597428+00', NULL, NULL, '{}');
INSERT INTO public.configurations VALUES (3, '{}
', '2026-12-31 06:45:40.462338+00', NULL, NULL, '{}');
INSERT INTO public.day_tallies VALUES ('2026-12-30', 'duplicate', 3);
INSERT INTO public.day_tallies VALUES ('2026-01-05', 'duplicate', 0);
INSERT INTO public.decision_evidence VALUES ('d068e293-7a48-4427-964f-d5cdeb8098ef', '[{"unit":-7456951563802846601,"digest":"f3440707945193074b4ba7687243f4932235af0da104f0b1d567799acf7bdabb","own":true},{"unit":-4455848083091301769,"digest":"933f95d5901c886d898eab03caa46d026082ce695363ca013f0f31fcf837ca32","own":true},{"unit":-4931351127657751945,"digest":"79ef12cc35b171fbe20ef64bdd856b776cb27e8d341797e65814179d0d0fc688"}]');
INSERT INTO public.decision_evidence VALUES ('bb47b09e-22a6-4d5f-9f13-2466ecc226e6', '[{"unit":2429136166801169015,"digest":"e2a689598cacd75ccd1eba98c0566d51de0ca6a7c7618f8ba39b576122835c73","own":true},{"unit":6963546526001715831,"digest":"c1fb624f91c0d4483714dbd10f4ad343b608a320165ff9b62af4cdc9dff2801e","own":true}]');
INSERT INTO public.decisions VALUES ('d068e293-7a48-4427-964f-d5cdeb8098ef', '533a12dc-9747-4abe-b853-7f93fb20fbdf', 1, 'compensate', 'in_force', 'checked with the customer', '{}', 'pi_part_a', '{pi_part_b}', NULL, 'admin-token', 'admin token', '2026-12-31 06:45:38.694159+00', false, NULL, NULL, NULL, '\x05eceedb9c0a2e48888a4c46b2fb6cb17a4eea955f07a7aeecaf772fc57b068a', '\x598960c761d01a255375df511640507d4737c9da06e7a40ee699b9f7f266f272', '{"verdict":"db6a436ed3900e18560c1ed6d828836b33562af1f01a73b1609ae5d22186593e","recommended":"compensate","kind":"duplicate","cause":"key_per_attempt","fate":"succeeded","last":"2026-12-30T10:00:00Z","live":["pi_part_a","pi_part_b"],"result_id":"pi_part_a"}', false);
INSERT INTO public.decisions VALUES ('bb47b09e-22a6-4d5f-9f13-2466ecc226e6', '6f7121e5-50ae-4d05-84c2-2fe150458b5f', 1, 'compensate', 'in_force', 'checked with the customer', '{}', 'pi_whole_a', '{pi_whole_b}', NULL, 'admin-token', 'admin token', '2026-12-31 06:45:38.830196+00', false, NULL, NULL, NULL, '\xa4492604cd05badb6aebb450c675aa636e1ba38de11dc852c543cb062c7f5c01', '\xbfce3046c73df121df6689ee9e274ba56c62c87024175687a4d1170ec683c70a', '{"verdict":"11885d7d6ce0657f357527208780dce9f550e29a4afd7a63d0cdab6add86e416","recommended":"compensate","kind":"duplicate","cause":"key_per_attempt","fate":"succeeded","last":"2026-12-30T10:00:00Z","live":["pi_whole_a","pi_whole_b"],"result_id":"pi_whole_a"}', false);
INSERT INTO public.findings VALUES ('3c935582-a094-4267-8b93-16edcd2c6ca3', '{seller-a,seller-b}', '

3c935582-a094-4267-8b93-16edcd2c6ca3
post /v1/transfers
cus_seller
seller
seller-a
seller-b
shop
stripe
tr_seller_a
tr_seller_b
', '\x7b226a756467656d656e74223a7b226b696e64223a226475706c6963617465222c226361757365223a226b65795f7065725f617474656d7074222c227265636f6d6d656e646564223a22636f6d70656e73617465222c227265636569766572223a22737472697065222c226163636f756e74223a22222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7472616e7366657273222c22726f757465223a22504f5354202f76312f7472616e7366657273222c226b657973223a5b2273656c6c65722d61222c2273656c6c65722d62225d2c226576656e745f6964223a2273656c6c6572222c227375626a656374223a226375735f73656c6c6572222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c2266617465223a22737563636565646564222c2273656e745f6173223a22222c22646966666572656e636573223a5b5d2c22617474656d707473223a322c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30315a222c22686561646c696e65223a224120726571756573742077656e74207468726f7567682074776963652062656361757365206974207761732073656e7420616761696e20756e6465722061206e6577206b65792e222c2273756d6d617279223a225468652073616d652072657175657374207761732063617272696564206f7574207477696365206279207374726970652e20546865207472696573206361727269656420646966666572656e74206b6579732c20736f20746f207374726970652065616368207761732061206e657720726571756573742e222c22616476696365223a224b656570206f6e6520726573756c7420616e6420726576657273652074686520726573742e20576865726520746861742063616e6e6f7420626520646f6e652c2074656c6c2074686520637573746f6d65722e222c22726570616972223a224c6f6f6b20666f72206120646f75626c6520636c69636b2c20612068616e646c6572207468617420697320626f756e642074776963652c206f722074776f207468726561647320746861742074616b65207468652073616d65206974656d2e204d616b6520746865206b6579206f6e636520666f72206561636820627573696e657373206576656e742c2073746f7265206974206265666f72652074686520666972737420617474656d70742c20616e642075736520697420666f722065766572792072657472792c206576656e206166746572206120726573746172742e222c22636c756573223a5b7b22636c7565223a2261745f6f6e6365222c2274657874223a2254686520726571756573747320776572652073656e742077697468696e2032207365636f6e6473206f662065616368206f746865722e227d5d2c22696e636f6d696e67223a7b226b6579223a2273656c6c65722d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7472616e7366657273222c226576656e745f6964223a2273656c6c6572222c227375626a656374223a226375735f73656c6c6572222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30315a227d2c226f726967696e616c223a7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a2273656c6c65722d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7472616e7366657273222c226576656e745f6964223a2273656c6c6572222c227375626a656374223a226375735f73656c6c6572222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2274725f73656c6c65725f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2239643362326330346335653062383235343634663362343666366463613532383764643635343462656436663466336564643635353862343339313036373636227d2c2273656e6473223a5b7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a2273656c6c65722d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7472616e7366657273222c226576656e745f6964223a2273656c6c6572222c227375626a656374223a226375735f73656c6c6572222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2274725f73656c6c65725f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2239643362326330346335653062383235343634663362343666366463613532383764643635343462656436663466336564643635353862343339313036373636227d2c7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a2273656c6c65722d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7472616e7366657273222c226576656e745f6964223a2273656c6c6572222c227375626a656374223a226375735f73656c6c6572222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30315a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2274725f73656c6c65725f62222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30315a222c226c617374223a22323032362d31322d33305431303a30303a30315a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2262386364613832363932313531653965326365346632343130646534623966646238303939316330653161653736663066303737343766313362386364396265227d5d2c226b656570223a2274725f73656c6c65725f61222c227265636f726473223a5b5d7d2c22726169736564223a747275652c2273616d655f636f6e74656e74223a747275652c226f62737461636c6573223a7b2272656973737565223a5b22616c72656164795f73656e74222c2277656e745f7468726f756768225d2c227265747279223a5b22616c72656164795f73656e74222c2277656e745f7468726f756768225d7d2c226964656e74697479223a2233633733623538376230646133343036353763333563386163306463646637383431653762386161386537666164356565623631303134383265303461643238222c2265766964656e6365223a5b7b22756e6974223a2d333335373334323837393439393632353836352c22646967657374223a2239643362326330346335653062383235343634663362343666366463613532383764643635343462656436663466336564643635353862343339313036373636222c226f776e223a747275657d2c7b22756e6974223a383436383438343539333031303133373731392c22646967657374223a2262386364613832363932313531653965326365346632343130646534623966646238303939316330653161653736663066303737343766313362386364396265222c226f776e223a747275657d5d2c227265636f72645f636f756e74223a327d');
INSERT INTO public.findings VALUES ('533a12dc-9747-4abe-b853-7f93fb20fbdf', '{part-a,part-b}', '

533a12dc-9747-4abe-b853-7f93fb20fbdf
post /v1/payment_intents
cus_part
part
part-a
part-b
pi_part_a
pi_part_b
shop
stripe
', '\x7b226a756467656d656e74223a7b226b696e64223a226475706c6963617465222c226361757365223a226b65795f7065725f617474656d7074222c227265636f6d6d656e646564223a22636f6d70656e73617465222c227265636569766572223a22737472697065222c226163636f756e74223a22222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c22726f757465223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226b657973223a5b22706172742d61222c22706172742d62225d2c226576656e745f6964223a2270617274222c227375626a656374223a226375735f70617274222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c2266617465223a22737563636565646564222c2273656e745f6173223a22222c22646966666572656e636573223a5b5d2c22617474656d707473223a322c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30315a222c22686561646c696e65223a224120726571756573742077656e74207468726f7567682074776963652062656361757365206974207761732073656e7420616761696e20756e6465722061206e6577206b65792e222c2273756d6d617279223a225468652073616d652072657175657374207761732063617272696564206f7574207477696365206279207374726970652e20546865207472696573206361727269656420646966666572656e74206b6579732c20736f20746f207374726970652065616368207761732061206e657720726571756573742e222c22616476696365223a224b656570206f6e6520726573756c7420616e6420726576657273652074686520726573742e20576865726520746861742063616e6e6f7420626520646f6e652c2074656c6c2074686520637573746f6d65722e222c22726570616972223a224c6f6f6b20666f72206120646f75626c6520636c69636b2c20612068616e646c6572207468617420697320626f756e642074776963652c206f722074776f207468726561647320746861742074616b65207468652073616d65206974656d2e204d616b6520746865206b6579206f6e636520666f72206561636820627573696e657373206576656e742c2073746f7265206974206265666f72652074686520666972737420617474656d70742c20616e642075736520697420666f722065766572792072657472792c206576656e206166746572206120726573746172742e222c22636c756573223a5b7b22636c7565223a2261745f6f6e6365222c2274657874223a2254686520726571756573747320776572652073656e742077697468696e2032207365636f6e6473206f662065616368206f746865722e227d5d2c22696e636f6d696e67223a7b226b6579223a22706172742d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2270617274222c227375626a656374223a226375735f70617274222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30315a227d2c226f726967696e616c223a7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a22706172742d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2270617274222c227375626a656374223a226375735f70617274222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f706172745f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c2272657475726e6564223a7b22616d6f756e74223a2232302e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2266333434303730373934353139333037346234626137363837323433663439333232333561663064613130346630623164353637373939616366376264616262227d2c2273656e6473223a5b7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a22706172742d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2270617274222c227375626a656374223a226375735f70617274222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f706172745f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c2272657475726e6564223a7b22616d6f756e74223a2232302e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2266333434303730373934353139333037346234626137363837323433663439333232333561663064613130346630623164353637373939616366376264616262227d2c7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a22706172742d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2270617274222c227375626a656374223a226375735f70617274222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30315a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f706172745f62222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30315a222c226c617374223a22323032362d31322d33305431303a30303a30315a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2239333366393564353930316338383664383938656162303363616134366430323630383263653639353336336361303133663066333166636638333763613332227d5d2c226b656570223a2270695f706172745f61222c227265636f726473223a5b5d7d2c22726169736564223a747275652c2273616d655f636f6e74656e74223a747275652c226f62737461636c6573223a7b2272656973737565223a5b22616c72656164795f73656e74222c2277656e745f7468726f756768225d2c227265747279223a5b22616c72656164795f73656e74222c2277656e745f7468726f756768225d7d2c226964656e74697479223a2264616663333933653936633131343232373238613532376438623932656162366236363364636164366265646334663263643839323837336334316637356664222c2265766964656e6365223a5b7b22756e6974223a2d373435363935313536333830323834363630312c22646967657374223a2266333434303730373934353139333037346234626137363837323433663439333232333561663064613130346630623164353637373939616366376264616262222c226f776e223a747275657d2c7b22756e6974223a2d343435353834383038333039313330313736392c22646967657374223a2239333366393564353930316338383664383938656162303363616134366430323630383263653639353336336361303133663066333166636638333763613332222c226f776e223a747275657d2c7b22756e6974223a2d343933313335313132373635373735313934352c22646967657374223a2237396566313263633335623137316662653230656636346264643835366237373663623237653864333431373937653635383134313739643064306663363838227d5d2c227265636f72645f636f756e74223a337d');
INSERT INTO public.findings VALUES ('6f7121e5-50ae-4d05-84c2-2fe150458b5f', '{whole-a,whole-b}', '

6f7121e5-50ae-4d05-84c2-2fe150458b5f
post /v1/payment_intents
cus_whole
pi_whole_a
pi_whole_b
shop
stripe
whole
whole-a
whole-b
', '\x7b226a756467656d656e74223a7b226b696e64223a226475706c6963617465222c226361757365223a226b65795f7065725f617474656d7074222c227265636f6d6d656e646564223a22636f6d70656e73617465222c227265636569766572223a22737472697065222c226163636f756e74223a22222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c22726f757465223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226b657973223a5b2277686f6c652d61222c2277686f6c652d62225d2c226576656e745f6964223a2277686f6c65222c227375626a656374223a226375735f77686f6c65222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c2266617465223a22737563636565646564222c2273656e745f6173223a22222c22646966666572656e636573223a5b5d2c22617474656d707473223a322c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30315a222c22686561646c696e65223a224120726571756573742077656e74207468726f7567682074776963652062656361757365206974207761732073656e7420616761696e20756e6465722061206e6577206b65792e222c2273756d6d617279223a225468652073616d652072657175657374207761732063617272696564206f7574207477696365206279207374726970652e20546865207472696573206361727269656420646966666572656e74206b6579732c20736f20746f207374726970652065616368207761732061206e657720726571756573742e222c22616476696365223a224b656570206f6e6520726573756c7420616e6420726576657273652074686520726573742e20576865726520746861742063616e6e6f7420626520646f6e652c2074656c6c2074686520637573746f6d65722e222c22726570616972223a224c6f6f6b20666f72206120646f75626c6520636c69636b2c20612068616e646c6572207468617420697320626f756e642074776963652c206f722074776f207468726561647320746861742074616b65207468652073616d65206974656d2e204d616b6520746865206b6579206f6e636520666f72206561636820627573696e657373206576656e742c2073746f7265206974206265666f72652074686520666972737420617474656d70742c20616e642075736520697420666f722065766572792072657472792c206576656e206166746572206120726573746172742e222c22636c756573223a5b7b22636c7565223a2261745f6f6e6365222c2274657874223a2254686520726571756573747320776572652073656e742077697468696e2032207365636f6e6473206f662065616368206f746865722e227d5d2c22696e636f6d696e67223a7b226b6579223a2277686f6c652d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2277686f6c65222c227375626a656374223a226375735f77686f6c65222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30315a227d2c226f726967696e616c223a7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a2277686f6c652d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2277686f6c65222c227375626a656374223a226375735f77686f6c65222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f77686f6c655f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2265326136383935393863616364373563636431656261393863303536366435316465306361366137633736313866386261333962353736313232383335633733227d2c2273656e6473223a5b7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a2277686f6c652d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2277686f6c65222c227375626a656374223a226375735f77686f6c65222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f77686f6c655f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30305a222c226c617374223a22323032362d31322d33305431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2265326136383935393863616364373563636431656261393863303536366435316465306361366137633736313866386261333962353736313232383335633733227d2c7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a2277686f6c652d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a2277686f6c65222c227375626a656374223a226375735f77686f6c65222c226d6174657269616c223a227b5c22616d6f756e745c223a20343930302c205c2263757272656e63795c223a205c227573645c227d222c2274696d65223a22323032362d31322d33305431303a30303a30315a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f77686f6c655f62222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d31322d33305431303a30303a30315a222c226c617374223a22323032362d31322d33305431303a30303a30315a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2263316662363234663931633064343438333731346462643130663461643334336236303861333230313635666639623632616634636463396466663238303165227d5d2c226b656570223a2270695f77686f6c655f61222c227265636f726473223a5b5d7d2c22726169736564223a747275652c2273616d655f636f6e74656e74223a747275652c226f62737461636c6573223a7b2272656973737565223a5b22616c72656164795f73656e74222c2277656e745f7468726f756768225d2c227265747279223a5b22616c72656164795f73656e74222c2277656e745f7468726f756768225d7d2c226964656e74697479223a2237306530343037643061646566643063383436653964303237316238346630656531333164666665356664613139326337623638643461366133636463343135222c2265766964656e6365223a5b7b22756e6974223a323432393133363136363830313136393031352c22646967657374223a2265326136383935393863616364373563636431656261393863303536366435316465306361366137633736313866386261333962353736313232383335633733222c226f776e223a747275657d2c7b22756e6974223a363936333534363532363030313731353833312c22646967657374223a2263316662363234663931633064343438333731346462643130663461643334336236303861333230313635666639623632616634636463396466663238303165222c226f776e223a747275657d5d2c227265636f72645f636f756e74223a327d');
INSERT INTO public.findings VALUES ('8265ac2c-dfd1-43ba-8e92-d938d14693f8', '{old-a,old-b}', '

8265ac2c-dfd1-43ba-8e92-d938d14693f8
post /v1/payment_intents
cus_old
old
old-a
old-b
pi_old_a
pi_old_b
shop
stripe
', '\x7b226a756467656d656e74223a7b226b696e64223a226475706c6963617465222c226361757365223a226b65795f7065725f617474656d7074222c227265636f6d6d656e646564223a22636f6d70656e73617465222c227265636569766572223a22737472697065222c226163636f756e74223a22222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c22726f757465223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226b657973223a5b226f6c642d61222c226f6c642d62225d2c226576656e745f6964223a226f6c64222c227375626a656374223a226375735f6f6c64222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c2266617465223a22737563636565646564222c2273656e745f6173223a22222c22646966666572656e636573223a5b5d2c22617474656d707473223a322c226669727374223a22323032362d30312d30355431303a30303a30305a222c226c617374223a22323032362d30312d30355431303a30303a30315a222c22686561646c696e65223a224120726571756573742077656e74207468726f7567682074776963652062656361757365206974207761732073656e7420616761696e20756e6465722061206e6577206b65792e222c2273756d6d617279223a225468652073616d652072657175657374207761732063617272696564206f7574207477696365206279207374726970652e20546865207472696573206361727269656420646966666572656e74206b6579732c20736f20746f207374726970652065616368207761732061206e657720726571756573742e222c22616476696365223a224b656570206f6e6520726573756c7420616e6420726576657273652074686520726573742e20576865726520746861742063616e6e6f7420626520646f6e652c2074656c6c2074686520637573746f6d65722e222c22726570616972223a224c6f6f6b20666f72206120646f75626c6520636c69636b2c20612068616e646c6572207468617420697320626f756e642074776963652c206f722074776f207468726561647320746861742074616b65207468652073616d65206974656d2e204d616b6520746865206b6579206f6e636520666f72206561636820627573696e657373206576656e742c2073746f7265206974206265666f72652074686520666972737420617474656d70742c20616e642075736520697420666f722065766572792072657472792c206576656e206166746572206120726573746172742e222c22636c756573223a5b7b22636c7565223a2261745f6f6e6365222c2274657874223a2254686520726571756573747320776572652073656e742077697468696e2032207365636f6e6473206f662065616368206f746865722e227d5d2c22696e636f6d696e67223a7b226b6579223a226f6c642d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a226f6c64222c227375626a656374223a226375735f6f6c64222c2274696d65223a22323032362d30312d30355431303a30303a30315a227d2c226f726967696e616c223a7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a226f6c642d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a226f6c64222c227375626a656374223a226375735f6f6c64222c2274696d65223a22323032362d30312d30355431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f6f6c645f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d30312d30355431303a30303a30305a222c226c617374223a22323032362d30312d30355431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2261346337316532316361623339613565303130643833353536633035343038623138616461393137623664393037366531366138346539653463626137613564227d2c2273656e6473223a5b7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a226f6c642d61222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a226f6c64222c227375626a656374223a226375735f6f6c64222c2274696d65223a22323032362d30312d30355431303a30303a30305a227d2c2266617465223a22737563636565646564222c22726573756c745f6964223a2270695f6f6c645f61222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d30312d30355431303a30303a30305a222c226c617374223a22323032362d30312d30355431303a30303a30305a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2261346337316532316361623339613565303130643833353536633035343038623138616461393137623664393037366531366138346539653463626137613564227d2c7b227265636569766572223a22737472697065222c2272657175657374223a7b226b6579223a226f6c642d62222c2263616c6c6572223a2273686f70222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226576656e745f6964223a226f6c64222c227375626a656374223a226375735f6f6c64222c2274696d65223a22323032362d30312d30355431303a30303a30315a227d2c2266617465223a22756e646f6e65222c22726573756c745f6964223a2270695f6f6c645f62222c227374617465223a22726566756e646564222c22616d6f756e74223a2234393030222c226d6f6e6579223a7b22616d6f756e74223a2234392e3030222c2263757272656e6379223a22555344227d2c22617474656d707473223a312c226669727374223a22323032362d30312d30355431303a30303a30315a222c226c617374223a22323032362d30312d30355431303a30303a30315a222c2263616c6c65725f6f7574636f6d65223a226163636570746564222c227265636f7264223a2261646232326464656532366164346564393962613838656564363665656435323463356361643138313462346165303362393565373565643634663631646366227d5d2c226b656570223a2270695f6f6c645f61222c227265636f726473223a5b5d7d2c22726169736564223a66616c73652c2273616d655f636f6e74656e74223a747275652c226f62737461636c6573223a7b2272656973737565223a5b2277656e745f7468726f756768225d2c227265747279223a5b2277656e745f7468726f756768225d7d2c226964656e74697479223a2236306164316432333166626463396634626565353337653166326337656236376230316430343566656561393830653266303562343431633238326136666566222c2265787069726564223a747275652c2265766964656e6365223a5b5d2c227265636f72645f636f756e74223a337d');
INSERT INTO public.goose_db_version VALUES (1, 0, true, '2026-12-31 06:45:36.873271');
INSERT INTO public.goose_db_version VALUES (2, 1, true, '2026-12-31 06:45:36.886607');
INSERT INTO public.goose_db_version VALUES (3, 2, true, '2026-12-31 06:45:36.932087');
INSERT INTO public.goose_db_version VALUES (4, 3, true, '2026-12-31 06:45:37.10511');
INSERT INTO public.goose_db_version VALUES (5, 4, true, '2026-12-31 06:45:37.36805');
INSERT INTO public.goose_db_version VALUES (6, 5, true, '2026-12-31 06:45:37.449937');
INSERT INTO public.goose_db_version VALUES (7, 6, true, '2026-12-31 06:45:37.499681');
INSERT INTO public.goose_db_version VALUES (8, 7, true, '2026-12-31 06:45:37.619947');
INSERT INTO public.goose_db_version VALUES (9, 8, true, '2026-12-31 06:45:37.679935');
INSERT INTO public.goose_db_version VALUES (10, 9, true, '2026-12-31 06:45:37.715824');
INSERT INTO public.goose_db_version VALUES (11, 10, true, '2026-12-31 06:45:37.739781');
INSERT INTO public.goose_db_version VALUES (12, 11, true, '2026-12-31 06:45:37.75012');
INSERT INTO public.goose_db_version VALUES (13, 12, true, '2026-12-31 06:45:37.763803');
INSERT INTO public.goose_db_version VALUES (14, 13, true, '2026-12-31 06:45:37.7875');
INSERT INTO public.goose_db_version VALUES (15, 14, true, '2026-12-31 06:45:37.799633');
INSERT INTO public.goose_db_version VALUES (16, 15, true, '2026-12-31 06:45:37.81755');
INSERT INTO public.goose_db_version VALUES (17, 16, true, '2026-12-31 06:45:37.843868');
INSERT INTO public.goose_db_version VALUES (18, 17, true, '2026-12-31 06:45:37.882184');
INSERT INTO public.goose_db_version VALUES (19, 18, true, '2026-12-31 06:45:37.955634');
INSERT INTO public.goose_db_version VALUES (20, 19, true, '2026-12-31 06:45:37.987941');
INSERT INTO public.goose_db_version VALUES (21, 20, true, '2026-12-31 06:45:38.013116');
INSERT INTO public.goose_db_version VALUES (22, 21, true, '2026-12-31 06:45:38.017188');
INSERT INTO public.goose_db_version VALUES (23, 22, true, '2026-12-31 06:45:38.022306');
INSERT INTO public.installation VALUES (true, '8a2e7b8f9ed59f8e', '2026-12-31 06:45:38.067465+00', NULL, 0);
INSERT INTO public.instructions VALUES ('d068e293-7a48-4427-964f-d5cdeb8098ef', 'shop', 'waiting', '\x7b2274797065223a226f7065726174696f6e2e636f6d70656e73617465222c2274696d657374616d70223a22323032362d31322d33315430363a34353a33382e3639343135395a222c2264617461223a7b226465636973696f6e5f6964223a2264303638653239332d376134382d343432372d393634662d643563646562383039386566222c22636173655f6964223a2235333361313264632d393734372d346162652d623835332d376639336662323066626466222c227265636569766572223a22737472697065222c226163636f756e74223a22222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226f726967696e616c223a7b226b6579223a22706172742d61222c226576656e745f6964223a2270617274222c22726573756c745f6964223a2270695f706172745f61227d2c227265706c61636573223a7b226b6579223a22706172742d62222c226576656e745f6964223a2270617274222c226576656e745f76657273696f6e223a6e756c6c2c227375626a656374223a226375735f70617274222c2266696e6765727072696e74223a2262383235346364616637343432303334396364363163643539323535383132643636636632363462363432383530623337343661383834323061623438636132227d2c226b656570223a2270695f706172745f61222c2272657665727365223a5b2270695f706172745f62225d2c22726561736f6e223a22636865636b656420776974682074686520637573746f6d6572222c22646563696465645f6279223a2261646d696e20746f6b656e227d7d', '2026-12-31 06:45:38.694159+00', '2027-01-03 06:45:38.694159+00', '2026-12-31 06:45:38.694159+00', NULL, NULL, false, '');
INSERT INTO public.instructions VALUES ('bb47b09e-22a6-4d5f-9f13-2466ecc226e6', 'shop', 'waiting', '\x7b2274797065223a226f7065726174696f6e2e636f6d70656e73617465222c2274696d657374616d70223a22323032362d31322d33315430363a34353a33382e3833303139365a222c2264617461223a7b226465636973696f6e5f6964223a2262623437623039652d323261362d346435662d396631332d323436366563633232366536222c22636173655f6964223a2236663731323165352d353061652d346430352d383463322d326665313530343538623566222c227265636569766572223a22737472697065222c226163636f756e74223a22222c226f7065726174696f6e223a22504f5354202f76312f7061796d656e745f696e74656e7473222c226f726967696e616c223a7b226b6579223a2277686f6c652d61222c226576656e745f6964223a2277686f6c65222c22726573756c745f6964223a2270695f77686f6c655f61227d2c227265706c61636573223a7b226b6579223a2277686f6c652d62222c226576656e745f6964223a2277686f6c65222c226576656e745f76657273696f6e223a6e756c6c2c227375626a656374223a226375735f77686f6c65222c2266696e6765727072696e74223a2262383235346364616637343432303334396364363163643539323535383132643636636632363462363432383530623337343661383834323061623438636132227d2c226b656570223a2270695f77686f6c655f61222c2272657665727365223a5b2270695f77686f6c655f62225d2c22726561736f6e223a22636865636b656420776974682074686520637573746f6d6572222c22646563696465645f6279223a2261646d696e20746f6b656e227d7d', '2026-12-31 06:45:38.830196+00', '2027-01-03 06:45:38.830196+00', '2026-12-31 06:45:38.830196+00', NULL, NULL, false, '');
INSERT INTO public.links VALUES (-8416889237748988441, -7456951563802846601, -1254288109, -1329517803);
INSERT INTO public.links VALUES (-8416889237748988441, -4455848083091301769, -1254288109, -1329517803);
INSERT INTO public.links VALUES (-7846783672515069409, -3357342879499625865, 338824721, 0);
INSERT INTO public.links VALUES (-7846783672515069409, 8468484593010137719, 338824721, 0);
INSERT INTO public.links VALUES (-6450251433074941553, -4931351127657751945, -1249977758, 0);
INSERT INTO public.links VALUES (-5950276945722372487, -7456951563802846601, -345794355, -1329517803);
INSERT INTO public.links VALUES (-5950276945722372487, -4455848083091301769, -345794355, -1329517803);
INSERT INTO public.links VALUES (-5950276945722372487, 2429136166801169015, -345794355, 1100788545);
INSERT INTO public.links VALUES (-5950276945722372487, 6963546526001715831, -345794355, 1100788545);
INSERT INTO public.links VALUES (-5950276945722372487, -3357342879499625865, -345794355, 1121046417);
INSERT INTO public.links VALUES (-5950276945722372487, 8468484593010137719, -345794355, 1121046417);
INSERT INTO public.links VALUES (-5950276945722372487, -6869140153651373449, -345794355, 1287391699);
INSERT INTO public.links VALUES (-5950276945722372487, 2262454340805253751, -345794355, 1287391699);
INSERT INTO public.links VALUES (-4849970097919909360, 2262454340805253751, 649992455, 0);
INSERT INTO public.links VALUES (-4849970097919909360, 8910314982558456439, 649992455, 0);
INSERT INTO public.links VALUES (-4409580508152574816, 8468484593010137719, 649992455, 0);
INSERT INTO public.links VALUES (-4182806309031855239, 2429136166801169015, 338824721, 0);
INSERT INTO public.links VALUES (-4182806309031855239, 6963546526001715831, 338824721, 0);
INSERT INTO public.links VALUES (-3308698963286097730, -4931351127657751945, 649992455, 0);
INSERT INTO public.links VALUES (-1746134898111925357, 2429136166801169015, 649992455, 0);
INSERT INTO public.links VALUES (-1688439580324805720, -6869140153651373449, -1254288109, 1287391699);
INSERT INTO public.links VALUES (-1688439580324805720, 2262454340805253751, -1254288109, 1287391699);
INSERT INTO public.links VALUES (2482734683620010617, 8910314982558456439, -1249977758, 0);
INSERT INTO public.links VALUES (3080568305623322836, -6869140153651373449, 649992455, 0);
INSERT INTO public.links VALUES (4077984798502002160, -4455848083091301769, 649992455, 0);
INSERT INTO public.links VALUES (4460103943629398832, 6963546526001715831, 649992455, 0);
INSERT INTO public.links VALUES (5635992022921005690, -7456951563802846601, 338824721, 0);
INSERT INTO public.links VALUES (5635992022921005690, -4455848083091301769, 338824721, 0);
INSERT INTO public.links VALUES (6074362288804680042, 2429136166801169015, -1254288109, 1100788545);
INSERT INTO public.links VALUES (6074362288804680042, 6963546526001715831, -1254288109, 1100788545);
INSERT INTO public.links VALUES (7680574806068060876, -3357342879499625865, -1254288109, 1121046417);
INSERT INTO public.links VALUES (7680574806068060876, 8468484593010137719, -1254288109, 1121046417);
INSERT INTO public.links VALUES (7939293701913887858, -6869140153651373449, 338824721, 0);
INSERT INTO public.links VALUES (7939293701913887858, 2262454340805253751, 338824721, 0);
INSERT INTO public.links VALUES (8152743217538781034, -7456951563802846601, 649992455, 0);
INSERT INTO public.links VALUES (8152743217538781034, -4931351127657751945, 649992455, 0);
INSERT INTO public.links VALUES (8444410047271315172, 8910314982558456439, 649992455, 0);
INSERT INTO public.links VALUES (8864243844557607829, -3357342879499625865, 649992455, 0);
INSERT INTO public.overcharges VALUES ('533a12dc-9747-4abe-b853-7f93fb20fbdf', '2026-12-30 10:00:00+00', '63e7f171f34fea3b', 'USD', 49.00, 20.00);
INSERT INTO public.overcharges VALUES ('6f7121e5-50ae-4d05-84c2-2fe150458b5f', '2026-12-30 10:00:00+00', '63e7f171f34fea3b', 'USD', 49.00, 0.00);
INSERT INTO public.overcharges VALUES ('8265ac2c-dfd1-43ba-8e92-d938d14693f8', '2026-01-05 10:00:00+00', '63e7f171f34fea3b', 'USD', 49.00, 49.00);
INSERT INTO public.people VALUES ('admin-token', '', 'admin token', 'admin', false, '', '', '2026-12-31 06:45:37.36805+00', NULL);
INSERT INTO public.problem_days VALUES ('40c73c0d0c88f1e6', '2026-12-30', 1);
INSERT INTO public.problem_days VALUES ('63e7f171f34fea3b', '2026-12-30', 2);
INSERT INTO public.problem_days VALUES ('63e7f171f34fea3b', '2026-01-05', 0);
INSERT INTO public.problems VALUES ('40c73c0d0c88f1e6', 'shop', 'stripe', 'POST /v1/transfers', 'duplicate', 'key_per_attempt', 1, 1, '2026-12-30 10:00:00+00', '2026-12-30 10:00:01+00', NULL, '', DEFAULT, DEFAULT, true);
INSERT INTO public.problems VALUES ('63e7f171f34fea3b', 'shop', 'stripe', 'POST /v1/payment_intents', 'duplicate', 'key_per_attempt', 2, 0, '2026-12-30 10:00:00+00', '2026-12-30 10:00:01+00', NULL, '', DEFAULT, DEFAULT, true);
INSERT INTO public.rechecks VALUES ('2026-12-31 07:45:38.694159+00', -7456951563802846601);
INSERT INTO public.rechecks VALUES ('2026-12-31 07:45:38.830196+00', 2429136166801169015);
INSERT INTO public.records VALUES (-7456951563802846601, '2026-12-30 10:00:00+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\xf3440707945193074b4ba7687243f4932235af0da104f0b1d567799acf7bdabb', 'stripe', '2{"c":"shop","o":"POST /v1/payment_intents","k":"part-a","e":"part","s":200,"r":"pi_part_a"}', 'cus_part', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (-6869140153651373449, '2026-12-30 10:00:00+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\x7a0a39fff6ffc2f147a713605785a0d9160657677fc650cde9e891d6fb4c7f36', 'stripe', '2{"c":"shop","o":"POST /v1/payment_intents","k":"unseen-a","e":"unseen","s":200,"r":"pi_unseen_a"}', 'cus_unseen', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (-4931351127657751945, '2026-12-30 11:00:00+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\x79ef12cc35b171fbe20ef64bdd856b776cb27e8d341797e65814179d0d0fc688', 'stripe', '2{"c":"shop","o":"POST /v1/refunds","k":"refund-pi_part_a","s":200,"r":"re_pi_part_a"}', NULL, '\x7b227061796d656e745f696e74656e74223a202270695f706172745f61222c2022616d6f756e74223a20323030307d', NULL, NULL);
INSERT INTO public.records VALUES (-4455848083091301769, '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\x933f95d5901c886d898eab03caa46d026082ce695363ca013f0f31fcf837ca32', 'stripe', '2{"c":"shop","o":"POST /v1/payment_intents","k":"part-b","e":"part","s":200,"r":"pi_part_b"}', 'cus_part', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (-3357342879499625865, '2026-12-30 10:00:00+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\x9d3b2c04c5e0b825464f3b46f6dca5287dd6544bed6f4f3edd6558b439106766', 'stripe', '2{"c":"shop","o":"POST /v1/transfers","k":"seller-a","e":"seller","s":200,"r":"tr_seller_a"}', 'cus_seller', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (2262454340805253751, '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\xb727000c6f2c46d88fd81c40e2481b183cee9389463d200ef7fec7395d647aaf', 'stripe', '2{"c":"shop","o":"POST /v1/payment_intents","k":"unseen-b","e":"unseen","s":200,"r":"pi_unseen_b"}', 'cus_unseen', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (2429136166801169015, '2026-12-30 10:00:00+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\xe2a689598cacd75ccd1eba98c0566d51de0ca6a7c7618f8ba39b576122835c73', 'stripe', '2{"c":"shop","o":"POST /v1/payment_intents","k":"whole-a","e":"whole","s":200,"r":"pi_whole_a"}', 'cus_whole', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (6963546526001715831, '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\xc1fb624f91c0d4483714dbd10f4ad343b608a320165ff9b62af4cdc9dff2801e', 'stripe', '2{"c":"shop","o":"POST /v1/payment_intents","k":"whole-b","e":"whole","s":200,"r":"pi_whole_b"}', 'cus_whole', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (8468484593010137719, '2026-12-30 10:00:01+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\xb8cda82692151e9e2ce4f2410de4b9fdb80991c0e1ae76f0f07747f13b8cd9be', 'stripe', '2{"c":"shop","o":"POST /v1/transfers","k":"seller-b","e":"seller","s":200,"r":"tr_seller_b"}', 'cus_seller', '\x7b22616d6f756e74223a20343930302c202263757272656e6379223a2022757364227d', NULL, NULL);
INSERT INTO public.records VALUES (8910314982558456439, '2026-12-30 11:00:00+00', '2026-12-31 06:45:38.207453+00', NULL, 100, false, '\x392147c2aeefea1fe0d0c9c43c9555dbd6e594c4c846d7cdcf67975efa3265d1', 'stripe', '2{"c":"shop","o":"POST /v1/refunds","k":"refund-pi_unseen_b","s":200,"r":"re_pi_unseen_b"}', NULL, '\x7b227061796d656e745f696e74656e74223a202270695f756e7365656e5f62222c2022616d6f756e74223a20343930307d', NULL, NULL);
INSERT INTO public.scorecard VALUES (NULL, NULL, NULL, NULL, 0, '-infinity');
INSERT INTO public.sign_in_links VALUES ('\xe0807ecee6f4f400c8b72e125f5ad7d56c6c5bcd5f9102ce29684c739f193316', 'first_run', NULL, '', '2027-01-01 06:45:38.111161+00');
INSERT INTO public.sign_in_links VALUES ('\x1b1d8d2a3d879119d96a9d1356362094ccb4d4506bf8a352c5a531b18248822d', 'first_run', NULL, '', '2027-01-01 06:45:39.631478+00');
INSERT INTO public.sign_in_links VALUES ('\xc5c37fbaef488ddca851e7620a240cced4fc41a2f38e31ba6b1d73d40d32eea6', 'first_run', NULL, '', '2027-01-01 06:45:40.501531+00');
INSERT INTO public.source_sightings VALUES (100, '2026-12-31 06:45:38.383449+00');
INSERT INTO public.source_tallies VALUES (100, 10, 12, '2026-12-31 06:45:38.207453+00');
INSERT INTO public.source_tallies VALUES (100, 4, -2, '2026-12-31 06:45:38.383449+00');
INSERT INTO public.sources VALUES (1, '(import)', '', '', '', NULL, NULL, NULL, NULL, NULL, false, '2026-12-31 06:45:36.932087+00', '{}', NULL);
INSERT INTO public.sources VALUES (2, '(operator)', '', '', '', NULL, NULL, NULL, NULL, NULL, false, '2026-12-31 06:45:36.932087+00', '{}', NULL);
INSERT INTO public.sources VALUES (100, 'shop', '', 'shop', '', '\xd10da45f5c6a068a8fc8a27fbd3c4b28c4d3b335c594224a129f282dccf9f776', '\xe45c9bdf7375374e3d44d41ae59e6c03db1526117459726b713178cbe84e1d89bd276c4345f34d459c5168745d6ce68d8efab0355094601048a830c1efbc1cc8f60f6c6a469544afc9f3b4c693a9', NULL, NULL, NULL, false, '2026-12-31 06:45:38.146172+00', '{}', NULL);
INSERT INTO public.state_tallies VALUES ('awaiting_caller', 'duplicate', 2);
INSERT INTO public.state_tallies VALUES ('cleared', 'duplicate', 1);
INSERT INTO public.state_tallies VALUES ('open', 'duplicate', 1);
INSERT INTO public.topics VALUES (8595288241294338653, 0, '533a12dc-9747-4abe-b853-7f93fb20fbdf', '2026-12-31 06:45:38.694159+00');
INSERT INTO public.topics VALUES (1199904115900228335, 0, '6f7121e5-50ae-4d05-84c2-2fe150458b5f', '2026-12-31 06:45:38.830196+00');
SELECT pg_catalog.setval('public.case_events_id_seq', 5, true);
SELECT pg_catalog.setval('public.delivery_tries_id_seq', 1, false);
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 23, true);
SELECT pg_catalog.setval('public.pending_id_seq', 6, true);
SELECT pg_catalog.setval('public.rejections_id_seq', 1, false);
SELECT pg_catalog.setval('public.sources_id_seq', 100, true);
SELECT pg_catalog.setval('public.submissions_id_seq', 1, false);
SELECT pg_catalog.setval('public.waiting_alerts_position_seq', 1, false);
ALTER TABLE ONLY public.age_tallies
    ADD CONSTRAINT age_tallies_pkey PRIMARY KEY (slot, kind);
ALTER TABLE ONLY public.alert_targets
    ADD CONSTRAINT alert_targets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.announced_cases
    ADD CONSTRAINT announced_cases_pkey PRIMARY KEY (case_id, target);
ALTER TABLE ONLY public.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.audit_head
    ADD CONSTRAINT audit_head_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.bulk_cases
    ADD CONSTRAINT bulk_cases_pkey PRIMARY KEY (run_id, "position");
ALTER TABLE ONLY public.bulk_runs
    ADD CONSTRAINT bulk_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.caller_fetches
    ADD CONSTRAINT caller_fetches_pkey PRIMARY KEY (caller);
ALTER TABLE ONLY public.callers
    ADD CONSTRAINT callers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.case_events
    ADD CONSTRAINT case_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.case_units
    ADD CONSTRAINT case_units_pkey PRIMARY KEY (unit, case_id);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.configurations
    ADD CONSTRAINT configurations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.day_tallies
    ADD CONSTRAINT day_tallies_pkey PRIMARY KEY (day, kind);
ALTER TABLE ONLY public.decision_evidence
    ADD CONSTRAINT decision_evidence_pkey PRIMARY KEY (decision_id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.delivery_tries
    ADD CONSTRAINT delivery_tries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.erasure_marks
    ADD CONSTRAINT erasure_marks_pkey PRIMARY KEY (mark, erasure_id);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (case_id);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (case_id);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.instructions
    ADD CONSTRAINT instructions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (term, scope, subject, unit);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT one_decision_per_version UNIQUE (case_id, case_version);
ALTER TABLE ONLY public.overcharges
    ADD CONSTRAINT overcharges_pkey PRIMARY KEY (case_id);
ALTER TABLE ONLY public.pending
    ADD CONSTRAINT pending_pkey PRIMARY KEY (lane, id);
ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_email_key UNIQUE (email);
ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.problem_days
    ADD CONSTRAINT problem_days_pkey PRIMARY KEY (problem, day);
ALTER TABLE ONLY public.problems
    ADD CONSTRAINT problems_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.quoted_units
    ADD CONSTRAINT quoted_units_pkey PRIMARY KEY (unit);
ALTER TABLE ONLY public.rechecks
    ADD CONSTRAINT rechecks_pkey PRIMARY KEY (due_at, unit);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (unit, digest, source_id);
ALTER TABLE ONLY public.reissues
    ADD CONSTRAINT reissues_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.rejections
    ADD CONSTRAINT rejections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.resolution_tallies
    ADD CONSTRAINT resolution_tallies_pkey PRIMARY KEY (day, band);
ALTER TABLE ONLY public.resubmissions
    ADD CONSTRAINT resubmissions_pkey PRIMARY KEY (unit, digest, submission_id);
ALTER TABLE ONLY public.sent_forms
    ADD CONSTRAINT sent_forms_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.set_aside
    ADD CONSTRAINT set_aside_pkey PRIMARY KEY (unit);
ALTER TABLE ONLY public.sign_in_links
    ADD CONSTRAINT sign_in_links_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.source_notes
    ADD CONSTRAINT source_notes_pkey PRIMARY KEY (source_id, status, reason);
ALTER TABLE ONLY public.source_pauses
    ADD CONSTRAINT source_pauses_pkey PRIMARY KEY (source_id, resumed_at);
ALTER TABLE ONLY public.source_sightings
    ADD CONSTRAINT source_sightings_pkey PRIMARY KEY (source_id);
ALTER TABLE ONLY public.source_tallies
    ADD CONSTRAINT source_tallies_pkey PRIMARY KEY (source_id, slot);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_name_key UNIQUE (name);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.standing_alerts
    ADD CONSTRAINT standing_alerts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.state_tallies
    ADD CONSTRAINT state_tallies_pkey PRIMARY KEY (state, kind);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (case_id, ticket);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (topic, subject, case_id);
ALTER TABLE ONLY public.unfinished_erasures
    ADD CONSTRAINT unfinished_erasures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT uploads_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.waiting_alerts
    ADD CONSTRAINT waiting_alerts_id_key UNIQUE (id);
ALTER TABLE ONLY public.waiting_alerts
    ADD CONSTRAINT waiting_alerts_pkey PRIMARY KEY ("position");
CREATE INDEX audit_entries_by_action ON public.audit_entries USING btree (action, "position");
CREATE INDEX audit_entries_by_person ON public.audit_entries USING btree (person, "position");
CREATE INDEX audit_entries_by_target ON public.audit_entries USING btree (target, "position");
CREATE INDEX audit_entries_by_time ON public.audit_entries USING btree (at);
CREATE INDEX bulk_runs_running ON public.bulk_runs USING btree (next_at) WHERE (state = 'running'::text);
CREATE INDEX case_events_by_case ON public.case_events USING btree (case_id, id);
CREATE INDEX case_units_by_case ON public.case_units USING btree (case_id);
CREATE INDEX cases_by_assignee ON public.cases USING btree (assignee_id) WHERE (assignee_id <> ''::text);
CREATE INDEX cases_by_latest_attempt ON public.cases USING btree (problem, LEAST(last_at, known_at)) WHERE ((merged_into IS NULL) AND (state <> 'cleared'::text));
CREATE INDEX cases_by_problem ON public.cases USING btree (problem, first_at) WHERE (merged_into IS NULL);
CREATE INDEX cases_ignoring_keys ON public.cases USING btree (receiver) WHERE (cause = 'key_ignored'::text);
CREATE INDEX cases_in_order ON public.cases USING btree (harm_rank, amount_rank, first_at, id) WHERE (merged_into IS NULL);
CREATE INDEX cases_merged ON public.cases USING btree (merged_into) WHERE (merged_into IS NOT NULL);
CREATE INDEX cases_not_yet_overdue ON public.cases USING btree (kind, opened_at) WHERE ((closed_at IS NULL) AND (merged_into IS NULL) AND (NOT overdue_announced));
CREATE INDEX cases_queue ON public.cases USING btree (state, harm_rank, amount_rank, first_at, id) WHERE (merged_into IS NULL);
CREATE INDEX cases_queue_of_problem ON public.cases USING btree (problem, state, harm_rank, amount_rank, first_at, id) WHERE (merged_into IS NULL);
CREATE INDEX cases_without_route ON public.cases USING btree (id) WHERE (route IS NULL);
CREATE INDEX decisions_by_time ON public.decisions USING btree (decided_at, id);
CREATE INDEX delivery_tries_by_instruction ON public.delivery_tries USING btree (instruction_id, id);
CREATE INDEX erasure_marks_by_erasure ON public.erasure_marks USING btree (erasure_id);
CREATE INDEX findings_by_key ON public.findings USING gin (keys) WITH (fastupdate=off);
CREATE INDEX findings_by_text ON public.findings USING gin (search_text public.gin_trgm_ops) WITH (gin_pending_list_limit='256');
CREATE INDEX instructions_waiting ON public.instructions USING btree (caller, next_try_at) WHERE (status = 'waiting'::text);
CREATE UNIQUE INDEX one_decision_in_force ON public.decisions USING btree (case_id) WHERE (status = 'in_force'::text);
CREATE UNIQUE INDEX one_decision_proposed ON public.decisions USING btree (case_id) WHERE (status = 'proposed'::text);
CREATE INDEX overcharges_by_problem ON public.overcharges USING btree (problem);
CREATE INDEX password_tries_by_account ON public.password_tries USING btree (account);
CREATE INDEX password_tries_by_network ON public.password_tries USING btree (network);
CREATE UNIQUE INDEX people_by_identity ON public.people USING btree (identity) WHERE (identity <> ''::text);
CREATE UNIQUE INDEX problem_builds_by_name ON public.problem_builds USING btree (problem, md5(build));
CREATE INDEX problems_in_order ON public.problems USING btree (((status = 'regressed'::text)), open, last_seen, id) WHERE listed;
CREATE INDEX problems_to_announce ON public.problems USING btree (id) WHERE (listed AND (NOT announced) AND (status <> 'repaired'::text));
CREATE INDEX records_by_submission ON public.records USING btree (submission_id) WHERE (submission_id IS NOT NULL);
CREATE INDEX reissues_by_case ON public.reissues USING btree (case_id);
CREATE INDEX reissues_by_event ON public.reissues USING btree (event_ref, subject_ref);
CREATE INDEX reissues_by_key ON public.reissues USING btree (key_ref, event_ref, subject_ref);
CREATE INDEX rejections_by_source ON public.rejections USING btree (source_id, id);
CREATE INDEX tickets_by_handle ON public.tickets USING btree (handle);
CREATE INDEX waiting_alerts_by_target ON public.waiting_alerts USING btree (target, "position");
CREATE TRIGGER announce_added AFTER INSERT ON public.cases FOR EACH ROW EXECUTE FUNCTION public.note_case_to_announce();
CREATE TRIGGER announce_changed AFTER UPDATE ON public.cases FOR EACH ROW WHEN ((((old.closed_at IS NULL) OR (new.closed_at IS NULL)) AND (old.merged_into IS NULL) AND (((((old.closed_at IS NULL) IS DISTINCT FROM (new.closed_at IS NULL)) OR (old.merged_into IS DISTINCT FROM new.merged_into)) OR (old.kind IS DISTINCT FROM new.kind)) OR (old.amount_rank IS DISTINCT FROM new.amount_rank)))) EXECUTE FUNCTION public.note_case_to_announce();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit_entries FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_rewriting();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON public.audit_head FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_rewriting();
CREATE TRIGGER known BEFORE INSERT OR UPDATE OF last_at ON public.cases FOR EACH ROW EXECUTE FUNCTION public.note_when_known();
CREATE TRIGGER tally_added_or_removed AFTER INSERT OR DELETE ON public.cases FOR EACH ROW EXECUTE FUNCTION public.note_case_change();
CREATE TRIGGER tally_changed AFTER UPDATE ON public.cases FOR EACH ROW WHEN ((((((((((old.merged_into IS DISTINCT FROM new.merged_into) OR (old.state IS DISTINCT FROM new.state)) OR (old.kind IS DISTINCT FROM new.kind)) OR (old.problem IS DISTINCT FROM new.problem)) OR (old.builds IS DISTINCT FROM new.builds)) OR (old.first_at IS DISTINCT FROM new.first_at)) OR (old.last_at IS DISTINCT FROM new.last_at)) OR (old.opened_at IS DISTINCT FROM new.opened_at)) OR (old.closed_at IS DISTINCT FROM new.closed_at))) EXECUTE FUNCTION public.note_case_change();
ALTER TABLE ONLY public.announced_cases
    ADD CONSTRAINT announced_cases_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.announced_cases
    ADD CONSTRAINT announced_cases_target_fkey FOREIGN KEY (target) REFERENCES public.alert_targets(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.bulk_cases
    ADD CONSTRAINT bulk_cases_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.bulk_runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.case_events
    ADD CONSTRAINT case_events_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.case_units
    ADD CONSTRAINT case_units_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_merged_into_fkey FOREIGN KEY (merged_into) REFERENCES public.cases(id);
ALTER TABLE ONLY public.decision_evidence
    ADD CONSTRAINT decision_evidence_decision_id_fkey FOREIGN KEY (decision_id) REFERENCES public.decisions(id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_new_key_fkey FOREIGN KEY (new_key) REFERENCES public.reissues(key);
ALTER TABLE ONLY public.delivery_tries
    ADD CONSTRAINT delivery_tries_instruction_id_fkey FOREIGN KEY (instruction_id) REFERENCES public.instructions(id);
ALTER TABLE ONLY public.erasure_marks
    ADD CONSTRAINT erasure_marks_erasure_id_fkey FOREIGN KEY (erasure_id) REFERENCES public.erasures(id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.instructions
    ADD CONSTRAINT instructions_id_fkey FOREIGN KEY (id) REFERENCES public.decisions(id);
ALTER TABLE ONLY public.overcharges
    ADD CONSTRAINT overcharges_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.reissues
    ADD CONSTRAINT reissues_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.rejections
    ADD CONSTRAINT rejections_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id);
ALTER TABLE ONLY public.scorecard
    ADD CONSTRAINT scorecard_config_version_fkey FOREIGN KEY (config_version) REFERENCES public.configurations(version);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);
ALTER TABLE ONLY public.sign_in_links
    ADD CONSTRAINT sign_in_links_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);
ALTER TABLE ONLY public.source_notes
    ADD CONSTRAINT source_notes_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id);
ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.people(id);
ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(id);
ALTER TABLE ONLY public.unfinished_erasures
    ADD CONSTRAINT unfinished_erasures_id_fkey FOREIGN KEY (id) REFERENCES public.erasures(id);
ALTER TABLE ONLY public.waiting_alerts
    ADD CONSTRAINT waiting_alerts_target_fkey FOREIGN KEY (target) REFERENCES public.alert_targets(name) ON DELETE CASCADE;
