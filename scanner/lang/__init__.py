"""Terraform's language: trees to values. It does no I/O."""
