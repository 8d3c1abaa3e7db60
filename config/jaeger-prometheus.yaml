# Traces go to Jaeger. Prometheus scrapes the run metrics on port 8889 and the
# collector's own on 8888: see deploy/compose/prometheus.yaml.
#
#   JAEGER_ENDPOINT=jaeger.example.com:4317 bin/otelcol-runfailure --config config/jaeger-prometheus.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  run_failure:

connectors:
  run_metrics:
    # Keep it longer than the scrape interval, so that a new series is seen at zero.
    flush_interval: 15s

exporters:
  otlp_grpc/jaeger:
    endpoint: ${env:JAEGER_ENDPOINT}
    tls:
      insecure: true
    sending_queue:
      batch:
  prometheus:
    endpoint: ${env:LISTEN_HOST:-127.0.0.1}:8889
    # Exemplars need it.
    enable_open_metrics: true
    without_scope_info: true

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [run_failure]
      exporters: [otlp_grpc/jaeger, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [prometheus]
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: ${env:LISTEN_HOST:-127.0.0.1}
                port: 8888
