"""Files on this machine: naming, reading, writing and locking them."""
