# The front tier: it keeps no state, and writes each trace to one Kafka
# partition, where one collector with kafka-judge.yaml reads it.
#
#   KAFKA_BROKER=kafka.example.com:9092 bin/otelcol-runfailure --config config/kafka-front.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

exporters:
  kafka:
    brokers: ["${env:KAFKA_BROKER:-127.0.0.1:9092}"]
    traces:
      topic: ${env:KAFKA_TOPIC:-agent_spans}
    partition_traces_by_id: true
    producer:
      required_acks: all
      compression: zstd
      # One trace's part of a request must fit. Raise the topic's max.message.bytes with it.
      max_message_bytes: ${env:KAFKA_MAX_MESSAGE_BYTES:-1000000}
    # The sender hears of success only once Kafka has the spans, and retries otherwise.
    sending_queue:
      enabled: false
    retry_on_failure:
      enabled: false

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [kafka]
