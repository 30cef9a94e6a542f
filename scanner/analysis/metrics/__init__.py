"""The metrics: what each one counts, and the series that they give."""
