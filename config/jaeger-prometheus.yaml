# Traces go to Jaeger. Prometheus scrapes the run metrics on port 8889 and the
# collector's own on 8888: see deploy/compose/prometheus.yaml.
#
#   JAEGER_ENDPOINT=jaeger.example.com:4317 bin/otelcol-runfailure --config config/jaeger-prometheus.yaml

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

connectors:
  run_metrics:
    # Keep it longer than the scrape interval, so that a new series is seen at zero.
    flush_interval: 15s

exporters:
  otlp_grpc/jaeger:
    endpoint: ${env:JAEGER_ENDPOINT}
    tls:
      insecure: true
    timeout: 30s
    retry_on_failure:
      max_elapsed_time: 0s # never give up
    sending_queue:
      sizer: bytes
      queue_size: 134217728 # 128 MiB for each signal
      batch:
        sizer: bytes
        min_size: 500000
        max_size: ${env:BACKEND_MAX_BYTES:-4000000} # a gRPC server takes 4 MiB by default
        partition:
          metadata_keys: [x-tenant] # as in run_failure, if you have tenants
  prometheus:
    endpoint: ${env:LISTEN_HOST:-127.0.0.1}:8889
    # Exemplars need it.
    enable_open_metrics: true
    without_scope_info: true
  # Logs are read as evidence and then dropped, as Jaeger takes none.
  nop:

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_grpc/jaeger, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [prometheus]
    metrics/agents:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [prometheus]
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
