"""Whether an instance's values change, and whether that updates or replaces it."""
