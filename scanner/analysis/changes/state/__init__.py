"""Compare a real state with the code of its root."""
