# Scan an org every night, and attach its dashboard to the run. Copy this to .github/workflows/ of a
# private repo, and set the variable TFFACTS_SOURCE and the secret TFFACTS_TOKEN there. To publish on
# a private Pages site too, set the variable TFFACTS_PAGES to true. The trend is kept on the branch
# tffacts-history. See docs/nightly.md.
name: Terraform facts

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

concurrency: terraform-facts

permissions: {}

jobs:
  scan:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: write # To push the history.
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: Install tffacts
        run: pip install "$SOURCE"
        env:
          SOURCE: ${{ vars.TFFACTS_SOURCE }} # tffacts[query] @ git+https://github.com/OWNER/tffacts@TAG

      - name: Restore last night's facts
        uses: actions/cache/restore@v4
        with:
          path: facts
          key: facts-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: facts-

      - name: Keep them as the baseline
        run: if compgen -G 'facts/*.json' >/dev/null; then cp -R facts baseline; fi

      - name: Scan
        run: tffacts org "$GITHUB_REPOSITORY_OWNER" --prune
        env:
          GITHUB_TOKEN: ${{ secrets.TFFACTS_TOKEN }}

      # Without it the dashboard only lacks the latest versions.
      - name: Look up releases
        run: tffacts releases
        continue-on-error: true
        env:
          GITHUB_TOKEN: ${{ secrets.TFFACTS_TOKEN }}

      # Even after a failed run, so that the next one resumes from it.
      - name: Save the facts
        if: always()
        uses: actions/cache/save@v4
        with:
          path: facts
          key: facts-${{ github.run_id }}-${{ github.run_attempt }}

      # A cache can be evicted at any time, so the history lives on a branch of this repo.
      - uses: actions/checkout@v4
        with:
          path: kept

      - name: Restore the history
        working-directory: kept
        run: |
          found=$(git ls-remote origin refs/heads/tffacts-history)
          if [ -n "$found" ]; then
            git fetch --depth 1 origin refs/heads/tffacts-history
            git switch --detach FETCH_HEAD
          else
            git switch --orphan tffacts-history
          fi

      - name: Aggregate
        run: |
          compare=()
          if [ -d baseline ]; then compare=(--baseline baseline); fi
          tffacts aggregate --sink html --sink markdown --history kept/history.json "${compare[@]}"
          cat metrics/report.md >>"$GITHUB_STEP_SUMMARY"
          mkdir site
          cp metrics/report.html site/index.html

      - uses: actions/upload-artifact@v4
        with:
          name: dashboard
          path: site

      # This only stores the site with the run. The next job deploys it.
      - if: vars.TFFACTS_PAGES == 'true'
        uses: actions/upload-pages-artifact@v3
        with:
          path: site

      - name: Save the history
        working-directory: kept
        run: |
          git add history.json
          if ! git diff --cached --quiet; then
            git -c user.name=tffacts -c user.email=tffacts@example.invalid commit -m "Record a night"
            git push origin HEAD:refs/heads/tffacts-history
          fi

  publish:
    if: vars.TFFACTS_PAGES == 'true'
    needs: scan
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      # The dashboard names repos, teams and state buckets. On most of GitHub's plans, even a
      # private repo's site is public, so any answer but "private" stops the job.
      - name: Check that the site is private
        run: |
          if ! site=$(curl --silent --show-error --fail --max-time 60 --header @- \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages" <<<"Authorization: Bearer $TOKEN"); then
            echo "::error::Can't read this repo's Pages settings. Set up a private site, or unset TFFACTS_PAGES."
            exit 1
          fi
          if [ "$(jq '.public == false' <<<"$site")" != true ]; then
            echo "::error::This repo's Pages site is not private. Make it private, or unset TFFACTS_PAGES."
            exit 1
          fi
        env:
          TOKEN: ${{ github.token }}

      - id: pages
        uses: actions/deploy-pages@v4
