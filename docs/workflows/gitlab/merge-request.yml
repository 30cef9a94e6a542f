# Review each merge request's Terraform. Add this to the project's .gitlab-ci.yml, and set
# TFFACTS_SOURCE below. It needs no token. See docs/gitlab-ci.md.
.tffacts:
  image: python:3.13
  variables:
    TFFACTS_SOURCE: tffacts[query] @ git+https://gitlab.com/OWNER/tffacts@TAG
  timeout: 10m
  before_script:
    - pip install "$TFFACTS_SOURCE"

# GitLab tells new findings from old ones by the target branch's report, so this runs there too.
terraform-findings:
  extends: .tffacts
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - out=$(mktemp -d)
    - tffacts scan . --out "$out/facts"
    - tffacts aggregate "$out/facts" --out "$out" --sink codequality
    - cp "$out"/codequality/*.json gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json

terraform-review:
  extends: .tffacts
  variables:
    GIT_DEPTH: "0" # A shallow clone may lack the commit that the branch started from.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # Only a merged results pipeline has the first, and its HEAD already holds that commit.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    # --fetch downloads public modules, to show what a new version does inside.
    - tffacts diff --base "$base" --head HEAD --fetch --fail-on error
