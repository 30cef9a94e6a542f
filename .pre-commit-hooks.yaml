# Both run on every change: pre-commit's `files` never matches a file that was deleted.
- id: tffacts-diff
  name: tffacts diff
  description: Stop a commit that destroys a stateful or renamed resource, or adds an error.
  entry: tffacts diff --base HEAD --fail-on error
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: tffacts-diff-branch
  name: tffacts diff of the branch
  description: The same before a push, for all that the pushed branch adds to the default branch.
  # pre-commit names the pushed commit, or only its branch if the push holds the first commit.
  # `pre-commit run` names neither.
  entry: >-
    sh -c 'exec tffacts diff --base origin/HEAD
    --head "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}" --fail-on error "$@"' --
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
