"""State and plan files: readers, and the plan bundle."""
