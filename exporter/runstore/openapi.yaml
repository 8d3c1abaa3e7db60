openapi: 3.0.3
info:
  title: runfailure run store
  version: "1"
  license: {name: Apache-2.0}
  description: >-
    The latest verdict of each agent run. With metadata_keys configured, every request carries
    those keys as headers and sees only that tenant. Later versions may add fields and enum values.
servers:
  - url: http://127.0.0.1:4319/api/v1
paths:
  /runs:
    get:
      operationId: listRuns
      summary: List runs that have a verdict, the last to end first
      parameters:
        - $ref: "#/components/parameters/verdict"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/agent"
        - $ref: "#/components/parameters/service"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/problem"
        - $ref: "#/components/parameters/reply"
        - $ref: "#/components/parameters/silent"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/unresolved_tool"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/RunList"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /runs/{id}:
    get:
      operationId: getRun
      summary: Get a run's verdict, or wait for it
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/id_in_query"
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The report. Its run.id differs from the id asked for if that one was superseded or is a trace id.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        "202": {$ref: "#/components/responses/Pending"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Ambiguous"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteRun
      summary: Forget the run that the id leads to
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/id_in_query"
      responses:
        "204": {description: Forgotten.}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Ambiguous"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /runs/{id}/calls:
    get:
      operationId: listCalls
      summary: Get a run's trajectory
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/id_in_query"
        - $ref: "#/components/parameters/outcome"
      responses:
        "200":
          description: The calls, in order.
          content: {application/json: {schema: {$ref: "#/components/schemas/CallList"}}}
        "202": {$ref: "#/components/responses/Pending"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Ambiguous"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /tools:
    get:
      operationId: rankTools
      summary: Rank tools by the runs that they left unresolved
      parameters:
        - $ref: "#/components/parameters/verdict"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/agent"
        - $ref: "#/components/parameters/service"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/problem"
        - $ref: "#/components/parameters/reply"
        - $ref: "#/components/parameters/silent"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The tools that failed, worst first.
          content: {application/json: {schema: {$ref: "#/components/schemas/ToolList"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /problems:
    get:
      operationId: listProblems
      summary: List the problems of the runs that the filters select
      parameters:
        - $ref: "#/components/parameters/verdict"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/reply"
        - $ref: "#/components/parameters/silent"
        - $ref: "#/components/parameters/agent"
        - $ref: "#/components/parameters/service"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/unresolved_tool"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/problem"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The problems, by default most runs first.
          content: {application/json: {schema: {$ref: "#/components/schemas/ProblemList"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /problems/{id}:
    get:
      operationId: getProblem
      summary: Get a problem, with its share of each version's runs
      parameters:
        - $ref: "#/components/parameters/problem_id"
        - $ref: "#/components/parameters/verdict"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/reply"
        - $ref: "#/components/parameters/silent"
        - $ref: "#/components/parameters/agent"
        - $ref: "#/components/parameters/service"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/unresolved_tool"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
      responses:
        "200":
          description: The problem.
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      operationId: changeProblem
      summary: Mute, resolve or reopen a problem
      parameters:
        - $ref: "#/components/parameters/problem_id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StateChange"}}}
      responses:
        "200":
          description: The problem as it is now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /changes:
    get:
      operationId: listChanges
      summary: Read every report, revisions too, in the order stored
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The next reports. There are none when the reader has caught up.
          content: {application/json: {schema: {$ref: "#/components/schemas/ChangeList"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /checkpoints/{id}:
    get:
      operationId: getCheckpoint
      summary: Get the answer to a checkpoint, or wait for it
      parameters:
        - $ref: "#/components/parameters/checkpoint_id"
        - $ref: "#/components/parameters/id_in_query"
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The first answer that was given under this id.
          content: {application/json: {schema: {$ref: "#/components/schemas/Checkpoint"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}, description: "A run id or a trace id, percent-encoded."}
    id_in_query: {name: id, in: query, schema: {type: string}, description: 'The id, when the path has "-" in its place. For "." and "..", which many clients take out of a path.'}
    problem_id: {name: id, in: path, required: true, schema: {type: string}}
    checkpoint_id: {name: id, in: path, required: true, schema: {type: string}, description: "The value of runfailure.checkpoint, percent-encoded."}
    problem: {name: problem, in: query, schema: {type: string}, description: Runs that have the problem with this id.}
    reply: {name: reply, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Reply"}}}
    silent: {name: silent, in: query, schema: {type: boolean}}
    version: {name: version, in: query, schema: {type: string}}
    attribute: {name: attr.KEY, in: query, schema: {type: string}, description: "Runs with this value of an attribute. Write its key for KEY, as in attr.customer.id."}
    state: {name: state, in: query, schema: {type: array, items: {$ref: "#/components/schemas/State"}}}
    sort: {name: sort, in: query, schema: {type: string, enum: [runs, first_seen], default: runs}}
    after: {name: after, in: query, schema: {type: string}, description: "The cursor of the answer before. Without it, from the oldest report."}
    wait: {name: wait, in: query, schema: {type: string, example: 30s}, description: "How long to wait for a verdict, up to 10m."}
    verdict: {name: verdict, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Verdict"}}}
    reason: {name: reason, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Reason"}}}
    outcome: {name: outcome, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Outcome"}}}
    agent: {name: agent, in: query, schema: {type: string}}
    service: {name: service, in: query, schema: {type: string}}
    conversation: {name: conversation, in: query, schema: {type: string}}
    tool: {name: tool, in: query, schema: {type: string}, description: Runs in which this tool failed.}
    unresolved_tool: {name: unresolved_tool, in: query, schema: {type: string}, description: Runs in which a failure of this tool is unresolved. Excludes tool.}
    since: {name: since, in: query, schema: {type: string, example: 24h}, description: "Runs that ended at or after an RFC 3339 time, or a duration ago."}
    until: {name: until, in: query, schema: {type: string}, description: "Runs that ended before an RFC 3339 time, or a duration ago."}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
    cursor: {name: cursor, in: query, schema: {type: string}, description: The next_cursor of the page before.}

  responses:
    Pending:
      description: Spans have been seen that no verdict covers yet.
      content: &notice {application/json: {schema: {$ref: "#/components/schemas/Notice"}}}
    Invalid: {description: "A parameter is wrong or unknown, or the tenant's header is missing.", content: *notice}
    Refused: {description: "The host name is not allowed, another site's page made the request, or read_only forbids it.", content: *notice}
    NotFound: {description: "The id has not been seen, or is no longer kept.", content: *notice}
    Ambiguous: {description: The id is that of a trace with several runs., content: *notice}
    Unavailable: {description: "The database cannot be read, or the collector is stopping. Ask again.", content: *notice}

  schemas:
    Notice:
      type: object
      required: [status, message]
      properties:
        status: {type: string, enum: [pending, not_found, ambiguous, invalid, refused, unavailable]}
        message: {type: string}
        previous: {$ref: "#/components/schemas/Report"}
        runs: {type: array, items: {type: string}, description: Up to about 100 runs of an ambiguous trace.}
    RunList:
      type: object
      required: [runs]
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/Report"}, description: Without their trajectories.}
        next_cursor: {type: string, description: Absent on the last page.}
        warning: {type: string, description: Set when runs are stored that the configuration hides.}
    CallList:
      type: object
      required: [calls, truncated, recorded, total]
      properties:
        calls: {type: array, items: {$ref: "#/components/schemas/Call"}}
        truncated: {type: boolean, description: "The run had calls that the trajectory lacks, which is all of them when max_trajectory is 0."}
        recorded: {type: integer, description: "Calls in the trajectory, of any outcome."}
        total: {type: integer, description: Calls in the run.}
        message: {type: string, description: Why calls are missing.}
    ToolList:
      type: object
      required: [tools, truncated]
      properties:
        tools:
          type: array
          items:
            type: object
            required: [tool, unresolved_runs, failing_runs]
            properties:
              tool: {type: string}
              unresolved_runs: {type: integer}
              failing_runs: {type: integer, description: Runs with any failure of the tool.}
        truncated: {type: boolean, description: More tools failed than limit allows.}
        warning: {type: string}
    ProblemList:
      type: object
      required: [problems, truncated]
      properties:
        problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
        truncated: {type: boolean, description: There are more than limit allows.}
        warning: {type: string}
    ChangeList:
      type: object
      required: [runs, cursor]
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/Report"}, description: Without their trajectories.}
        cursor: {type: string}
        warning: {type: string}
    StateChange:
      type: object
      required: [state]
      properties:
        state: {type: string, enum: [open, muted, resolved]}
        until: {type: string, description: "When a mute ends: an RFC 3339 time, or a duration from now such as 7d."}

    Problem:
      type: object
      required: [id, title, service, agent, tool, category, state, first_seen, last_seen, first_version, runs, counts]
      properties:
        id: {type: string, description: '"overflow" takes the runs of the problems past the limit.'}
        title: {type: string}
        service: {type: string}
        agent: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        tool: {type: string, description: Empty when no tool call is to blame.}
        category: {$ref: "#/components/schemas/Category"}
        error_type: {type: string}
        http_status: {type: integer}
        message: {type: string, description: An excerpt with its values masked.}
        state: {$ref: "#/components/schemas/State"}
        until: {type: string, format: date-time, description: When its mute ends.}
        first_seen: {type: string, format: date-time, description: "When its first run ended, whatever the filters."}
        last_seen: {type: string, format: date-time}
        first_version: {type: string, description: The version of that first run.}
        runs: {type: integer}
        counts:
          type: array
          description: Its runs in steps of equal length, which are the same for all problems of an answer.
          items:
            type: object
            required: [start, runs]
            properties:
              start: {type: string, format: date-time}
              runs: {type: integer}
        versions:
          type: array
          description: The last 50 versions of its service and agent to appear, the latest first. Not in a list.
          items:
            type: object
            required: [version, runs, total, share]
            properties:
              version: {type: string}
              runs: {type: integer, description: Runs with the problem.}
              total: {type: integer}
              share: {type: number}
    Checkpoint:
      description: A report on the calls so far, with revision 0.
      allOf:
        - $ref: "#/components/schemas/Report"
        - type: object
          required: [id, asked_at, provisional, advice]
          properties:
            id: {type: string}
            asked_at: {type: string, format: date-time}
            provisional: {type: boolean, enum: [true]}
            advice: {type: string, description: A few sentences for the model.}
    Report:
      type: object
      description: The JSON report, whose fields docs/verdicts.md explains.
      required: [verdict, reason, closed_by, revision, silent, summary, coverage, run, llm, tool, failures, interactions, checkpoints, tokens, evidence]
      properties:
        verdict: {$ref: "#/components/schemas/Verdict"}
        reason: {$ref: "#/components/schemas/Reason"}
        closed_by: {type: string, enum: [root, top, idle, limit, shutdown, ""], description: Empty only in a checkpoint.}
        revision: {type: integer}
        silent: {type: boolean}
        summary: {type: string}
        hint: {type: string}
        reply: {$ref: "#/components/schemas/Reply"}
        loss: {type: string, enum: [memory, calls, duration, restart, journal, rebalance, tenants, expired, rules]}
        problems: {type: array, items: {type: string}}
        problem_details:
          type: array
          items:
            type: object
            required: [id, category]
            properties:
              id: {type: string}
              tool: {type: string}
              category: {$ref: "#/components/schemas/Category"}
              error_type: {type: string}
              http_status: {type: integer}
              message: {type: string}
        first_verdict: {type: string}
        attributes: {type: object, additionalProperties: {type: string}}
        supersedes: {type: array, items: {type: string}}
        tenant: {type: string}
        coverage: {type: string, enum: [both, llm_only, tools_only, none, lost]}
        run:
          type: object
          required: [id, trace_id, agents, start, duration]
          properties:
            id: {type: string}
            trace_id: {type: string}
            conversation_id: {type: string}
            agent: {type: string}
            service: {type: string}
            version: {type: string}
            other_traces: {type: array, items: {type: string}}
            dialect: {type: string}
            agents: {type: integer}
            start: {type: string, format: date-time}
            duration: {type: number, description: Seconds.}
            progress: {type: number}
            error: {$ref: "#/components/schemas/Cause"}
            error_message: {type: string}
        llm:
          type: object
          required: [calls, ok, warning, error, cancelled]
          properties:
            calls: {type: integer}
            ok: {type: integer}
            warning: {type: integer}
            error: {type: integer}
            cancelled: {type: integer}
            last_error: {type: string}
            last_error_cause: {$ref: "#/components/schemas/Cause"}
            last_error_trace_id: {type: string}
            last_error_model: {type: string}
            last_error_message: {type: string}
        tool:
          type: object
          required: [calls, ok, error, uncertain, waiting, denied, cancelled, unrecorded, unread, writes, duplicates, possible_duplicates, nested]
          properties:
            calls: {type: integer}
            ok: {type: integer}
            error: {type: integer}
            uncertain: {type: integer}
            waiting: {type: integer}
            denied: {type: integer}
            cancelled: {type: integer}
            unrecorded: {type: integer}
            unread: {type: integer}
            writes: {type: integer}
            writes_guessed: {type: integer}
            duplicates: {type: integer}
            possible_duplicates: {type: integer}
            nested: {type: integer}
            ignored: {type: integer}
            last_error: {type: string}
        writes:
          type: object
          required: [tools, counts]
          properties:
            tools: {type: array, items: {type: string}}
            counts: {type: array, items: {type: integer}}
        failures:
          type: object
          required: [total, redone, tolerated, unverified, unresolved, truncated]
          properties:
            total: {type: integer}
            redone: {type: integer}
            tolerated: {type: integer}
            unverified: {type: integer}
            unresolved: {type: integer}
            truncated: {type: boolean}
            tools: {type: array, items: {type: string}}
            unresolved_tools: {type: array, items: {type: string}}
        interactions:
          type: object
          required: [requested, open, approved, modified, denied, modified_fields]
          properties:
            requested: {type: integer}
            open: {type: integer}
            approved: {type: integer}
            modified: {type: integer}
            denied: {type: integer}
            modified_fields: {type: integer}
        checkpoints:
          type: object
          required: [total, failed]
          properties:
            total: {type: integer}
            failed: {type: integer}
        tokens:
          type: object
          required: [input, output, cache_read, cache_write]
          properties:
            input: {type: integer}
            output: {type: integer}
            cache_read: {type: integer}
            cache_write: {type: integer}
        cost: {type: number, description: Absent when it is not known.}
        evidence: {type: array, items: {$ref: "#/components/schemas/Failure"}}
        trajectory:
          type: object
          required: [truncated]
          properties:
            calls: {type: array, items: {$ref: "#/components/schemas/Call"}}
            truncated: {type: boolean}
    Failure:
      type: object
      required: [span_id, tool, outcome, cause, resolution]
      properties:
        span_id: {type: string}
        trace_id: {type: string}
        tool: {type: string}
        outcome: {$ref: "#/components/schemas/Outcome"}
        cause: {$ref: "#/components/schemas/Cause"}
        exit_code: {type: integer}
        category: {$ref: "#/components/schemas/Category"}
        http_status: {type: integer}
        error_type: {type: string}
        offset: {type: number, description: Seconds from the start of the run.}
        resolution: {$ref: "#/components/schemas/Resolution"}
        redone_by: {type: string}
        redone_by_trace_id: {type: string}
        redone_by_tool: {type: string}
        redone_by_offset: {type: number}
        changed_arguments: {type: array, items: {type: string}}
        possible_duplicate: {type: boolean}
        rule: {type: string}
        target: {type: string}
        message: {type: string}
    Call:
      type: object
      required: [span_id, kind, name, offset, duration, outcome]
      properties:
        span_id: {type: string}
        kind: {type: string, enum: [llm, tool]}
        name: {type: string}
        offset: {type: number, description: Seconds from the start of the run.}
        duration: {type: number}
        outcome: {$ref: "#/components/schemas/Outcome"}
        cause: {$ref: "#/components/schemas/Cause"}
        exit_code: {type: integer}
        category: {$ref: "#/components/schemas/Category"}
        http_status: {type: integer}
        error_type: {type: string}
        effect: {type: string, enum: [read, write, shell]}
        resolution: {$ref: "#/components/schemas/Resolution"}
        redone_by: {type: string}
        dialect: {type: string}
        basis: {type: string, enum: [status, result, finish_reason, declared, ok_when, failed_when, request, answer]}
        target_source: {type: string, enum: [hidden, missing, declared, rule, identifier, title, arguments, command]}
        target_arguments: {type: array, items: {type: string}}
        explores: {type: boolean}
        rule: {type: string}
        effect_by_rule: {type: boolean}
        target: {type: string}
        message: {type: string}

    Verdict: {type: string, enum: [failed, unknown, degraded, waiting, cancelled, recovered, clean]}
    Reason:
      type: string
      enum: [cancelled, user, event, evidence_lost, llm_error, run_error, duplicate_write, never_ended, unresolved_action,
        unknown_effect, unverified_redo, tool_not_recorded, loop, ended_on_failure, truncated, filtered, no_telemetry,
        partial_telemetry, moved_on, redone, clean, no_answer, unreadable_result]
    State: {type: string, enum: [open, regressed, muted, resolved]}
    Reply: {type: string, enum: [admits, claims_success, unclear]}
    Category: {type: string, enum: [auth, permission, not_found, conflict, invalid, rate_limit, timeout, unavailable, check_failed, other]}
    Outcome: {type: string, enum: [ok, warning, error, uncertain, waiting, denied, cancelled]}
    Cause: {type: string, enum: [status, result, exit_code, invalid_arguments, rejected, timeout, rate_limit, truncated, filtered]}
    Resolution: {type: string, enum: [unresolved, unverified, redone, tolerated]}
