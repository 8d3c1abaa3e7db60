# Jaeger in memory, on the loopback addresses that the test picks.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:OTLP_ADDR}

exporters:
  jaeger_storage_exporter:
    trace_storage: memory

extensions:
  jaeger_storage:
    backends:
      memory:
        memory:
          max_traces: 10000
  jaeger_query:
    storage:
      traces: memory
    http:
      endpoint: ${env:QUERY_HTTP_ADDR}
    grpc:
      endpoint: ${env:QUERY_GRPC_ADDR}

service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [jaeger_storage_exporter]
  telemetry:
    metrics:
      level: none
