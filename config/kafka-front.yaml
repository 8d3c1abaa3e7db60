# The front tier: it keeps no state, and writes the spans and logs of each trace
# to one partition number, where one collector with kafka-judge.yaml reads them.
#
#   KAFKA_BROKER=kafka.example.com:9092 bin/otelcol-runfailure --config config/kafka-front.yaml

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
  # A span that fits in no record would be lost, and its run judged without it.
  transform/fit:
    error_mode: ignore
    trace_statements:
      - conditions:
          - Len(String(span.attributes)) + 10000 > ${env:KAFKA_SPLIT_BYTES:-${env:KAFKA_MAX_MESSAGE_BYTES:-990000}}
        statements:
          - truncate_all(span.attributes, 100000)
          - set(span.attributes["kafka.truncated"], true)

exporters:
  kafka:
    brokers: ["${env:KAFKA_BROKER:-127.0.0.1:9092}"]
    traces:
      topic: ${env:KAFKA_TOPIC:-agent_spans}
    partition_traces_by_id: true
    # It must have as many partitions as the topic of spans.
    logs:
      topic: ${env:KAFKA_LOGS_TOPIC:-agent_logs}
    partition_logs_by_trace_id: true
    metrics:
      topic: ${env:KAFKA_METRICS_TOPIC:-agent_metrics}
    producer:
      required_acks: all
      compression: zstd
      # A topic that the broker makes up need not have as many partitions as the others.
      allow_auto_topic_creation: false
      # Raise it together with the topics' max.message.bytes and KAFKA_SPLIT_BYTES.
      max_message_bytes: ${env:KAFKA_MAX_MESSAGE_BYTES:-1000000}
    sending_queue:
      # The sender hears of success only once Kafka has the spans, and retries otherwise.
      wait_for_result: true
      num_consumers: 100
      sizer: bytes
      queue_size: 134217728 # 128 MiB for each signal
      batch:
        sizer: bytes
        min_size: 0 # split requests, and merge none
        # One span must fit, and Kafka needs some room for a record's key and headers.
        max_size: ${env:KAFKA_SPLIT_BYTES:-${env:KAFKA_MAX_MESSAGE_BYTES:-990000}}
        partition:
          metadata_keys: [x-tenant] # as in include_metadata_keys, if you have tenants
    retry_on_failure:
      enabled: false

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, transform/fit]
      exporters: [kafka]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [kafka]
    logs:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [kafka]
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
