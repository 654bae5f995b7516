# Sample Prometheus rules. They expect the agent to be scraped as job="warpbeam".
groups:
  - name: warpbeam
    rules:
      - alert: WarpbeamAgentDown
        expr: up{job="warpbeam"} == 0 or absent(up{job="warpbeam"}) or warpbeam_healthy == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The warpbeam agent is down or stalled, so no job is being launched.

      - alert: WarpbeamBatchNotStarted
        expr: time() - warpbeam_event_timestamp_seconds{kind="not-started"} < 3600
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.batch }} did not start on schedule. `warpbeam report` says why.'

      # Also catches a schedule that was removed by mistake. Match only your daily batches here.
      - alert: WarpbeamBatchOverdue
        expr: time() - warpbeam_batch_success_timestamp_seconds{batch!="commands"} > 26 * 3600
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.batch }} last succeeded {{ $value | humanizeDuration }} ago.'

      - alert: WarpbeamJobsFailed
        expr: warpbeam_jobs{state="failed"} > 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.batch }} has {{ $value }} failed job(s). `warpbeam report` says why.'

      - alert: WarpbeamJobsLost
        expr: warpbeam_jobs{state="lost"} > 0
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.batch }} has a job whose outcome is unknown. Check its output, then `warpbeam mark` it.'

      - alert: WarpbeamDeadlineAtRisk
        expr: warpbeam_deadlines{outlook="at_risk"} > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.batch }} is expected to miss a deadline.'

      - alert: WarpbeamDeadlineMissed
        expr: warpbeam_deadlines{outlook="missed"} > 0
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.batch }} has missed a deadline.'

      - alert: WarpbeamProblems
        expr: warpbeam_problems > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The agent cannot reach or do something. `warpbeam report` says what.

      - alert: WarpbeamPaused
        expr: warpbeam_paused == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: warpbeam is paused and launches nothing until `warpbeam resume`.
