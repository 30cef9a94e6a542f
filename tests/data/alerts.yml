# Cases for `promtool test rules`.
rule_files: [../../docs/alerts.yml]
evaluation_interval: 30m
tests:
  - name: stale facts and failed scans
    interval: 5m
    input_series:
      - {series: 'tf_repos{org="acme"}', values: 2x600}
      - {series: 'tf_scanned_timestamp_seconds{org="acme", repo="acme/old"}', values: 0x600}
      - {series: 'tf_scanned_timestamp_seconds{org="acme", repo="acme/fresh"}', values: 0+300x600}
      - {series: 'tf_scan_repos{org="acme", status="failed"}', values: 0x24 3x576}
    alert_rule_test:
      - {eval_time: 47h, alertname: TerraformFactsStale}
      - {eval_time: 47h, alertname: TerraformMetricsMissing}
      - {eval_time: 2h, alertname: TerraformScansFailing}
      - eval_time: 50h
        alertname: TerraformFactsStale
        exp_alerts:
          - exp_labels: {org: acme, severity: warning}
            exp_annotations:
              summary: "Repos in acme with facts over two days old: 1"
              description: Check the scheduled scan, and remove the facts of repos that are gone.
      - eval_time: 4h
        alertname: TerraformScansFailing
        exp_alerts:
          - exp_labels: {org: acme, severity: warning}
            exp_annotations:
              summary: "Repos in acme that the last run failed to scan: 3"
              description: Their facts are old or missing. The run's output gives each cause.

  - name: new errors, but not old ones, warnings or a new repo's
    interval: 5m
    input_series:
      - {series: 'tf_hygiene_score{repo="first"}', values: 50x600}
      - {series: 'tf_hygiene_score{repo="more"}', values: 50x600}
      - {series: 'tf_hygiene_score{repo="same"}', values: 50x600}
      - {series: 'tf_hygiene_score{repo="added"}', values: _x300 50x300}
      - {series: 'tf_findings{repo="first", rule="a", severity="error"}', values: _x300 1x300}
      - {series: 'tf_findings{repo="more", rule="a", severity="error"}', values: 1x300 3x300}
      - {series: 'tf_findings{repo="same", rule="a", severity="error"}', values: 4x600}
      - {series: 'tf_findings{repo="same", rule="b", severity="warning"}', values: _x300 1x300}
      - {series: 'tf_findings{repo="added", rule="a", severity="error"}', values: _x300 1x300}
    alert_rule_test:
      - {eval_time: 2h, alertname: TerraformNewErrors}
      - {eval_time: 50h, alertname: TerraformNewErrors}
      - eval_time: 26h
        alertname: TerraformNewErrors
        exp_alerts:
          - exp_labels: {repo: first, rule: a, severity: warning}
            exp_annotations:
              summary: "New a errors in first: 1"
              description: tffacts explain gives the file, the owner and the fix of each.
          - exp_labels: {repo: more, rule: a, severity: warning}
            exp_annotations:
              summary: "New a errors in more: 2"
              description: tffacts explain gives the file, the owner and the fix of each.

  - name: a rule that could not run, until it runs again
    interval: 5m
    input_series:
      - {series: 'tf_rules_not_checked{org="acme", repo="a", rule="tagged"}', values: 1x36 stale}
      - {series: 'tf_rules_not_checked{org="acme", repo="b", rule="tagged"}', values: 1x36 stale}
    alert_rule_test:
      - {eval_time: 30m, alertname: TerraformRulesNotChecked}
      - {eval_time: 4h, alertname: TerraformRulesNotChecked}
      - eval_time: 2h
        alertname: TerraformRulesNotChecked
        exp_alerts:
          - exp_labels: {org: acme, rule: tagged, severity: warning}
            exp_annotations:
              summary: "Repos in acme where tagged could not run: 2"
              description: The output of tffacts aggregate names the repos and the cause.

  - name: no metrics
    alert_rule_test:
      - eval_time: 2h
        alertname: TerraformMetricsMissing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Prometheus has no metrics from tffacts
              description: Check the scrape. A Pushgateway with no persistence file restarts empty.

  - name: a scrape that stops is noticed in an hour, and a nightly push is not taken for one
    interval: 5m
    input_series:
      - {series: 'tf_repos{org="acme"}', values: 2x120 stale _x600 2 _x287 2}
    alert_rule_test:
      - &missing
        eval_time: 12h
        alertname: TerraformMetricsMissing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Prometheus has no metrics from tffacts
              description: Check the scrape. A Pushgateway with no persistence file restarts empty.
      - {eval_time: 70h, alertname: TerraformMetricsMissing}
      - {eval_time: 84h, alertname: TerraformMetricsMissing}
      - {eval_time: 108h, alertname: TerraformMetricsMissing}
      - {<<: *missing, eval_time: 112h}
