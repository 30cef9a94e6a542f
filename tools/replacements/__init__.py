"""Make the replacement table by asking real providers. See docs/replacements.md."""
