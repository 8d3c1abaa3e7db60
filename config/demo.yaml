# The collector behind `make demo`, which sets the three variables.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:DEMO_OTLP_ENDPOINT:-127.0.0.1:4318}

processors:
  run_failure:
    # A replay arrives all at once. Keep the defaults for live traffic.
    grace: 1s
    orphan_grace: 2s
    # These fill the timeline on a run's page. Excerpts quote arguments and error messages.
    max_trajectory: 200
    excerpts: true

exporters:
  run_report:
  run_store:
    path: ${env:DEMO_DATABASE:-runfailure.db}
    endpoint: ${env:DEMO_PAGE_ENDPOINT:-127.0.0.1:4319}

service:
  telemetry:
    logs:
      level: warn
    metrics:
      level: none
  pipelines:
    traces:
      receivers: [otlp]
      processors: [run_failure]
      exporters: [run_report, run_store]
