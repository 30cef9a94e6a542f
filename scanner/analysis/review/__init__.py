"""A review of two sides: their changes, and the findings that came or went."""
