# Beside tail_sampling. Runs are judged and counted before any sampling. Verdicts
# and failed calls are always exported; the rest of a trace is kept if it shows
# trouble within decision_wait, and 1 in 10 otherwise.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/tail-sampling.yaml

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  run_failure:

  tail_sampling:
    decision_wait: 30s
    decision_cache:
      # Later spans of a kept trace are kept too. There is no cache of dropped
      # traces, so that a long run can be considered again.
      sampled_cache_size: 100000
    policies:
      - name: failed-call
        type: string_attribute
        string_attribute: {key: runfailure.call.outcome, values: [error, uncertain]}
      - name: troubled-run
        type: string_attribute
        string_attribute: {key: runfailure.verdict, values: [failed, unknown, degraded]}
      - name: baseline
        type: probabilistic
        probabilistic: {sampling_percentage: 10}

  # A filter drops what matches. These two are opposites, so no span leaves twice.
  filter/keep_evidence:
    trace_conditions:
      - span.attributes["runfailure.verdict"] == nil and not IsMatch(span.attributes["runfailure.call.outcome"], "^(error|uncertain)$")
  filter/drop_evidence:
    trace_conditions:
      - span.attributes["runfailure.verdict"] != nil or IsMatch(span.attributes["runfailure.call.outcome"], "^(error|uncertain)$")

connectors:
  run_metrics:
  forward:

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
      processors: [run_failure]
      exporters: [run_metrics, forward]
    traces/unsampled:
      receivers: [forward]
      processors: [filter/keep_evidence]
      exporters: [otlp_grpc]
    traces/sampled:
      receivers: [forward]
      # The filter comes second, as the policies decide by what it drops.
      processors: [tail_sampling, filter/drop_evidence]
      exporters: [otlp_grpc]
    metrics:
      receivers: [run_metrics]
      exporters: [otlp_grpc]
