"""Finding repos to scan: what all forges share, GitLab, Gitea, and a list of URLs."""
