processors:
  run_failure:
    annotate: failures
