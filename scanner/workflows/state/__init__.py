"""`state`: compare a state with a root's facts, or with its checkout."""
