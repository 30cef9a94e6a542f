# Scan a group every night, and attach its dashboard to the job. Copy this to .gitlab-ci.yml of a
# private project, set the variables below, and add a pipeline schedule. Store GITLAB_TOKEN as a
# masked CI/CD variable. See docs/gitlab-ci.md.
terraform-facts:
  image: python:3.13
  variables:
    TFFACTS_SOURCE: tffacts[query] @ git+https://gitlab.com/OWNER/tffacts@TAG
    TFFACTS_GROUP: $CI_PROJECT_ROOT_NAMESPACE
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
    - if: $CI_PIPELINE_SOURCE == "web"
  resource_group: terraform-facts
  timeout: 3h
  cache:
    key: terraform-facts
    paths: [facts/, history.json]
    when: always # Even after a failed run, so that the next one resumes from it.
  before_script:
    - pip install "$TFFACTS_SOURCE"
  script:
    - compare=()
    - if compgen -G 'facts/*.json' >/dev/null; then cp -R facts baseline; compare=(--baseline baseline); fi
    - tffacts org --forge gitlab "$TFFACTS_GROUP" --prune
    - tffacts releases || echo "The dashboard will lack the latest versions."
    - tffacts aggregate --sink html --sink markdown --history history.json "${compare[@]}"
  artifacts:
    paths: [metrics/report.html, metrics/report.md, history.json]
    access: developer # The dashboard names repos, teams and state buckets.
    expire_in: 30 days
