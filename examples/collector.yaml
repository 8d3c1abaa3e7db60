# A collector for the examples. It prints each verdict, and keeps it for the page and API on http://127.0.0.1:4319.
receivers:
  otlp:
    protocols:
      http:
        endpoint: 127.0.0.1:4318

processors:
  run_failure:
    grace: 1s # the default is 5s
    max_trajectory: 100

exporters:
  run_report:
  run_store:
    path: _build/examples.db

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [run_failure]
      exporters: [run_report, run_store]
