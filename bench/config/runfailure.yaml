processors:
  run_failure:
    grace: 5s
connectors:
  run_metrics:
    flush_interval: 5s
service:
  pipelines:
    traces:
      processors: [run_failure]
      exporters: [otlp_grpc, run_metrics]
    metrics:
      receivers: [run_metrics]
      exporters: [nop]
