"""How the scan of one repo ended, for the commands, which don't import `facts`."""

from scanner.facts.outcomes import Outcome, failed, scanned

__all__ = ["Outcome", "failed", "scanned"]
