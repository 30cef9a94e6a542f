"""Turn what a plan would do into the rows of a report."""
