exporters:
  otlp_grpc:
    compression: gzip
