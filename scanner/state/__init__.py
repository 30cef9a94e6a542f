"""Reads states, from state files, saved plans and what `terraform show -json` prints."""
