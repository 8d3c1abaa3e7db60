exporters:
  run_store:
    path: runs.db
    endpoint: ${env:BENCH_STORE}

service:
  pipelines:
    traces:
      exporters: [otlp_grpc, run_metrics, run_store]
