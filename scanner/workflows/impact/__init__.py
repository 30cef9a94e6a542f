"""`impact`: what another version of a module or a provider does to those who use it."""
