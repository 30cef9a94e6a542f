"""What is known from outside the scanned repos."""

from collections.abc import Sequence
from typing import NamedTuple

from scanner.analysis.snapshots.catalog import Catalog
from scanner.facts.provider_schemas import ProviderSchema


class Snapshots(NamedTuple):
    """Each part answers "unknown" where its snapshot was never taken."""

    catalog: Catalog = Catalog(None)
    providers: Sequence[ProviderSchema] = ()


NO_SNAPSHOTS = Snapshots()
