# No backend: verdicts go to a SQLite file, and are shown at http://127.0.0.1:4319. Spans, logs
# and metrics are not kept.
#
#   bin/otelcol-runfailure --config config/store.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
        max_recv_msg_size_mib: 64
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318
        max_request_body_size: 67108864

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: ${env:MEMORY_LIMIT_MIB:-1024}
  run_failure:
    verdict_time: auto
    # Without it, a run's page has no timeline.
    max_trajectory: 200

exporters:
  run_store:
    path: runfailure.db
    # trace_url: http://localhost:16686/trace/{trace_id}?uiFind={span_id}
  nop:

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [run_store]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [nop]
    logs:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [nop]
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: ${env:LISTEN_HOST:-127.0.0.1}
                port: 8888
                without_scope_info: true
                without_type_suffix: true
                without_units: true
