"""tffacts' own config file: its keys, and how it is read."""
