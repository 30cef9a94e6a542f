"""Terraform's vocabulary as pure functions."""
