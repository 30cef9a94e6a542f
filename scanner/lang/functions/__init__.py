"""Terraform's built-in functions, with a file for each family. Importing one declares them."""

from scanner.lang.calling import BUILT_IN

__all__ = ["BUILT_IN"]
