"""Coverage-guided fuzzing of our own parsers, and a check that they take linear time."""
