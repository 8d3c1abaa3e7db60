# One member of the consumer group that judges what kafka-front.yaml writes.
# Give each a name and a disk that it keeps across restarts.
#
#   JUDGE_NAME=judge-0 KAFKA_BROKER=kafka.example.com:9092 BACKEND_ENDPOINT=otlp.example.com:4317 \
#     bin/otelcol-runfailure --config config/kafka-judge.yaml

extensions:
  file_storage:
    directory: ${env:STORAGE_DIR:-runfailure-state}/${env:JUDGE_NAME}
    create_directory: true

receivers:
  kafka: &consumer
    brokers: ["${env:KAFKA_BROKER:-127.0.0.1:9092}"]
    traces:
      topics: ["${env:KAFKA_TOPIC:-agent_spans}"]
    logs:
      topics: ["${env:KAFKA_LOGS_TOPIC:-agent_logs}"]
    metrics:
      topics: ["${env:KAFKA_METRICS_TOPIC:-agent_metrics}"]
    group_id: runfailure
    # range goes by the judges' names alone, so each gets the same partitions of spans and of logs.
    # The second lets a judge join a group that still uses the default.
    group_rebalance_strategies: [range, cooperative-sticky]
    initial_offset: earliest
    # A judge that is back within session_timeout keeps its partitions, and so its runs.
    group_instance_id: ${env:JUDGE_NAME}
    session_timeout: 2m
    # Commit a record only once it is in the journal and the exporter's queue.
    message_marking:
      after: true
      on_permanent_error: true # or one bad record would block its partition
    error_backoff:
      enabled: true
      initial_interval: 500ms
      max_interval: 10s
      multiplier: 2
      max_elapsed_time: 0s # never give up
  # Each signal is read by a client of its own, and one group cannot have a name twice.
  kafka/logs:
    <<: *consumer
    group_id: runfailure-logs
  kafka/metrics:
    <<: *consumer
    group_id: runfailure-metrics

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
    sending_queue:
      storage: file_storage
      sizer: bytes
      queue_size: 1073741824 # 1 GiB for each signal
      batch:
        sizer: bytes
        min_size: 500000
        flush_timeout: 20ms # an agent may be waiting for the answer to a checkpoint
        max_size: ${env:BACKEND_MAX_BYTES:-4000000} # a gRPC server takes 4 MiB by default
        partition:
          metadata_keys: [x-tenant] # as in run_failure, if you have tenants

service:
  extensions: [file_storage]
  pipelines:
    traces:
      receivers: [kafka]
      processors: [memory_limiter, run_failure]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [otlp_grpc]
    metrics/agents:
      receivers: [kafka/metrics]
      processors: [memory_limiter]
      exporters: [otlp_grpc]
    logs:
      receivers: [kafka/logs]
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
