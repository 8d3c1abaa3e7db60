# A collector for the examples. It prints each verdict, and keeps it for the page and API on http://127.0.0.1:4319.
receivers:
  otlp:
    protocols:
      http:
        endpoint: 127.0.0.1:4318
        max_request_body_size: 67108864

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: ${env:MEMORY_LIMIT_MIB:-1024}
  run_failure:
    verdict_time: auto
    grace: 1s # the default is 5s
    max_trajectory: 100

exporters:
  run_report:
  run_store:
    path: _build/examples.db
  nop:

service:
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
