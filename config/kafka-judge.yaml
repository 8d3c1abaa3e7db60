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
  kafka:
    brokers: ["${env:KAFKA_BROKER:-127.0.0.1:9092}"]
    traces:
      topics: ["${env:KAFKA_TOPIC:-agent_spans}"]
    group_id: runfailure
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
    sending_queue:
      storage: file_storage
      # A record holds only a few spans.
      queue_size: 100000
      batch:
    retry_on_failure:
      max_elapsed_time: 0s

service:
  extensions: [file_storage]
  pipelines:
    traces:
      receivers: [kafka]
      processors: [run_failure]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [otlp_grpc]
