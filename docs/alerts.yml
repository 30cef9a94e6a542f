# Prometheus alert rules for tffacts. They assume one scan a day: see dashboards.md.
#
# A scraped series is always there. One that comes over OTLP has a sample a night, which Prometheus
# shows for five minutes. So each rule takes the series itself or, while the org has no tf_repos,
# its last sample in 26 hours, provided that it came with the org's latest run.
# `* 0 + time()` tells when a series was last there, at a fraction of the cost of timestamp().
groups:
  - name: tffacts
    interval: 2m
    rules:
      - alert: TerraformFactsStale
        expr: |
          count by (org) (
            time() - max by (org, repo) (
              tf_scanned_timestamp_seconds
              or last_over_time(tf_scanned_timestamp_seconds[26h])
              and last_over_time((tf_scanned_timestamp_seconds * 0 + time())[26h:5m])
                >= on (org) group_left () max by (org) (last_over_time((tf_repos * 0 + time())[26h:5m]))
              unless on (org) tf_repos
            ) > 2 * 86400
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Repos in {{ $labels.org }} with facts over two days old: {{ $value }}"
          description: Check the scheduled scan, and remove the facts of repos that are gone.

      # More than 100 samples in that time came from a scrape, which should never pause.
      - alert: TerraformMetricsMissing
        expr: |
          absent_over_time(tf_repos[26h])
          or absent(tf_repos) and on () count_over_time(tf_repos[26h]) > 100
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Prometheus has no metrics from tffacts
          description: Check the scrape. A Pushgateway with no persistence file restarts empty.

      # A rule with no findings has no series, so a missing one counts as 0. A repo that was not
      # scanned a day ago has nothing to compare with.
      - alert: TerraformNewErrors
        expr: |
          sum by (org, repo, rule) (
            (
              tf_findings{severity="error"}
              or last_over_time(tf_findings{severity="error"}[26h])
              and last_over_time((tf_findings{severity="error"} * 0 + time())[26h:5m])
                >= on (org) group_left () max by (org) (last_over_time((tf_repos * 0 + time())[26h:5m]))
              unless on (org) tf_repos
            )
            or label_replace(-(
              tf_findings{severity="error"} offset 1d
              or last_over_time(tf_findings{severity="error"}[26h] offset 1d)
              and last_over_time((tf_findings{severity="error"} * 0 + time())[26h:5m] offset 1d)
                >= on (org) group_left () max by (org) (last_over_time((tf_repos * 0 + time())[26h:5m] offset 1d))
              unless on (org) tf_repos offset 1d
            ), "day", "before", "", "")
          ) > 0
          and on (org, repo) last_over_time(tf_hygiene_score[26h] offset 1d)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "New {{ $labels.rule }} errors in {{ $labels.repo }}: {{ $value }}"
          description: tffacts explain gives the file, the owner and the fix of each.

      - alert: TerraformScansFailing
        expr: |
          sum by (org) (
            tf_scan_repos{status="failed"}
            or last_over_time(tf_scan_repos{status="failed"}[26h])
            and last_over_time((tf_scan_repos{status="failed"} * 0 + time())[26h:5m])
              >= on (org) group_left () max by (org) (last_over_time((tf_repos * 0 + time())[26h:5m]))
            unless on (org) tf_repos
          ) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Repos in {{ $labels.org }} that the last run failed to scan: {{ $value }}"
          description: Their facts are old or missing. The run's output gives each cause.

      # A rule that did not run has no findings, so TerraformNewErrors can't fire for it.
      - alert: TerraformRulesNotChecked
        expr: |
          sum by (org, rule) (
            tf_rules_not_checked
            or last_over_time(tf_rules_not_checked[26h])
            and last_over_time((tf_rules_not_checked * 0 + time())[26h:5m])
              >= on (org) group_left () max by (org) (last_over_time((tf_repos * 0 + time())[26h:5m]))
            unless on (org) tf_repos
          ) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Repos in {{ $labels.org }} where {{ $labels.rule }} could not run: {{ $value }}"
          description: The output of tffacts aggregate names the repos and the cause.
