global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # runner run SCENARIO --listen 9464
  - job_name: biotope
    static_configs:
      - targets: ["127.0.0.1:9464"]

  # runner run SCENARIO --push http://127.0.0.1:9091
  - job_name: pushgateway
    honor_labels: true # keep the job and instance that each runner pushed under
    static_configs:
      - targets: ["127.0.0.1:9091"]
