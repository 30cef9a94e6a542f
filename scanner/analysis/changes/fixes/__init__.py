"""Suggest the `moved` blocks that would prevent a destroy."""
