"""The facts format: its types, and the directory that holds it."""
