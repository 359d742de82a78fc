# Prometheus, a Pushgateway and Grafana, all on this machine's loopback:
#
#   docker compose -f deploy/compose.yml up
#
# They share the host's network, so that Prometheus reaches a runner that listens on loopback.
name: biotope

services:
  prometheus:
    image: prom/prometheus:v3.5.0
    network_mode: host
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  pushgateway:
    image: prom/pushgateway:v1.11.1
    network_mode: host
    command:
      - --web.listen-address=127.0.0.1:9091

  grafana:
    image: grafana/grafana:12.1.0
    network_mode: host
    environment:
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      GF_AUTH_ANONYMOUS_ENABLED: "true" # to view; editing needs a login
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  prometheus:
  grafana:
