"""Expression trees to values. No I/O."""
