display_name: Run Report Exporter
type: run_report

status:
  class: exporter
  stability:
    alpha: [traces]
  disable_codecov_badge: true

sending_queue:
  support: omitted
  rationale: Verdicts are written at once, in order, to a local file or stream.
