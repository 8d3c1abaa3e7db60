# Prompts, arguments and results are read by run_failure and then removed. Only
# the attributes listed here leave the collector.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/redaction.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  run_failure:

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

connectors:
  run_metrics:

exporters:
  otlp_grpc:
    endpoint: ${env:BACKEND_ENDPOINT}
    tls:
      insecure: ${env:BACKEND_INSECURE:-false}
    sending_queue:
      batch:

service:
  pipelines:
    traces:
      receivers: [otlp]
      # In this order: a run cannot be judged without its arguments and results.
      processors: [run_failure, transform/redact]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [otlp_grpc]
