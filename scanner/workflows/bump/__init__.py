"""`bump`: move the callers of a module, or the users of a provider, to another version."""
