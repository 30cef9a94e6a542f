"""What another version of a module or a provider does to each of its users."""
