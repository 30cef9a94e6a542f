"""What comes from outside: release lists, provider schemas and remote modules."""
