"""What a plan's resources refer to, and the symbols that carry it across locals and modules."""

from scanner.bundle.wiring.linking import Wiring, wire

__all__ = ["Wiring", "wire"]
