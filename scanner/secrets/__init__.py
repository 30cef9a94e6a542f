"""The one place that decides what is a secret."""
