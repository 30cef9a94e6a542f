"""The built-in rules. `built_in.py` lists them."""
