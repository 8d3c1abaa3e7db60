apiVersion: 1
providers:
  - name: runfailure
    type: file
    options:
      path: /etc/grafana/dashboards
