rule_files:
  - alerts.yml

tests:
  - name: only a running run that has stopped stepping is stalled
    interval: 1m
    input_series:
      - { series: 'biotope_run_step{job="biotope",instance="a",run="stuck"}', values: "0+100x5 500x20" }
      - { series: 'biotope_run_state{job="biotope",instance="a",run="stuck",state="running"}', values: "1x26" }
      - { series: 'biotope_run_step{job="biotope",instance="a",run="busy"}', values: "0+100x26" }
      - { series: 'biotope_run_state{job="biotope",instance="a",run="busy",state="running"}', values: "1x26" }
      - { series: 'biotope_run_step{job="biotope",instance="a",run="held"}', values: "7x26" }
      - { series: 'biotope_run_state{job="biotope",instance="a",run="held",state="paused"}', values: "1x26" }
    alert_rule_test:
      - { eval_time: 12m, alertname: BiotopeRunStalled, exp_alerts: [] }
      - eval_time: 17m
        alertname: BiotopeRunStalled
        exp_alerts:
          - exp_labels: { severity: warning, job: biotope, instance: a, run: stuck }
            exp_annotations: { summary: The run stuck on a has stopped stepping. }

  - name: the first failure alerts
    interval: 1m
    input_series:
      - { series: 'biotope_runs{instance="a",state="failed"}', values: "0 0 2 2" }
      - { series: 'biotope_runs{instance="a",state="done"}', values: "1 2 3 4" }
    alert_rule_test:
      - { eval_time: 1m, alertname: BiotopeRunsFailed, exp_alerts: [] }
      - eval_time: 2m
        alertname: BiotopeRunsFailed
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, state: failed }
            exp_annotations: { summary: "Failed runs on a: 2." }
