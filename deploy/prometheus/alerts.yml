groups:
  - name: biotope
    rules:
      # Paused runs and final analyses do not step, and are left out. A pushing runner that was
      # killed stays "running" in the Pushgateway, and so is caught here.
      - alert: BiotopeRunStalled
        expr: |
          changes(biotope_run_step[5m]) == 0
          and on (job, instance, run) biotope_run_state{state="running"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The run {{ $labels.run }} on {{ $labels.instance }} has stopped stepping."

      - alert: BiotopeRunsFailed
        expr: biotope_runs{state="failed"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Failed runs on {{ $labels.instance }}: {{ $value }}."
