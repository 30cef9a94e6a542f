"""Lay out what `explain` prints: one function for each section."""
