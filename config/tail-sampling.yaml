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

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, run_failure]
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
    metrics/agents:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_grpc]
    logs:
      receivers: [otlp]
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
