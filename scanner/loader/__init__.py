"""Loads a module: chooses its files, reads them, and applies the overrides."""
