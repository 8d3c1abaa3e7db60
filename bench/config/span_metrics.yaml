connectors:
  span_metrics:
    metrics_flush_interval: 5s
    dimensions:
      - name: gen_ai.operation.name
      - name: gen_ai.tool.name
      - name: error.type
service:
  pipelines:
    traces:
      exporters: [otlp_grpc, span_metrics]
    metrics:
      receivers: [span_metrics]
      exporters: [nop]
