"""The `org` job: list the repos, update their facts, prune and report."""
