# A new problem is posted to Slack, and each failed run goes to a log backend,
# as do the agents' own logs. The triage page is at http://127.0.0.1:4319.
# Spans and metrics are not kept.
#
#   SLACK_WEBHOOK_URL=https://hooks.slack.com/services/... LOGS_ENDPOINT=http://loki.example.com:3100/otlp \
#     bin/otelcol-runfailure --config config/notify.yaml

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
    # Without it, a run's page has no timeline.
    max_trajectory: 200

connectors:
  run_logs:
    verdicts: [failed]

exporters:
  run_store:
    path: ${env:STORAGE_DIR:-runfailure-state}/runfailure.db
    notify:
      endpoint: ${env:SLACK_WEBHOOK_URL}
      format: slack
      # Where the links in a message lead.
      page_url: ${env:PAGE_URL:-http://127.0.0.1:4319}
  otlp_http/logs: &log_backend
    endpoint: ${env:LOGS_ENDPOINT}
    timeout: 30s
    retry_on_failure:
      max_elapsed_time: 0s # never give up
    sending_queue:
      storage: file_storage
      sizer: bytes
      queue_size: 1073741824 # 1 GiB
      batch:
        sizer: bytes
        min_size: 500000
        max_size: ${env:BACKEND_MAX_BYTES:-4000000}
        partition:
          metadata_keys: [x-tenant] # as in run_failure, if you have tenants
  # A queue of their own, which the agents' logs cannot fill.
  otlp_http/verdicts: *log_backend
  nop:

service:
  extensions: [file_storage]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [run_store, run_logs]
    logs/verdicts:
      receivers: [run_logs]
      exporters: [otlp_http/verdicts]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [nop]
    logs:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_http/logs]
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
