# A pass-through collector. The other files are merged over it.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:BENCH_RECEIVER}
exporters:
  nop:
  otlp_grpc:
    endpoint: ${env:BENCH_SINK}
    tls: {insecure: true}
    compression: none
service:
  telemetry:
    metrics:
      level: basic
      readers:
        - pull:
            exporter:
              prometheus: {host: 127.0.0.1, port: 0}
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_grpc]
