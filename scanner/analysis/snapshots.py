"""What is known from outside the scanned repos."""

from typing import NamedTuple

from scanner.analysis.staleness import Catalog


class Snapshots(NamedTuple):
    """Each part answers "unknown" where its snapshot was never taken."""

    catalog: Catalog = Catalog(None)


NO_SNAPSHOTS = Snapshots()
