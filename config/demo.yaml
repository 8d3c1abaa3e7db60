# The collector behind `make demo`, which sets the three variables.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:DEMO_OTLP_ENDPOINT:-127.0.0.1:4318}
        max_request_body_size: 67108864

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: ${env:MEMORY_LIMIT_MIB:-1024}
  run_failure:
    verdict_time: auto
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
  nop:

service:
  telemetry:
    logs:
      level: warn
    metrics:
      level: none
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [run_report, run_store]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [nop]
    logs:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [nop]
