apiVersion: 1
providers:
  - name: Biotope
    folder: Biotope
    type: file
    options:
      path: /etc/grafana/dashboards
