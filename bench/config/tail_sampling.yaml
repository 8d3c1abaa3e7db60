processors:
  tail_sampling:
    decision_wait: 10s
    policies:
      - {name: all, type: always_sample}
  # Without it every trace is a request of its own, which costs more.
  batch:
    send_batch_size: 512
    send_batch_max_size: 2048
service:
  pipelines:
    traces:
      processors: [tail_sampling, batch]
