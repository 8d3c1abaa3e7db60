type: run_metrics
display_name: Run Metrics Connector

status:
  class: connector
  stability:
    alpha: [traces_to_metrics]
  disable_codecov_badge: true

attributes:
  reason:
    description: Why the verdict was not counted.
    type: string
    enum: [malformed, max_tenants]

telemetry:
  metrics:
    connector_run_metrics_refused_flushes:
      enabled: true
      stability: alpha
      description: Flushes that the next component refused. Their counts go out with a later one.
      unit: "{flush}"
      sum:
        value_type: int
        monotonic: true
    connector_run_metrics_repeated_verdicts:
      enabled: true
      stability: alpha
      description: Verdict spans that were skipped because they had been counted already.
      unit: "{verdict}"
      sum:
        value_type: int
        monotonic: true
    connector_run_metrics_uncounted_verdicts:
      enabled: true
      stability: alpha
      description: Verdict spans that are missing from the metrics.
      unit: "{verdict}"
      attributes: [reason]
      sum:
        value_type: int
        monotonic: true
