openapi: 3.0.3
info:
  title: Samekey
  version: "1"
  description: >-
    Each operation's x-role is the least role that may call it: everyone has what a viewer has, and an
    admin has everything. Later releases may add members to answers, and values to lists of kinds,
    causes and codes.
security: [{token: []}]
paths:
  /ingest/{source}:
    post:
      summary: Store records
      x-role: source
      parameters: [{$ref: '#/components/parameters/source'}]
      description: >-
        A Standard Webhooks signature, or that of the source's provider, may stand in for the token. The body may be gzipped.
        A source with a format or a mapping takes its own shapes.
      requestBody:
        content:
          application/json: {schema: {oneOf: [{$ref: '#/components/schemas/Record'}, {type: array, items: {$ref: '#/components/schemas/Record'}}]}}
          application/x-ndjson: {}
          text/csv: {}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}}
        '422': {description: No record was valid or the source's program was stopped, content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}, application/problem+json: {}}}
        default: {$ref: '#/components/responses/Refusal'}
  /ingest/{source}/v1/traces:
    post:
      summary: Store the HTTP writes among OpenTelemetry spans
      x-role: source
      parameters: [{$ref: '#/components/parameters/source'}]
      description: OTLP/HTTP. Answers are that protocol's, in the encoding of the request.
      requestBody: {content: {application/x-protobuf: {}, application/json: {}}}
      responses:
        '200': {description: An ExportTraceServiceResponse, content: {application/x-protobuf: {}, application/json: {}}}
        default: {description: A google.rpc.Status, content: {application/x-protobuf: {}, application/json: {}}}
  /ingest/{source}/instructions:
    get:
      summary: Fetch the waiting instructions of the source's caller
      x-role: source
      parameters: [{$ref: '#/components/parameters/source'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [instructions], properties: {instructions: {type: array, items: {$ref: '#/components/schemas/Instruction'}}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /ingest/{source}/instructions/{id}/ack:
    post:
      summary: Acknowledge an instruction
      x-role: source
      parameters: [{$ref: '#/components/parameters/source'}, {$ref: '#/components/parameters/id'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/openapi.json:
    get:
      summary: This description
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/me:
    get:
      summary: Whom the token stands for
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [id, name, role], properties: {id: {type: string}, name: {type: string}, role: {$ref: '#/components/schemas/Role'}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/status:
    get:
      summary: How many records are stored, and how many keys are due to be judged
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [records, pending, lag_seconds, set_aside], properties: {records: {type: integer}, pending: {type: integer}, lag_seconds: {type: number}, set_aside: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/overview:
    get:
      summary: Open cases by kind and age, the trend, top problems and outages
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Overview'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/scorecard:
    get:
      summary: The five measures of each caller and receiver
      description: While `counting` is true, the scorecard lacks the latest records, or is empty. Ask again in a moment.
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [scorecard, counting], properties: {scorecard: {type: array, items: {$ref: '#/components/schemas/Score'}}, unseen: {type: array, items: {type: string}}, counted_at: {type: string, format: date-time}, counting: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/search:
    get:
      summary: A customer's requests and cases, or those of a reference, ticket, key or id
      description: >-
        A reference is a word of 3 to 20 characters with a digit in it, a shorter number with the word before it, or a
        code of five or more capitals. Only a record's first eight are indexed, from its key, its event id and values
        of up to 48 bytes. A page has the requests of 50 keys, and the cases of the whole search.
      x-role: viewer
      parameters: [{name: q, in: query, schema: {type: string}}, {name: as, in: query, description: The sense to put first, schema: {type: string, enum: [customer, order, ticket, detail]}}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [sends, cases, partial], properties: {sends: {type: array, items: {$ref: '#/components/schemas/Send'}}, cases: {type: array, items: {$ref: '#/components/schemas/Case'}}, partial: {type: boolean}, answer: {type: string}, doubts: {type: array, items: {type: string}}, others: {type: array, description: Customers who came near, items: {type: string}}, as: {type: string}, aliases: {type: array, description: The customer's other names, items: {type: string}}, also: {type: array, description: What else the text means, items: {type: object, required: [as, answer, cases], properties: {as: {type: string}, answer: {type: string}, cases: {type: array, items: {$ref: '#/components/schemas/Case'}}}}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases:
    get:
      summary: List cases, worst harm first. A period goes by the first attempt
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/cursor'}
        - {name: state, in: query, schema: {type: string}}
        - {name: kind, in: query, schema: {type: string}}
        - {name: cause, in: query, schema: {type: string}}
        - {name: recommended, in: query, schema: {type: string}}
        - {name: receiver, in: query, schema: {type: string}}
        - {name: caller, in: query, description: A name or (unnamed), schema: {type: string}}
        - {name: operation, in: query, schema: {type: string}}
        - {name: problem, in: query, schema: {type: string}}
        - {name: key, in: query, schema: {type: string}}
        - {name: q, in: query, schema: {type: string}}
        - {name: assignee, in: query, schema: {type: string}}
        - {name: instruction, in: query, schema: {type: string, enum: [waiting]}}
        - {name: cleared, in: query, schema: {type: string, enum: ['no']}}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/to'}
        - {name: money, in: query, description: The cases with any of this part of an overcharge, schema: {type: string, enum: [excess, returned, owed, overpaid, recovered]}}
        - {name: currency, in: query, description: That of the overcharge, schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [cases], properties: {cases: {type: array, items: {$ref: '#/components/schemas/Case'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Open a case on a send that a search found
      x-role: operator
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [q, record], properties: {q: {type: string}, record: {type: string}}}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Case'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}:
    get:
      summary: A case with its records, history and options
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Case'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/decisions:
    post:
      summary: Decide a case
      description: |
        It is refused with one of these codes:
        - 409 `stale_case`: the case has changed since `case_version`. One more identical retry is no change.
        - 409 `already_decided`: someone else decided first.
        - 409 `already_issued`: the request already has a new key, or is itself a reissue and must be decided on the
          case that issued it.
        - 409 `case_closed`: later records cleared the case.
        - 409 `idempotency_conflict`: the `Idempotency-Key` was used for another decision.
        - 422 `action_not_offered`: the action does not suit the case.
        - 422 `needs_acknowledgement`: each of the listed `risks` must be named in `acknowledge`.
        - 422 `unsafe_retry`: the key would not prevent a second effect, or the request was reissued, or is a reissue
          that has been called off.
        - 422 `content_erased`: the request was erased and cannot be sent, or its key was and cannot be named.
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [action, reason, case_version], properties: {action: {$ref: '#/components/schemas/Action'}, reason: {type: string}, case_version: {type: integer}, acknowledge: {type: array, items: {$ref: '#/components/schemas/Risk'}}, keep: {type: string, description: "For compensate; the case's own if left out"}}}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Decision'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/verifications:
    post:
      summary: Record what was found at the receiver
      description: >-
        `key` says which send was looked up: its idempotency key or, if it had none, its `record`. It may be left out
        if the case has one key and no reissue. A finding that goes against the records or an earlier finding gets 422
        `needs_acknowledgement` until it has `corrects`. A result that is on record still counts if nothing of it is
        found, since its key may just have expired.
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [found], properties: {found: {type: boolean}, key: {type: string}, result_id: {type: string}, holds: {type: string}, corrects: {type: boolean}, note: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Case'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/notes:
    post:
      summary: Add a note
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/tickets:
    post:
      summary: Link a case to a help desk's ticket, by its reference or URL
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [ticket], properties: {ticket: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Take such a link away
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}, {name: ticket, in: query, required: true, schema: {type: string}}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/assignee:
    put:
      summary: Assign a case, or with no person unassign it
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {person_id: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/reopen:
    post:
      summary: Take back the decision on a resolved case
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/cases/{id}/hold:
    put:
      summary: Put a case under legal hold
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Release a legal hold
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/decisions:
    get:
      summary: List decisions, oldest first, as JSON or with format=csv as a file
      x-role: auditor
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/cursor'}
        - {name: action, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/to'}
        - {name: format, in: query, schema: {type: string}}
      responses:
        '200': {description: OK, content: {text/csv: {}, application/json: {schema: {type: object, required: [decisions], properties: {decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/decisions/{id}/approve:
    post:
      summary: Approve another person's proposal
      description: >-
        The case is judged again first. One's own proposal gets 403 `own_decision`, and a token counts as the person
        who made it.
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Decision'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/decisions/{id}/reject:
    post:
      summary: Reject a proposal. Any reason becomes a note on the case
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: false, content: {application/json: {schema: {type: object, properties: {reason: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Decision'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/decisions/{id}/send:
    post:
      summary: Send a decision's instruction again now
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/decisions/{id}/handed-over:
    post:
      summary: Note that a person passed a decision on, so that its instruction never goes out
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [overtaken], properties: {overtaken: {type: boolean, description: "The instruction had been withdrawn or had expired, so the team must be told to stop"}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk:
    get:
      summary: The latest bulk decisions, without what they skipped
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [bulk], properties: {bulk: {type: array, items: {$ref: '#/components/schemas/Bulk'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Draft a bulk decision on some cases, or on those that a filter selects
      x-role: operator
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {cases: {type: array, items: {type: string}}, filter: {type: object, additionalProperties: {type: string}}}}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Bulk'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk/{id}:
    get:
      summary: Progress or, for a draft with an action, the preview
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/id'}, {name: action, in: query, schema: {$ref: '#/components/schemas/BulkAction'}}, {name: acknowledge, in: query, schema: {type: array, items: {$ref: '#/components/schemas/Risk'}}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Bulk'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk/{id}/start:
    post:
      summary: Start a draft
      description: >-
        The action `approve` or `reject` answers the proposals that the cases had when they were selected. With
        `compensate`, each case follows its own plan.
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [action], properties: {action: {$ref: '#/components/schemas/BulkAction'}, reason: {type: string, description: Needed except to approve or reject}, acknowledge: {type: array, items: {$ref: '#/components/schemas/Risk'}}, per_minute: {type: integer, description: From 1 to 6000; 300 if left out}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Bulk'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk/{id}/stop:
    post:
      summary: Stop a bulk decision
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Bulk'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk/{id}/resume:
    post:
      summary: Let a stopped bulk decision go on, in your name
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Bulk'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk/{id}/handed-over:
    post:
      summary: Take up to 200 of a run's decisions that nothing is taking or may have taken to their callers, to pass on by hand
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [decisions], properties: {decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/bulk/{id}/review:
    post:
      summary: Draft the approval or rejection of a bulk decision's proposals
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Bulk'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/money:
    get:
      summary: What customers were overcharged, by the month of each case's first attempt and by currency
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/from'}, {$ref: '#/components/parameters/to'}, {name: problem, in: query, schema: {type: string}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [totals], properties: {totals: {type: array, items: {$ref: '#/components/schemas/Total'}}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/problems:
    get:
      summary: List problems; without a status, those that are not repaired
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/cursor'}
        - {name: status, in: query, schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [problems], properties: {problems: {type: array, items: {$ref: '#/components/schemas/Problem'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/problems/{id}:
    get:
      summary: A problem with its builds and repair brief
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Problem'}}}}
        default: {$ref: '#/components/responses/Refusal'}
    patch:
      summary: Mark a problem repaired, or take that back
      x-role: operator
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [repaired], properties: {repaired: {type: boolean}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Problem'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/export:
    get:
      summary: Stream cases with their decisions, as format csv, jsonl, xlsx or bundle
      x-role: auditor
      parameters:
        - {name: format, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/to'}
        - {name: case, in: query, schema: {type: string}}
      responses:
        '200': {description: The file, content: {'*/*': {}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/export/finance:
    get:
      summary: Stream the sheet for finance, with a row for each order in the totals of /money, and those totals by currency
      x-role: auditor
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [xlsx, csv], default: xlsx}}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/to'}
        - {name: problem, in: query, schema: {type: string}}
      responses:
        '200': {description: The file, content: {'*/*': {}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/audit:
    get:
      summary: List the audit log, newest first
      x-role: auditor
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/cursor'}
        - {name: person, in: query, schema: {type: string}}
        - {name: action, in: query, schema: {type: string}}
        - {name: target, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/to'}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [entries], properties: {entries: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/audit/checkpoint:
    get:
      summary: The latest signed checkpoint, and the key that checks it
      x-role: auditor
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [checkpoint, public_key], properties: {checkpoint: {type: string}, public_key: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/sources:
    get:
      summary: List sources
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [sources], properties: {sources: {type: array, items: {$ref: '#/components/schemas/Source'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Make a source
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Reading'}, {type: object, required: [name], properties: {name: {type: string}, side: {type: string, enum: [caller, receiver]}, caller: {type: string}, receiver: {type: string}}}]}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Credentials'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/sources/{name}:
    patch:
      summary: Disable or enable a source, or change how it is read
      description: What is left out stays as it is. An empty value clears a setting.
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: true, content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Reading'}, {type: object, properties: {disabled: {type: boolean}}}]}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Remove a source and free its name. Its records go on counting
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/sources/{name}/notes:
    get:
      summary: Count a source's refused requests and skipped items, by reason
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [notes], properties: {notes: {type: array, items: {$ref: '#/components/schemas/SourceNote'}}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/sources/{name}/read-again:
    post:
      summary: Read a source's rejected records again, under its present settings
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, properties: {accepted: {type: integer}, duplicates: {type: integer}, rejected: {type: integer}, skipped: {type: integer}, not_kept: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/sources/{name}/rotate:
    post:
      summary: Give a source new credentials. Without an overlap, all earlier ones end, and its provider's secret is removed
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {overlap_seconds: {type: integer, description: Up to 30 days}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Credentials'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/connections:
    get:
      summary: List connections
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [connections], properties: {connections: {type: array, items: {$ref: '#/components/schemas/Connection'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/connections/{name}:
    get:
      summary: A receiver's connection, and how far its history is read. It never shows a key
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Connection'}}}}
        default: {$ref: '#/components/responses/Refusal'}
    put:
      summary: Make or change a receiver's connection. What is left out stays as it is. New keys are tried first
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ConnectionChange'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Connection'}}}}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Forget a connection and its keys. What it read stays
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/connections/{name}/fields:
    get:
      summary: Read the latest payments, and list the fields that may name their order
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Proposal'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/refunds/pause:
    get:
      summary: Whether refunds are paused
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Pause'}}}}
        default: {$ref: '#/components/responses/Refusal'}
    put:
      summary: Pause or resume every connection's refunds. Once a pause is answered, no try begins
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Pause'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Pause'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/callers:
    get:
      summary: List callers
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [callers], properties: {callers: {type: array, items: {$ref: '#/components/schemas/Caller'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/callers/{name}:
    put:
      summary: Set where a caller's instructions are posted. Those that are held stay so until they are released
      description: >-
        Up to ten are posted at once, those that never failed first. The endpoint's `Retry-After` can lengthen the
        wait between tries to an hour.
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [webhook_url], properties: {webhook_url: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [signing_secret], properties: {signing_secret: {type: string}, held: {type: integer}, notice: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Forget a caller's endpoint and signing secret
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/callers/{name}/backlog:
    get:
      summary: The oldest of the decisions whose instructions are held for a caller
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [decisions], properties: {decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/callers/{name}/release:
    post:
      summary: Send the held instructions of some decisions or, without a list, all
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: false, content: {application/json: {schema: {type: object, properties: {decisions: {type: array, items: {type: string}}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [released], properties: {released: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/callers/{name}/test:
    post:
      summary: Post a signed test message, which is no instruction, to a caller's endpoint
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [delivered], properties: {delivered: {type: boolean}, error: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/callers/{name}/rotate:
    post:
      summary: Give a caller a new signing secret. Without an overlap, all earlier ones end
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {overlap_seconds: {type: integer, description: Up to 30 days}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [signing_secret], properties: {signing_secret: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/alerts:
    get:
      summary: List where alerts go
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [alerts], properties: {alerts: {type: array, items: {$ref: '#/components/schemas/AlertTarget'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/alerts/{name}:
    put:
      summary: Set where alerts go
      description: |
        A new target needs a `url`, and is a `webhook` unless it says otherwise. One that exists keeps what is left out.

        A webhook's body is `{"type", "timestamp", "data": {"text", "url"}}`, and `data` also has the `problem`,
        `source` or `caller`. For a case it has the `case`, its `kind`, `state` and `money`, and with `name_customers`
        its `subject`, `event_id` and `tickets`. Events may arrive out of order, so go by their `timestamp`.

        `Retry-After` holds back every alert to the target, for up to an hour. After a 410 they wait until it is saved
        again.
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {url: {type: string}, format: {type: string, enum: [webhook, slack]}, cases: {$ref: '#/components/schemas/Subscription'}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [signing_secret], properties: {signing_secret: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      summary: Stop alerts to a target
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/alerts/{name}/test:
    post:
      summary: Post a test message to a target, and say how that went
      x-role: admin
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [delivered], properties: {delivered: {type: boolean}, error: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/configuration:
    get:
      summary: The configuration in force
      x-role: admin
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Configuration'}}}}
        default: {$ref: '#/components/responses/Refusal'}
    put:
      summary: Put a configuration in force in place of the given version
      description: >-
        A mistake is refused as `invalid`, with its `line`, and another version than the one in force as
        `stale_configuration`. Sending the text that is already in force succeeds, so a repeat is safe.
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Configuration'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Configuration'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/configuration/preview:
    post:
      summary: What a configuration would do, without saving it
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [yaml], properties: {yaml: {type: string}, version: {type: integer, description: Ignored}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ConfigurationPreview'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/questions:
    get:
      summary: What the records cannot settle, and the team can
      description: >-
        While `counting` is true, a newer list is on its way. A question that has been answered is not found.
      x-role: viewer
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [questions, counting], properties: {questions: {type: array, items: {$ref: '#/components/schemas/Question'}}, unseen: {type: array, items: {type: string}}, counted_at: {type: string, format: date-time}, counting: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/questions/{id}:
    get:
      summary: A question, with what each answer would write and do
      description: The id case-<id of a duplicate> asks whether repeats are normal on that case's route.
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/id'}, {name: once_per, in: query, description: The time within which a repeat is a bug, schema: {type: string}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Question'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/questions/{id}/answer:
    post:
      summary: Write an answer into the configuration
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [answer, version], properties: {answer: {type: string}, once_per: {type: string}, version: {type: integer, description: That of the answer's preview}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Configuration'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/rejections:
    get:
      summary: List rejected records, newest first
      x-role: admin
      parameters: [{name: source, in: query, schema: {type: string}}, {$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [rejections], properties: {rejections: {type: array, items: {$ref: '#/components/schemas/Rejection'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/set-aside:
    get:
      summary: The latest keys that could not be judged
      x-role: admin
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [set_aside], properties: {set_aside: {type: array, items: {$ref: '#/components/schemas/SetAside'}}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/submissions:
    get:
      summary: The latest imports and verifications
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [submissions], properties: {submissions: {type: array, items: {$ref: '#/components/schemas/Submission'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/submissions/{id}/void:
    post:
      summary: Stop an import or a verification from counting
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/erasures:
    post:
      summary: Preview a subject's erasure or, with confirmed, do it
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [subject], properties: {subject: {type: string}, confirmed: {type: boolean}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Erasure'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/colleagues:
    get:
      summary: The people to whom cases can be assigned
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [colleagues], properties: {colleagues: {type: array, items: {$ref: '#/components/schemas/Named'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/people:
    get:
      summary: List people
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [people], properties: {people: {type: array, items: {$ref: '#/components/schemas/Person'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Invite a person
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [name, email, role], properties: {name: {type: string}, email: {type: string}, role: {$ref: '#/components/schemas/Role'}}}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Invitation'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/people/{id}:
    get:
      summary: One person
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
        default: {$ref: '#/components/responses/Refusal'}
    patch:
      summary: Correct a person's name or email
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {name: {type: string}, email: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/people/{id}/role:
    put:
      summary: Change a person's role
      description: >-
        Demoting an admin stops the links that they made. The last admin who has signed in cannot be demoted or
        disabled.
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [role], properties: {role: {$ref: '#/components/schemas/Role'}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/people/{id}/disable:
    post:
      summary: End a person's sessions and tokens
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/people/{id}/enable:
    post:
      summary: Let a person sign in again
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/people/{id}/reset-password:
    post:
      summary: Make a link with which a person chooses a password
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Invitation'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/tokens:
    get:
      summary: List tokens
      x-role: admin
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [tokens], properties: {tokens: {type: array, items: {$ref: '#/components/schemas/Token'}}, next: {type: string}}}}}}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      summary: Make a token, which is shown this once
      description: >-
        If its maker uses single sign-on, it stops at `lapses_at`, 30 days after their latest sign-in, and works again
        at their next.
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [name, role], properties: {name: {type: string}, role: {$ref: '#/components/schemas/Role'}, expires_at: {type: string, format: date-time}}}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}}
        default: {$ref: '#/components/responses/Refusal'}
  /api/v1/tokens/{id}:
    delete:
      summary: Revoke a token
      x-role: admin
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}}
        default: {$ref: '#/components/responses/Refusal'}
