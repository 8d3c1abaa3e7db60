# Prompts, arguments and results are read by run_failure and then removed. Only
# the attributes listed here leave the collector.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/redaction.yaml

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

  transform/redact:
    # On an error, refuse the batch rather than let it through unredacted.
    error_mode: propagate
    trace_statements:
      - context: span
        statements:
          # Add your own attributes, and those in copy_attributes, to this list.
          - keep_matching_keys(span.attributes, "^(runfailure\\..+|gen_ai\\.(operation\\.name|provider\\.name|agent\\.name|tool\\.name|(request|response)\\.model|usage\\..+)|openinference\\.span\\.kind|error\\.type|http\\.(request\\.method|response\\.status_code|route))$")
          # Producers set this one, from arguments.
          - delete_key(span.attributes, "runfailure.call.target")
          # A verdict's message is its summary, which holds only names and counts.
          - set(span.status.message, "") where span.attributes["runfailure.verdict"] == nil
      # A group of its own: in one list, all statements would run only on spans that have events.
      - context: spanevent
        statements:
          - keep_matching_keys(spanevent.attributes, "^(runfailure\\..+|exception\\.type)$")
    log_statements:
      - keep_matching_keys(log.attributes, "^(event\\.name|gen_ai\\.tool\\.name|error\\.type|exception\\.type)$")
      - set(log.body, "")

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
      sizer: bytes
      queue_size: 134217728 # 128 MiB for each signal
      batch:
        sizer: bytes
        min_size: 500000
        max_size: ${env:BACKEND_MAX_BYTES:-4000000} # a gRPC server takes 4 MiB by default
        partition:
          metadata_keys: [x-tenant] # as in run_failure, if you have tenants
  # An agent's own metrics are taken and dropped: their labels can name its user.
  nop:

service:
  pipelines:
    traces:
      receivers: [otlp]
      # In this order: a run cannot be judged without its arguments and results.
      processors: [memory_limiter, run_failure, transform/redact]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [otlp_grpc]
    metrics/agents:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [nop]
    logs:
      receivers: [otlp]
      processors: [memory_limiter, run_failure, transform/redact]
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
