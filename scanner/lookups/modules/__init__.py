"""Remote modules: where a call's package is found, and how it gets into the cache."""
