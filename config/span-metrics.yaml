# Beside span_metrics, which must not count verdict spans as requests or errors.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/span-metrics.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  run_failure:
  filter/drop_verdicts:
    trace_conditions:
      - span.attributes["runfailure.verdict"] != nil

connectors:
  run_metrics:
  forward:
  span_metrics:
    dimensions:
      # Also shows the calls that failed under status OK.
      - name: runfailure.call.outcome

exporters:
  otlp_grpc:
    endpoint: ${env:BACKEND_ENDPOINT}
    tls:
      insecure: ${env:BACKEND_INSECURE:-false}
    sending_queue:
      batch:

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [run_failure]
      exporters: [otlp_grpc, run_metrics, forward]
    traces/span_metrics:
      receivers: [forward]
      processors: [filter/drop_verdicts]
      exporters: [span_metrics]
    metrics:
      receivers: [run_metrics, span_metrics]
      exporters: [otlp_grpc]
