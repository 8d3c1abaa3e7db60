# Keeps the traces of failed runs whole, and drops the rest. Every run is still
# counted, and its verdict span exported. Logs are not sampled.
#
#   BACKEND_ENDPOINT=otlp.example.com:4317 bin/otelcol-runfailure --config config/failed-runs.yaml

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
    # Decide soon after the top span, but later than run_failure's grace (5s).
    decision_wait_after_root_received: 10s
    # Until then a run's spans are held in memory, for at most this long.
    decision_wait: 10m
    decision_cache:
      sampled_cache_size: 100000
      non_sampled_cache_size: 500000
    policies:
      - name: failed-run
        type: string_attribute
        string_attribute: {key: runfailure.verdict, values: [failed]}
      # A run that outlasts the wait, or goes on in another trace, may still fail.
      - name: unjudged-run
        type: and
        and:
          and_sub_policy:
            - name: has-call
              type: string_attribute
              string_attribute: {key: runfailure.call.kind, values: [.+], enabled_regex_matching: true}
            - name: has-no-verdict
              type: not
              not:
                not_sub_policy:
                  name: has-verdict
                  type: string_attribute
                  string_attribute: {key: runfailure.verdict, values: [.+], enabled_regex_matching: true}

  # A filter drops what matches. These two are opposites, so no span leaves twice.
  filter/keep_verdicts:
    trace_conditions:
      - span.attributes["runfailure.verdict"] == nil
  filter/drop_verdicts:
    trace_conditions:
      - span.attributes["runfailure.verdict"] != nil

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
      processors: [filter/keep_verdicts]
      exporters: [otlp_grpc]
    traces/sampled:
      receivers: [forward]
      # The filter comes second, as the policies decide by what it drops.
      processors: [tail_sampling, filter/drop_verdicts]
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
