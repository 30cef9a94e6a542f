"""Load what commands start from: the config, the facts and the snapshots."""
