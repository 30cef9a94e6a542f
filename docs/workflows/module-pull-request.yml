# In a module's repo: show whom each pull request would break. Copy this to .github/workflows/, and
# set the variables and the secret that it names. The report names other repos and teams, so use it
# only in a private repo. It runs nothing from the pull request. See docs/impact.md.
name: Module impact

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  impact:
    # A fork gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: Install tffacts
        run: pip install "$SOURCE"
        env:
          SOURCE: ${{ vars.TFFACTS_SOURCE }} # tffacts[query] @ git+https://github.com/OWNER/tffacts@TAG

      # In a directory of its own, so that no tffacts.toml of the pull request is read.
      - uses: actions/checkout@v4
        with:
          path: module
          persist-credentials: false

      # The facts say who calls the module. With this cache, only changed repos are scanned.
      - uses: actions/cache@v4
        with:
          path: facts
          key: facts-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: facts-

      - name: Judge every call
        run: |
          tffacts org "$GITHUB_REPOSITORY_OWNER" --prune
          tffacts impact "github.com/$GITHUB_REPOSITORY" --to module --fetch \
            --format markdown --fail-on error >impact.md
        env:
          GITHUB_TOKEN: ${{ secrets.TFFACTS_TOKEN }} # It must be able to read the callers.

      - name: Comment
        if: ${{ !cancelled() }}
        run: |
          [ -s impact.md ] || exit 0
          gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file impact.md \
            --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
