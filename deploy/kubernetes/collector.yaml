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
      http:
        endpoint: ${env:LISTEN_HOST}:4318

processors:
  # The pod has 1 GiB. Senders are asked to retry above 750 MiB.
  memory_limiter:
    check_interval: 1s
    limit_mib: 900
    spike_limit_mib: 150
  run_failure:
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
    sending_queue:
      storage: file_storage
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
