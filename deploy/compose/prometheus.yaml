global:
  # Shorter than run_metrics' flush_interval, so that a new series is seen at zero.
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: runfailure
    static_configs:
      - targets: [collector:8889]
  - job_name: collector
    static_configs:
      - targets: [collector:8888]
