-- +goose Up

-- An admin let it go out after it was held, so it is not held again while it waits for a channel.
ALTER TABLE instructions ADD COLUMN released boolean NOT NULL DEFAULT false;

-- A hold now stops fetches too. One that its caller has fetched is past holding.
UPDATE instructions SET held = false WHERE held AND fetched_at IS NOT NULL;

-- The person who started a bulk decision, whoever resumed it. Empty for a draft, and for a decision made singly.
ALTER TABLE bulk_runs ADD COLUMN author_id text NOT NULL DEFAULT '';
ALTER TABLE decisions ADD COLUMN author_id text NOT NULL DEFAULT '';

UPDATE bulk_runs SET author_id = coalesce((
    SELECT entry::json ->> 'person_id' FROM audit_entries
    WHERE action = 'bulk_started' AND target = bulk_runs.id::text LIMIT 1), by_id)
WHERE state <> 'draft';

UPDATE decisions SET author_id = run.author_id
FROM bulk_cases JOIN bulk_runs AS run ON run.id = run_id
WHERE decisions.id = decision_id AND decisions.status = 'proposed' AND refusal = ''
    AND run.action NOT IN ('approve', 'reject');

ALTER TABLE decisions ADD CONSTRAINT not_approved_by_its_author
    CHECK (NOT needs_approval OR status NOT IN ('in_force', 'replaced') OR reviewed_by_id <> author_id);

-- A problem's alert no longer ends with its route, which may hold a customer's name.
UPDATE waiting_alerts SET alert = regexp_replace(alert, '( → (?:[^"\\(]|\\.)*) \((?:[^"\\]|\\.)*\)"', '\1"')
WHERE alert ~ '"type": ?"problem\.';
