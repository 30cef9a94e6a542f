"""Many repos to one report of the whole org."""
