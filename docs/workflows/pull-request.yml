# Review each pull request's Terraform. Copy this to .github/workflows/, and set SOURCE below.
# It is safe on forks: it has no secrets, can only read, and runs nothing from the pull request.
# Don't change the trigger to pull_request_target. See docs/reviews.md.
name: Terraform review

on: pull_request

permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # Before the checkout, so that no file of the pull request can steer the install.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: Install tffacts
        run: pip install "$SOURCE"
        env:
          SOURCE: tffacts[query] @ git+https://github.com/OWNER/tffacts@TAG

      # This checks out the pull request merged into its base branch, which is the first parent.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false

      # --fetch downloads public modules, to show what a new version does inside.
      - name: Review
        run: >-
          tffacts diff --base 'HEAD^1' --head HEAD --fetch --format markdown --fail-on error
          >>"$GITHUB_STEP_SUMMARY"
