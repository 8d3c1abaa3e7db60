service:
  pipelines:
    logs:
      processors: [run_failure]
