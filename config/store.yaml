# No backend: verdicts go to a SQLite file, and are shown at http://127.0.0.1:4319. Spans are not kept.
#
#   bin/otelcol-runfailure --config config/store.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  run_failure:
    # Without it, a run's page has no timeline.
    max_trajectory: 200

exporters:
  run_store:
    path: runfailure.db
    # trace_url: http://localhost:16686/trace/{trace_id}?uiFind={span_id}

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [run_failure]
      exporters: [run_store]
