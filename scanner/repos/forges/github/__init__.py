"""Finding the repos of a GitHub organisation."""
