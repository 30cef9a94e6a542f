"""What there is to say about one repo, in full: the data behind `explain`."""
