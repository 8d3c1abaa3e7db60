extensions:
  file_storage:
    directory: ${env:STATE_DIR}
  health_check:
    endpoint: ${env:LISTEN_HOST}:13133

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST}:4317
        max_recv_msg_size_mib: 64
      http:
        endpoint: ${env:LISTEN_HOST}:4318
        max_request_body_size: 67108864

processors:
  # The pod has 1 GiB. Senders are asked to retry above 750 MiB.
  memory_limiter:
    check_interval: 1s
    limit_mib: 900
    spike_limit_mib: 150
  run_failure:
    verdict_time: auto
    storage: file_storage
    memory_limit_mib: 256

connectors:
  run_metrics:
    # Keep it longer than the scrape interval, so that a new series is seen at zero.
    flush_interval: 45s

exporters:
  otlp_grpc:
    endpoint: ${env:BACKEND_ENDPOINT}
    tls:
      insecure: ${env:BACKEND_INSECURE:-false}
    timeout: 30s
    retry_on_failure:
      max_elapsed_time: 0s # never give up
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
  prometheus:
    endpoint: ${env:LISTEN_HOST}:8889
    enable_open_metrics: true
    without_scope_info: true

service:
  extensions: [file_storage, health_check]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_grpc, run_metrics]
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
      exporters: [otlp_grpc]
  telemetry:
    resource:
      attributes:
        - name: service.instance.id
          value: ${env:POD_NAME}
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: ${env:LISTEN_HOST}
                port: 8888
