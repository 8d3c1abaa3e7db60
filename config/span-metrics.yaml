# Beside span_metrics, which must not count verdicts or checkpoints as requests or errors.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/span-metrics.yaml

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
  filter/drop_verdicts:
    trace_conditions:
      - span.attributes["runfailure.verdict"] != nil
      - span.attributes["runfailure.checkpoint.verdict"] != nil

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

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_grpc, run_metrics, forward]
    traces/span_metrics:
      receivers: [forward]
      processors: [filter/drop_verdicts]
      exporters: [span_metrics]
    metrics:
      receivers: [run_metrics, span_metrics]
      exporters: [otlp_grpc]
    metrics/agents:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_grpc]
    logs:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_grpc]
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
