"""The table of the functions that OpenTofu has and Terraform has not. Each family adds its own."""

from scanner.lang.calling import Function

OPENTOFU: dict[str, Function] = {}
