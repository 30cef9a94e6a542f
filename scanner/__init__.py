"""tffacts. These modules are internal: depend on the command line and its JSON instead."""

__version__ = "0.2.0"
