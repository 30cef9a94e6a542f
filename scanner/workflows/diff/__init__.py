"""`diff`: compare two sets of facts, or a checkout with its base."""
