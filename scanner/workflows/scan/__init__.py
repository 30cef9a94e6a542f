"""`scan`: turn repos into facts."""
