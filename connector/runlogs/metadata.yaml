type: run_logs
display_name: Run Logs Connector

status:
  class: connector
  stability:
    alpha: [traces_to_logs]
  disable_codecov_badge: true
