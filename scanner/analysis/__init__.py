"""Facts to answers, as data. No I/O."""
