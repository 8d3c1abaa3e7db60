# One collector that keeps its open runs and its unsent spans on disk, so that a
# restart or a crash loses neither.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/durable.yaml

extensions:
  file_storage:
    directory: ${env:STORAGE_DIR:-runfailure-state}
    create_directory: true
    # Without it, a write outlives a killed process but not a power cut.
    fsync: true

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
    storage: file_storage

connectors:
  run_metrics:

exporters:
  otlp_grpc:
    endpoint: ${env:BACKEND_ENDPOINT}
    tls:
      insecure: ${env:BACKEND_INSECURE:-false}
    timeout: 30s
    retry_on_failure:
      max_elapsed_time: 0s # never give up
    # A queue in memory would lose spans and verdicts that it had already accepted.
    sending_queue:
      storage: file_storage
      sizer: bytes
      queue_size: 1073741824 # 1 GiB for each signal
      batch:
        sizer: bytes
        min_size: 500000
        max_size: ${env:BACKEND_MAX_BYTES:-4000000} # a gRPC server takes 4 MiB by default
        partition:
          metadata_keys: [x-tenant] # as in run_failure, if you have tenants

service:
  extensions: [file_storage]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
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
