# Prometheus alert rules for tffacts. They assume one scan a day: see dashboards.md.
groups:
  - name: tffacts
    rules:
      - alert: TerraformFactsStale
        expr: |
          count by (org) (
            time() - max by (org, repo) (tf_scanned_timestamp_seconds) > 2 * 86400
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Repos in {{ $labels.org }} with facts over two days old: {{ $value }}"
          description: Check the scheduled scan, and remove the facts of repos that are gone.

      - alert: TerraformMetricsMissing
        expr: absent(tf_repos)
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
          (
            sum by (org, repo, rule) (tf_findings{severity="error"})
            - (
              sum by (org, repo, rule) (tf_findings{severity="error"} offset 1d)
              or sum by (org, repo, rule) (tf_findings{severity="error"}) * 0
            )
          ) > 0
          and on (org, repo) tf_hygiene_score offset 1d
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "New {{ $labels.rule }} errors in {{ $labels.repo }}: {{ $value }}"
          description: tffacts explain gives the file, the owner and the fix of each.

      - alert: TerraformScansFailing
        expr: sum by (org) (tf_scan_repos{status="failed"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Repos in {{ $labels.org }} that the last run failed to scan: {{ $value }}"
          description: Their facts are old or missing. The run's output gives each cause.

      # A rule that did not run has no findings, so TerraformNewErrors can't fire for it.
      - alert: TerraformRulesNotChecked
        expr: sum by (org, rule) (tf_rules_not_checked) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Repos in {{ $labels.org }} where {{ $labels.rule }} could not run: {{ $value }}"
          description: The output of tffacts aggregate names the repos and the cause.
