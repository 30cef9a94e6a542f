"""`validate`: check files against their schemas."""
