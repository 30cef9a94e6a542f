"""A root and its inputs to instances."""
