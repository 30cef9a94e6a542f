"""A root and its inputs to instances: what a plan would hold, as far as the code tells."""
