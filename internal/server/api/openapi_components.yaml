components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "An API token or, under /ingest, the source's own"}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    source: {name: source, in: path, required: true, schema: {type: string}}
    limit: {name: limit, in: query, description: A page of large cases may be shorter, schema: {type: integer, minimum: 1, maximum: 500, default: 100}}
    cursor: {name: cursor, in: query, description: The "next" of the page before, schema: {type: string}}
    from: {name: from, in: query, description: A day in UTC or an RFC 3339 time, schema: {type: string}}
    to: {name: to, in: query, description: "The last day, or the time before which the period ends", schema: {type: string}}
    Idempotency-Key: {name: Idempotency-Key, in: header, required: true, description: A repeat gets the first answer, schema: {type: string}}
  responses:
    Refusal:
      description: An RFC 9457 problem. Its code is stable, and further members depend on it.
      content:
        application/problem+json:
          schema:
            type: object
            required: [status, code, detail]
            additionalProperties: true
            properties: {type: {type: string}, title: {type: string}, status: {type: integer}, code: {type: string}, detail: {type: string}}
  schemas:
    Role: {type: string, enum: [viewer, operator, auditor, admin]}
    Action: {type: string, enum: [preserve, reissue, retry, compensate, cancel, handled, dismiss]}
    Risk: {type: string, enum: [may_have_been_sent, already_sent, same_content, same_event, no_longer_wanted, stale, key_may_have_expired, nothing_sent, already_instructed, may_be_meant, ordered_elsewhere, nothing_left, disputed, amount_unknown, may_return_too_much, not_checked]}
    Fate: {type: string, enum: [succeeded, undone, failed, unknown]}
    Record:
      type: object
      additionalProperties: true
      required: [time]
      properties: {
        type: {type: string}, time: {nullable: true}, receiver: {type: string}, side: {type: string}, caller: {type: string},
        account: {type: string}, operation: {type: string}, key: {type: string}, event_id: {type: string}, event_version: {type: string},
        subject: {type: string}, material: {nullable: true}, content_type: {type: string}, material_hash: {type: string},
        status: {type: integer}, error_code: {type: string}, replayed: {type: boolean}, outcome: {type: string},
        request_id: {type: string}, result_id: {type: string}, state: {type: string}, last_time: {nullable: true},
        attempts: {type: integer}, decision: {type: string}, stored_material: {nullable: true}, stored_hash: {type: string},
        stored_result_id: {type: string}, stored_event_id: {type: string}, stored_event_version: {type: string},
        stored_time: {nullable: true}, stage: {type: string}, effect_id: {type: string}, id: {type: string}, build: {type: string},
        evidence: {$ref: '#/components/schemas/Evidence'}}
    Evidence:
      type: object
      required: [digest, source, received_at, own, voided]
      properties: {
        digest: {type: string}, source: {type: string}, received_at: {type: string, format: date-time}, submission: {type: integer},
        own: {type: boolean}, voided: {type: boolean}}
    Receipt:
      type: object
      required: [accepted, duplicates, rejected]
      properties: {
        accepted: {type: integer}, duplicates: {type: integer}, skipped: {type: integer},
        rejected: {type: array, items: {$ref: '#/components/schemas/Rejected'}}}
    Rejected:
      type: object
      required: [index, field, message]
      properties: {
        index: {type: integer}, row: {type: integer}, field: {type: string}, message: {type: string}}
    Rejection:
      type: object
      required: [source, received_at, index, field, message]
      properties: {
        source: {type: string}, received_at: {type: string, format: date-time}, index: {type: integer}, field: {type: string},
        message: {type: string}, record: {nullable: true}}
    Request:
      type: object
      properties: {
        key: {type: string}, caller: {type: string}, operation: {type: string}, event_id: {type: string}, event_version: {type: string},
        subject: {type: string}, material: {type: string}, content_type: {type: string}, caller_hash: {type: string},
        receiver_hash: {type: string}, time: {type: string, format: date-time}}
    Send:
      type: object
      required: [receiver, request, fate, attempts]
      properties: {
        receiver: {type: string}, account: {type: string}, request: {$ref: '#/components/schemas/Request'},
        fate: {$ref: '#/components/schemas/Fate'}, result_id: {type: string}, state: {type: string}, amount: {type: string},
        attempts: {type: integer}, first: {type: string, format: date-time}, last: {type: string, format: date-time},
        caller_outcome: {type: string}, record: {type: string}, idle: {type: boolean}, run: {type: integer},
        unrecognised: {type: boolean}, underway: {type: boolean}, stood_until: {type: string, format: date-time}, taken_back: {type: boolean},
        booked: {type: boolean}, object: {type: string}, test_mode: {type: boolean}, direction: {$ref: '#/components/schemas/Direction'},
        pending: {$ref: '#/components/schemas/Money'}, disputed: {type: boolean}, refund_in_doubt: {type: boolean},
        failed_refunds: {type: array, items: {type: object, required: [asked, failed], properties: {
          money: {$ref: '#/components/schemas/Money'}, asked: {type: string, format: date-time}, failed: {type: string, format: date-time}}}},
        returns: {type: array, items: {type: object, required: [status, time], properties: {
          id: {type: string}, money: {$ref: '#/components/schemas/Money'}, time: {type: string, format: date-time},
          status: {type: string, enum: [refunded, pending, failed, cancelled, disputed, charged_back, dispute_won]}}}},
        money: {$ref: '#/components/schemas/Money'}, returned: {$ref: '#/components/schemas/Money'}}
    Money:
      type: object
      description: In major units, such as "120.00". The amount of a case or a send is the number as the request wrote it.
      properties: {amount: {type: string}, currency: {type: string}}
    Direction: {type: string, enum: [in, out, none]}
    Refund:
      type: object
      description: A part of one result, in major units.
      required: [result_id, amount, currency]
      properties: {result_id: {type: string}, amount: {type: string}, currency: {type: string}}
    Clue:
      type: object
      required: [clue, text]
      properties: {clue: {type: string}, text: {type: string}}
    Difference:
      type: object
      required: [path, class]
      properties: {
        path: {type: string}, class: {type: string, enum: [volatile, cosmetic, material]}, stored: {nullable: true},
        incoming: {nullable: true}}
    Result:
      type: object
      required: [id]
      properties: {
        id: {type: string}, key: {type: string}, time: {type: string, format: date-time}, state: {type: string}, amount: {type: string},
        reissued: {type: boolean}, booked: {type: boolean}, holds: {$ref: '#/components/schemas/Money'},
        told: {type: boolean}, money: {$ref: '#/components/schemas/Money'}, returned: {$ref: '#/components/schemas/Money'}}
    Case:
      type: object
      required: [id, state, version, kind, cause, recommended, receiver, account, caller, operation, keys, event_id, subject, fate, sent_as, differences, attempts, first, last, headline, summary, advice, repair, incoming, original, problem, opened_at, updated_at, live, record_count, decisions]
      properties: {
        id: {type: string}, state: {type: string, enum: [open, awaiting_approval, awaiting_caller, resolved, cleared]},
        version: {type: integer}, kind: {type: string}, cause: {type: string}, recommended: {type: string}, receiver: {type: string},
        account: {type: string}, caller: {type: string}, operation: {type: string}, keys: {type: array, items: {type: string}},
        event_id: {type: string}, subject: {type: string}, amount: {type: string}, fate: {$ref: '#/components/schemas/Fate'},
        sent_as: {type: string}, differences: {type: array, items: {$ref: '#/components/schemas/Difference'}}, attempts: {type: integer},
        first: {type: string, format: date-time}, last: {type: string, format: date-time}, builds: {type: array, items: {type: string}},
        headline: {type: string}, summary: {type: string}, advice: {type: string}, repair: {type: string},
        generic_profile: {type: boolean}, incoming: {$ref: '#/components/schemas/Request'}, original: {$ref: '#/components/schemas/Send'},
        sends: {type: array, items: {$ref: '#/components/schemas/Send'}}, stage: {type: string},
        effects: {type: array, items: {$ref: '#/components/schemas/Result'}}, cancelled: {type: boolean}, problem: {type: string},
        attention: {type: string}, assignee: {$ref: '#/components/schemas/Named'}, opened_at: {type: string, format: date-time},
        updated_at: {type: string, format: date-time}, closed_at: {type: string, format: date-time},
        clues: {type: array, items: {$ref: '#/components/schemas/Clue'}},
        route: {type: string}, money: {$ref: '#/components/schemas/Money'}, keep: {type: string}, may_be_meant: {type: boolean}, undone: {type: integer},
        object: {type: string, description: 'What the request makes, such as payment, refund or message'},
        direction: {$ref: '#/components/schemas/Direction'}, test_mode: {type: boolean}, put_right: {type: boolean, description: Cleared since the excess went back before anyone decided}, may_be_separate: {type: boolean},
        owed: {$ref: '#/components/schemas/Money'}, overpaid: {$ref: '#/components/schemas/Money'},
        reverse: {type: array, items: {type: string}}, refund: {type: array, items: {$ref: '#/components/schemas/Refund'}},
        perhaps_sent: {type: array, items: {$ref: '#/components/schemas/Send'}},
        live: {type: array, items: {$ref: '#/components/schemas/Result'}},
        reissued: {type: array, items: {$ref: '#/components/schemas/Send'}}, record_count: {type: integer},
        overcharge: {$ref: '#/components/schemas/Overcharge'}, tickets: {type: array, items: {type: string}},
        decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}},
        records: {type: array, items: {$ref: '#/components/schemas/Record'}},
        events: {type: array, items: {$ref: '#/components/schemas/Event'}},
        options: {type: array, items: {$ref: '#/components/schemas/Option'}}, channel: {type: string, enum: [webhook, fetch, none]},
        caller_reachable: {type: boolean, description: The caller has a working endpoint or has fetched in the last hour},
        silent_sources: {type: array, items: {$ref: '#/components/schemas/SilentSource'}}, hold: {$ref: '#/components/schemas/Hold'},
        connection: {$ref: '#/components/schemas/Asking'}, look_up: {$ref: '#/components/schemas/LookUp'}}
    Event:
      type: object
      required: [time, kind, text]
      properties: {
        time: {type: string, format: date-time}, kind: {type: string}, person: {type: string}, text: {type: string}}
    Option:
      type: object
      required: [action, risks, needs_approval]
      properties: {
        action: {$ref: '#/components/schemas/Action'}, risks: {type: array, items: {$ref: '#/components/schemas/Risk'}},
        needs_approval: {type: boolean}, being_reversed: {type: array, description: Results that it would be the risk nothing_left to keep, items: {type: string}}, refused: {type: string}, detail: {type: string}}
    SilentSource:
      type: object
      required: [name]
      properties: {
        name: {type: string}, last_seen: {type: string, format: date-time}}
    Hold:
      type: object
      required: [by, at, reason]
      properties: {
        by: {type: string}, at: {type: string, format: date-time}, reason: {type: string}}
    Named:
      type: object
      required: [id, name]
      properties: {
        id: {type: string}, name: {type: string}}
    Decision:
      type: object
      required: [id, case_id, case_version, action, status, reason, acknowledged, decided_by, decided_at]
      properties: {
        id: {type: string}, case_id: {type: string}, case_version: {type: integer}, action: {$ref: '#/components/schemas/Action'},
        status: {type: string, enum: [proposed, in_force, replaced, rejected, lapsed]}, reason: {type: string},
        acknowledged: {type: array, items: {$ref: '#/components/schemas/Risk'}}, keep: {type: string},
        refund: {type: array, items: {$ref: '#/components/schemas/Refund'}}, returns: {$ref: '#/components/schemas/Money'},
        reverse: {type: array, items: {type: string}}, event_id: {type: string}, key: {type: string}, decided_by: {type: string},
        decided_at: {type: string, format: date-time}, reviewed_by: {type: string}, reviewed_at: {type: string, format: date-time},
        ended: {type: object, required: [how, by, time], description: "A proposal that its author withdrew has the status rejected", properties: {
          how: {type: string, enum: [rejected, withdrawn, reopened]}, by: {type: string}, time: {type: string, format: date-time}, reason: {type: string}}},
        instruction: {$ref: '#/components/schemas/Delivery'}, basis: {$ref: '#/components/schemas/Basis'}}
    Basis:
      type: object
      description: The finding and the advice on which a decision was made. The case has today's.
      required: [kind, cause, fate, recommended]
      properties: {
        kind: {type: string}, cause: {type: string}, fate: {type: string}, recommended: {type: string}}
    Delivery:
      type: object
      required: [caller, status, expires_at, tries]
      properties: {
        caller: {type: string}, status: {type: string, enum: [waiting, delivered, withdrawn, expired, obeyed]},
        expires_at: {type: string, format: date-time}, fetched_at: {type: string, format: date-time},
        delivered_at: {type: string, format: date-time}, tries: {type: array, items: {$ref: '#/components/schemas/Try'}},
        caller_not_told: {type: boolean, description: Nothing is taking it to the caller},
        held: {type: boolean, description: It waits for an admin to release it}, handed_over_by: {type: string},
        refunds: {type: array, description: There if Samekey carries it out itself, items: {$ref: '#/components/schemas/OwnRefund'}}}
    Try:
      type: object
      required: [time]
      properties: {
        time: {type: string, format: date-time}, status: {type: integer}, error: {type: string}}
    Instruction:
      type: object
      required: [type, timestamp, data]
      properties: {
        type: {type: string}, timestamp: {type: string, format: date-time}, data: {$ref: '#/components/schemas/InstructionData'}}
    InstructionData:
      type: object
      required: [decision_id, case_id, receiver, account, operation, original, replaces, reason, decided_by]
      properties: {
        decision_id: {type: string}, case_id: {type: string}, receiver: {type: string}, account: {type: string}, operation: {type: string},
        original: {type: object, additionalProperties: {nullable: true}}, replaces: {type: object, additionalProperties: {nullable: true}},
        sent_as: {type: string}, event_id: {type: string}, key: {type: string}, material: {nullable: true}, content_type: {type: string},
        under_way: {type: array, items: {type: string}}, calls_off: {type: array, items: {type: string}},
        refunded: {type: array, description: What Samekey has had refunded itself, items: {type: object, properties: {
          result_id: {type: string}, amount: {type: string}, currency: {type: string}}}},
        redacted: {type: array, items: {type: string}}, not_after: {type: string, format: date-time}, stage: {type: string},
        keep: {type: string}, reverse: {type: array, items: {type: string}}, reason: {type: string}, decided_by: {type: string},
        refund: {type: array, items: {$ref: '#/components/schemas/Refund'}}, approved_by: {type: string}}
    Bulk:
      type: object
      required: [id, state, by, created_at, cases, decided, skipped]
      properties: {
        id: {type: string}, state: {type: string, enum: [draft, running, stopped, done]}, by: {$ref: '#/components/schemas/Named'},
        created_at: {type: string, format: date-time}, action: {$ref: '#/components/schemas/BulkAction'}, reason: {type: string},
        acknowledge: {type: array, items: {$ref: '#/components/schemas/Risk'}}, per_minute: {type: integer}, cases: {type: integer},
        decided: {type: integer, description: "The decisions made or reviewed, those awaiting_approval and not_approved among them"},
        awaiting_approval: {type: integer}, not_approved: {type: integer}, caller_not_told: {type: integer},
        skipped: {type: array, items: {$ref: '#/components/schemas/Skip'}},
        will_decide: {type: integer, description: "In a preview, the count with the risks that the query acknowledges"},
        risks: {type: object, additionalProperties: {type: integer}}, need_approval: {type: integer}, refunded_by_samekey: {type: integer},
        returns: {type: array, items: {$ref: '#/components/schemas/Money'}}, recovers: {type: array, items: {$ref: '#/components/schemas/Money'}},
        unacknowledged: {type: array, items: {$ref: '#/components/schemas/Skip'}},
        against_advice: {type: array, items: {$ref: '#/components/schemas/Skip'}},
        proposals: {type: array, items: {$ref: '#/components/schemas/ProposalGroup'}}}
    BulkAction: {type: string, enum: [preserve, reissue, retry, compensate, cancel, handled, dismiss, approve, reject]}
    ProposalGroup:
      type: object
      required: [action, by, reason, cases]
      properties: {
        action: {$ref: '#/components/schemas/Action'}, by: {type: string}, reason: {type: string}, cases: {type: integer}}
    Skip:
      type: object
      required: [case_id, code, detail]
      properties: {
        case_id: {type: string}, code: {type: string}, detail: {type: string}, subject: {type: string}, headline: {type: string}}
    Problem:
      type: object
      required: [id, status, caller, receiver, operation, kind, cause, cases, open, first_seen, last_seen, trend]
      properties: {
        id: {type: string}, status: {type: string, enum: [active, repaired, regressed]}, caller: {type: string}, receiver: {type: string},
        operation: {type: string}, kind: {type: string}, cause: {type: string}, paths: {type: array, items: {type: string}},
        stage: {type: string}, cases: {type: integer}, open: {type: integer}, first_seen: {type: string, format: date-time},
        last_seen: {type: string, format: date-time}, repaired_at: {type: string, format: date-time}, repaired_by: {type: string},
        trend: {type: array, items: {$ref: '#/components/schemas/Day'}},
        builds: {type: array, items: {$ref: '#/components/schemas/Build'}}, repair: {type: string}, brief: {type: string},
        money: {type: array, items: {$ref: '#/components/schemas/Total'}},
        clues: {type: array, items: {type: object, required: [clue, text, cases], properties: {clue: {type: string}, text: {type: string}, cases: {type: integer}}}},
        latest_cases: {type: array, items: {$ref: '#/components/schemas/Case'}}}
    Overcharge:
      type: object
      description: Amounts are in major units, such as "120.00". The excess is what was returned plus what is owed. What was paid out in excess is overpaid until it is recovered.
      required: [currency, excess, returned, owed, overpaid, recovered]
      properties: {
        currency: {type: string}, excess: {type: string}, returned: {type: string}, owed: {type: string},
        overpaid: {type: string}, recovered: {type: string}}
    Total:
      type: object
      required: [month, currency, excess, returned, owed, overpaid, recovered]
      properties: {
        month: {type: string, example: 2026-10}, currency: {type: string}, excess: {type: string}, returned: {type: string}, owed: {type: string},
        overpaid: {type: string}, recovered: {type: string}}
    Day:
      type: object
      required: [day, cases]
      properties: {
        day: {type: string, format: date-time}, cases: {type: integer}, kinds: {type: object, additionalProperties: {type: integer}}}
    Build:
      type: object
      required: [name, cases]
      properties: {
        name: {type: string}, cases: {type: integer}}
    Overview:
      type: object
      required: [records, pending, states, open, trend, time_to_resolve, top_problems, silent_sources, failing_endpoints]
      properties: {
        records: {type: integer}, pending: {type: integer}, states: {type: object, additionalProperties: {type: integer}},
        open: {type: array, items: {$ref: '#/components/schemas/Backlog'}},
        trend: {type: array, items: {$ref: '#/components/schemas/Day'}}, time_to_resolve: {$ref: '#/components/schemas/Resolution'},
        top_problems: {type: array, items: {$ref: '#/components/schemas/Problem'}},
        silent_sources: {type: array, items: {$ref: '#/components/schemas/Silence'}},
        failing_endpoints: {type: array, items: {$ref: '#/components/schemas/Failure'}}}
    Backlog:
      type: object
      required: [kind, cases, under_an_hour, an_hour_to_a_day, a_day_to_a_week, over_a_week]
      properties: {
        kind: {type: string}, cases: {type: integer}, under_an_hour: {type: integer}, an_hour_to_a_day: {type: integer},
        a_day_to_a_week: {type: integer}, over_a_week: {type: integer}}
    Resolution:
      type: object
      required: [cases, mean_seconds, bands]
      properties: {
        cases: {type: integer}, mean_seconds: {type: integer}, bands: {type: array, items: {$ref: '#/components/schemas/Band'}}}
    Band:
      type: object
      required: [cases]
      properties: {
        under_seconds: {type: integer}, cases: {type: integer}}
    Silence:
      type: object
      required: [source, last_seen, longest_pause_seconds]
      properties: {
        source: {type: string}, last_seen: {type: string, format: date-time}, longest_pause_seconds: {type: integer}}
    Failure:
      type: object
      required: [caller, since]
      properties: {
        caller: {type: string}, since: {type: string, format: date-time}}
    Score:
      type: object
      required: [caller, receiver, duplicate_effects, key_coverage, retention_margin, business_identity, changed_payloads]
      properties: {
        caller: {type: string}, receiver: {type: string}, duplicate_effects: {$ref: '#/components/schemas/DuplicateEffects'},
        key_coverage: {$ref: '#/components/schemas/KeyCoverage'}, retention_margin: {$ref: '#/components/schemas/RetentionMargin'},
        business_identity: {$ref: '#/components/schemas/BusinessIdentity'},
        changed_payloads: {$ref: '#/components/schemas/ChangedPayloads'}}
    DuplicateEffects:
      type: object
      required: [name, grade, finding, extra, possible, checked]
      properties: {
        name: {type: string}, grade: {type: string, enum: [unmeasured, pass, warn, fail]}, finding: {type: string},
        kinds: {type: array, items: {type: string}}, causes: {type: array, items: {type: string}}, extra: {type: integer}, undone: {type: integer},
        possible: {type: integer}, checked: {type: integer}, unchecked: {type: integer}, likely: {type: integer}}
    KeyCoverage:
      type: object
      required: [name, grade, finding, attempts, keyed, operations]
      properties: {
        name: {type: string}, grade: {type: string, enum: [unmeasured, pass, warn, fail]}, finding: {type: string},
        kinds: {type: array, items: {type: string}}, causes: {type: array, items: {type: string}}, attempts: {type: integer},
        keyed: {type: integer}, operations: {type: array, items: {$ref: '#/components/schemas/Coverage'}}}
    Coverage:
      type: object
      required: [operation, attempts, keyed]
      properties: {
        operation: {type: string}, attempts: {type: integer}, keyed: {type: integer}}
    RetentionMargin:
      type: object
      required: [name, grade, finding, retention_seconds, retention_assumed, longest_retry_seconds, retry_horizon_seconds]
      properties: {
        name: {type: string}, grade: {type: string, enum: [unmeasured, pass, warn, fail]}, finding: {type: string},
        kinds: {type: array, items: {type: string}}, causes: {type: array, items: {type: string}}, retention_seconds: {type: number},
        retention_assumed: {type: boolean}, longest_retry_seconds: {type: number}, retry_horizon_seconds: {type: number}}
    BusinessIdentity:
      type: object
      required: [name, grade, finding, keys, keys_naming_event, retried_events, kept_one_key]
      properties: {
        name: {type: string}, grade: {type: string, enum: [unmeasured, pass, warn, fail]}, finding: {type: string},
        kinds: {type: array, items: {type: string}}, causes: {type: array, items: {type: string}}, keys: {type: integer},
        keys_naming_event: {type: integer}, retried_events: {type: integer}, kept_one_key: {type: integer}}
    ChangedPayloads:
      type: object
      required: [name, grade, finding, refused, swallowed, executed_again]
      properties: {
        name: {type: string}, grade: {type: string, enum: [unmeasured, pass, warn, fail]}, finding: {type: string},
        kinds: {type: array, items: {type: string}}, causes: {type: array, items: {type: string}}, refused: {type: integer},
        swallowed: {type: integer}, executed_again: {type: integer}}
    AuditEntry:
      type: object
      required: [index, time, person_id, person, action, target]
      properties: {
        index: {type: integer}, time: {type: string, format: date-time}, person_id: {type: string}, person: {type: string},
        action: {type: string}, target: {type: string}, facts: {type: object, additionalProperties: {type: string}},
        private: {type: object, additionalProperties: {type: string}}}
    Source:
      type: object
      required: [name, disabled, created_at, records]
      properties: {
        name: {type: string}, side: {type: string}, caller: {type: string}, receiver: {type: string}, disabled: {type: boolean},
        created_at: {type: string, format: date-time}, records: {type: integer}, last_seen: {type: string, format: date-time},
        previous_valid_until: {type: string, format: date-time}, has_provider_secret: {type: boolean},
        format: {type: string}, jq: {type: string}, map: {type: object}, map_value: {type: object},
        timezone: {type: string}, date_order: {type: string}, encoding: {type: string}, escapes: {type: string}}
    Reading:
      type: object
      additionalProperties: true
      description: How a source is read. The members are named after the flags for files.
      properties: {
        format: {type: string}, provider_secret: {type: string, writeOnly: true}, jq: {type: string},
        map: {description: 'Columns or JSON Pointers by field, or a list of FIELD=COLUMN', oneOf: [{type: object, additionalProperties: {type: string}}, {type: array, items: {type: string}}]},
        map_value: {description: 'Values by field and word, or a list of FIELD:WORD=VALUE', oneOf: [{type: object}, {type: array, items: {type: string}}]},
        timezone: {type: string}, date_order: {type: string}, encoding: {type: string}, escapes: {type: string}}
    SourceNote:
      type: object
      required: [source, reason, times, last_at]
      properties: {
        source: {type: string}, status: {type: integer, description: That of requests refused whole. Skipped items have none},
        reason: {type: string}, times: {type: integer}, last_at: {type: string, format: date-time}}
    Credentials:
      type: object
      required: [name, token, signing_secret]
      properties: {
        name: {type: string}, token: {type: string}, signing_secret: {type: string},
        provider_secret_removed: {type: boolean}}
    ConnectionChange:
      type: object
      properties: {
        provider: {type: string, description: "stripe, twilio, increase or generic. A receiver of another name needs that profile in the configuration"},
        url: {type: string, description: The provider's own by default. Changing it needs the keys again. Redirects are not followed},
        read_key: {type: string, description: With provider it is all that a new connection needs. A generic receiver needs url too and gets this as a bearer token},
        since: {type: string, format: date-time, description: Where the history begins. By default 90 days ago},
        refund_key: {type: string, description: Lets Samekey refund. An empty one removes it},
        event_id_from: {type: string, description: "A JSON Pointer to the order's field, such as /metadata/order_id. An empty one says that there is none. Changing it reads the history again, and voids what was read with another"},
        daily_limit: {type: array, description: How much may be ordered refunded in any 24 hours without a second person, items: {$ref: '#/components/schemas/Money'}}}
    Connection:
      type: object
      required: [name, provider, url, since, test_mode, refunds, caught_up, done, results, complete, gaps, refunds_paused]
      properties: {
        name: {type: string}, provider: {type: string}, url: {type: string}, since: {type: string, format: date-time},
        event_id_from: {type: string, nullable: true}, daily_limit: {type: array, items: {$ref: '#/components/schemas/Money'}},
        test_mode: {type: boolean}, refunds: {type: boolean}, refunds_paused: {type: boolean},
        failure: {type: string, description: Why the provider could last not be asked. Reading goes on from the same place once that is mended},
        failed_at: {type: string, format: date-time},
        refund_failure: {type: string, description: Why the provider takes no refund with the refund key. Refunds wait meanwhile},
        caught_up: {type: boolean, description: All has been read but the latest minutes}, done: {type: number}, results: {type: integer},
        complete: {type: array, description: The times that have been read whole, items: {type: object, properties: {from: {type: string, format: date-time}, to: {type: string, format: date-time}}}},
        gaps: {type: array, description: The times that could not be read. Older ones are read meanwhile, items: {type: object, required: [stream, from, to, reason], properties: {
          stream: {type: string}, from: {type: string, format: date-time}, to: {type: string, format: date-time},
          reason: {type: string}, next_try: {type: string, format: date-time}}}}}
    Proposal:
      type: object
      required: [sampled, fields]
      properties: {
        sampled: {type: integer},
        fields: {type: array, items: {type: object, properties: {
          event_id_from: {type: string}, examples: {type: array, items: {type: string}}, likely: {type: boolean},
          payments: {type: integer}, values: {type: integer}, repeated: {type: integer}, mixed: {type: integer}}}}}
    Pause: {type: object, required: [paused], properties: {paused: {type: boolean}}}
    Asking:
      type: object
      properties: {
        unreachable: {type: boolean}, refunds: {type: boolean}, refunds_paused: {type: boolean},
        allowance: {$ref: '#/components/schemas/Money'}}
    LookUp:
      type: object
      properties: {looked_at: {type: string, format: date-time}, cannot_tell: {type: string}, next_at: {type: string, format: date-time}}
    OwnRefund:
      type: object
      description: A refund that Samekey makes itself. Its tries are records of the caller (samekey). Afterwards the caller gets an instruction with keep and refunded, and nothing to reverse
      required: [result_id, amount, currency, status, tries]
      properties: {
        result_id: {type: string}, amount: {type: string}, currency: {type: string},
        status: {type: string, enum: [waiting, unsure, made, refused, called_off]},
        key: {type: string}, refund_id: {type: string}, tries: {type: integer}, tried_at: {type: string, format: date-time},
        failure: {type: string}, too_much: {$ref: '#/components/schemas/Money'}}
    Caller:
      type: object
      required: [name, webhook_url, gone, waiting]
      properties: {
        name: {type: string}, webhook_url: {type: string}, gone: {type: boolean}, failing_since: {type: string, format: date-time},
        waiting: {type: integer}, held: {type: integer}, saved: {type: boolean}, last_failure: {type: string},
        fetched_at: {type: string, format: date-time}}
    AlertTarget:
      type: object
      required: [name, format, host]
      properties: {
        name: {type: string}, format: {type: string, enum: [webhook, slack]}, host: {type: string}, last_error: {type: string},
        waiting: {type: integer}, given_up: {type: integer},
        last_tried_at: {type: string, format: date-time}, cases: {$ref: '#/components/schemas/Subscription'}}
    Subscription:
      type: object
      description: >-
        Which events of cases a target takes. Left out, it stays as it was. `case.opened` is sent when a case first
        matches, or is reopened. `case.resolved` has the state `resolved`, `cleared`, or `merged` with `merged_into`.
        `case.overdue` is sent once, when a case has been unfinished for longer than the setting `overdue` allows.
        With `least`, cases without money are left out, and those in a currency that it does not name are all sent.
      properties: {
        events: {type: array, items: {type: string, enum: [case.opened, case.resolved, case.overdue]}},
        kinds: {type: array, items: {type: string}}, least: {type: array, items: {$ref: '#/components/schemas/Money'}},
        name_customers: {type: boolean}}
    SetAside:
      type: object
      required: [reason, since, receiver, key]
      properties: {
        reason: {type: string}, since: {type: string, format: date-time}, receiver: {type: string}, key: {type: string}}
    Submission:
      type: object
      required: [id, kind, name, submitted_by, submitted_at]
      properties: {
        id: {type: integer}, kind: {type: string, enum: [import, verification]}, name: {type: string}, submitted_by: {type: string},
        submitted_at: {type: string, format: date-time}, voided_by: {type: string}, voided_at: {type: string, format: date-time},
        accepted: {type: integer}, duplicates: {type: integer}, rejected: {type: integer}, skipped: {type: integer}}
    Erasure:
      type: object
      required: [pseudonym, records, cases, unfinished_cases, held_cases]
      properties: {
        id: {type: string}, erased_at: {type: string, format: date-time}, pseudonym: {type: string}, records: {type: integer},
        cases: {type: array, items: {type: string}}, unfinished_cases: {type: array, items: {type: string}},
        held_cases: {type: array, items: {type: string}},
        other_cases: {type: array, items: {type: string}, description: "Other customers' cases, which lose only what they have of this one"},
        mentions: {type: integer}, rejected_records: {type: integer}, uploads: {type: integer},
        kept: {type: array, description: Where the subject's name still stands, items: {type: object, required: [place, count, why], properties: {
          place: {type: string, enum: [identifiers, other_records, held_cases, unsure_texts, audit_log]}, count: {type: integer}, why: {type: string},
          cases: {type: array, items: {type: string}}}}},
        names: {type: array, items: {type: string}, description: "Before it is confirmed, the customer's other ids and spellings, which go too"},
        shared_names: {type: array, items: {type: string}, description: "Before it is confirmed, ids that someone else has too, which stay elsewhere"},
        preview: {type: array, description: "Whose the first 50 cases are, before it is confirmed", items: {type: object, properties: {
          id: {type: string}, subject: {type: string}, headline: {type: string}, own: {type: boolean}}}}}
    Configuration:
      type: object
      required: [version, yaml]
      properties: {version: {type: integer}, yaml: {type: string}}
    ConfigurationPreview:
      type: object
      required: [version, difference, warnings]
      properties:
        version: {type: integer, description: The one in force}
        difference: {type: string, description: "A unified diff from that one, for admins"}
        warnings: {type: array, items: {type: string}}
        cases:
          type: object
          description: Left out if counting took too long
          required: [opens, clears, changes, by_cause, records, whole]
          properties: {
            opens: {type: integer}, opens_later: {type: integer}, clears: {type: integer}, changes: {type: integer}, records: {type: integer},
            whole: {type: boolean, description: False if the figures are of the latest records only}, since: {type: string, format: date-time},
            by_cause: {type: array, items: {type: object, properties: {
              kind: {type: string}, cause: {type: string}, opens: {type: integer}, clears: {type: integer}, changes: {type: integer}}}}}
    Question:
      type: object
      required: [id, about, receiver, operation, text]
      properties: {
        id: {type: string}, about: {type: string, enum: [state, repeats, order, read, result, result_id, replay, answer, identity]}, receiver: {type: string}, operation: {type: string},
        text: {type: string}, subjects: {type: array, items: {type: string}}, affected: {type: integer}, of: {type: integer},
        thing: {type: string}, gap_seconds: {type: number}, once_per: {type: string}, each: {type: string},
        fresh: {type: array, items: {type: string}}, also: {type: string}, loose: {type: boolean}, status: {type: integer}, code: {type: string},
        other_events: {type: integer, description: How many of the repeats are for two different events},
        says: {type: string}, state: {type: string}, count: {type: integer}, field: {type: string, enum: [event_id, subject]}, path: {type: string},
        examples: {type: array, description: "Values of the path, or pairs of records", items: {oneOf: [{type: string}, {type: array, items: {type: object, additionalProperties: true}}]}},
        answers: {type: array, description: Only on a single question, items: {type: object, required: [answer, writes], properties: {
          answer: {type: string, enum: [bug, normal, expected, conflict, in_flight, rejected, "yes", "no", neither, settled, underway, idle, undone]}, writes: {type: string},
          refused: {type: string, description: Why it has to be added by hand}, preview: {$ref: '#/components/schemas/ConfigurationPreview'}}}}}
    Person:
      type: object
      required: [id, name, email, role, status, single_sign_on, created_at]
      properties: {
        id: {type: string}, name: {type: string}, email: {type: string}, role: {$ref: '#/components/schemas/Role'},
        status: {type: string, enum: [active, invited, disabled]}, single_sign_on: {type: boolean},
        link_expires_at: {type: string, format: date-time, description: "Of their invitation or reset. Without one, or after it, someone who is invited needs a new link"},
        created_at: {type: string, format: date-time}, last_sign_in_at: {type: string, format: date-time}}
    Invitation:
      type: object
      required: [person, link, expires_at]
      properties: {
        person: {$ref: '#/components/schemas/Person'}, link: {type: string}, expires_at: {type: string, format: date-time}}
    Token:
      type: object
      required: [id, name, role, status, owner_id, owner, created_at]
      properties: {
        id: {type: string}, name: {type: string}, role: {$ref: '#/components/schemas/Role'}, status: {type: string},
        owner_id: {type: string}, owner: {type: string}, created_at: {type: string, format: date-time},
        lapses_at: {type: string, format: date-time},
        expires_at: {type: string, format: date-time}, last_used_at: {type: string, format: date-time}, token: {type: string}}
