"""HTTP requests, and what of a URL may be shown."""
