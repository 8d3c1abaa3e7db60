# A stack to try runfailure on one machine. It has no login, so every port is
# published on loopback only.
#   docker compose -f deploy/compose/compose.yaml up --build
name: runfailure

services:
  collector:
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    command: [--config, /etc/runfailure/jaeger-prometheus.yaml]
    environment:
      JAEGER_ENDPOINT: jaeger:4317
    ports:
      - 127.0.0.1:4317:4317
      - 127.0.0.1:4318:4318
    depends_on: [jaeger]

  jaeger:
    image: jaegertracing/jaeger:2.12.0
    environment:
      JAEGER_LISTEN_HOST: 0.0.0.0
    ports:
      - 127.0.0.1:16686:16686

  prometheus:
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --enable-feature=exemplar-storage
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ../../dashboards/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    ports:
      - 127.0.0.1:9090:9090

  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      # Editors may use Explore, which is where an exemplar opens its trace.
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/runfailure.json
    volumes:
      - ./grafana-datasources.yaml:/etc/grafana/provisioning/datasources/runfailure.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/runfailure.yaml:ro
      - ../../dashboards/runfailure.json:/etc/grafana/dashboards/runfailure.json:ro
    ports:
      - 127.0.0.1:3000:3000
    depends_on: [jaeger, prometheus]
