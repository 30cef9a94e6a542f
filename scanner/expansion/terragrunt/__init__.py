"""Terragrunt's files, as a second scope for the evaluator."""
