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
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  run_failure:
    storage: file_storage

connectors:
  run_metrics:

exporters:
  otlp_grpc:
    endpoint: ${env:BACKEND_ENDPOINT}
    tls:
      insecure: ${env:BACKEND_INSECURE:-false}
    # A queue in memory would lose spans and verdicts that it had already accepted.
    sending_queue:
      storage: file_storage
    retry_on_failure:
      max_elapsed_time: 0s # never give up

service:
  extensions: [file_storage]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [run_failure]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [otlp_grpc]
