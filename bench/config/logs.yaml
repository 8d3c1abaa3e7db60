service:
  pipelines:
    logs:
      receivers: [otlp]
      exporters: [otlp_grpc]
