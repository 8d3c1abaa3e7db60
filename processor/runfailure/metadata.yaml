display_name: Run Failure Processor
type: run_failure

description: Reads agent spans as they pass, and adds a verdict span for each run that says what failed and whether it was redone.

status:
  class: processor
  stability:
    alpha: [traces, logs]
  warnings: [Statefulness]
  disable_codecov_badge: true

attributes:
  closed_by:
    description: What made the processor judge the run.
    type: string
    enum: [root, top, idle, limit, shutdown]
  state:
    description: What was evicted. A tombstone is a remnant.
    type: string
    enum: [ended, open, waiting, tombstone]

telemetry:
  metrics:
    processor_run_failure_closures:
      enabled: true
      stability: alpha
      description: Verdicts given, revisions included.
      unit: "{verdict}"
      attributes: [closed_by]
      sum: {value_type: int, monotonic: true}
    processor_run_failure_dropped_verdicts:
      enabled: true
      stability: alpha
      description: Verdicts that the pipeline refused for good, or that were still refused at a shutdown with no storage.
      unit: "{verdict}"
      sum: {value_type: int, monotonic: true}
    processor_run_failure_evictions:
      enabled: true
      stability: alpha
      description: Runs and their remnants given up to stay within memory_limit_mib.
      unit: "{run}"
      attributes: [state]
      sum: {value_type: int, monotonic: true}
    processor_run_failure_journal_errors:
      enabled: true
      stability: alpha
      description: Writes that did not reach the journal, and starts that found it damaged.
      unit: "{error}"
      sum: {value_type: int, monotonic: true}
    processor_run_failure_late_spans:
      enabled: true
      stability: alpha
      description: Spans that reopened a trace after its verdict.
      unit: "{span}"
      sum: {value_type: int, monotonic: true}
    processor_run_failure_memory:
      enabled: true
      stability: alpha
      description: Heap held for runs, their remnants and undelivered verdicts.
      unit: By
      gauge: {value_type: int, async: true}
    processor_run_failure_open_runs:
      enabled: true
      stability: alpha
      description: Traces with agent spans that no verdict covers yet.
      unit: "{run}"
      gauge: {value_type: int, async: true}
    processor_run_failure_outbox_verdicts:
      enabled: true
      stability: alpha
      description: Verdicts that wait for the pipeline to take them.
      unit: "{verdict}"
      gauge: {value_type: int, async: true}
    processor_run_failure_unjudged_spans:
      enabled: true
      stability: alpha
      description: Agent spans passed on without a verdict, because their tenant was over metadata_cardinality_limit.
      unit: "{span}"
      sum: {value_type: int, monotonic: true}
