"""The plan bundle: a plan's resources and their wiring, fit to leave the machine."""
