"""The fast block reader: checks a whole file, and keeps its blocks and argument texts."""
