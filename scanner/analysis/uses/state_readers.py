"""Who reads the states that a query means. Readers and writers may be in different repos."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from scanner.analysis.repo.states import StateClaim, state_claims, state_reads
from scanner.analysis.uses.filters import UnfilteredUse
from scanner.analysis.uses.model import Use
from scanner.analysis.uses.query import Fit, Query
from scanner.analysis.uses.rows import RepoUses
from scanner.terraform.state_identity import StateId, reads


class StateIndex:
    """Every known state's roots and readers. `unresolved` counts reads of an unknown state."""

    def __init__(self) -> None:
        self.unresolved = 0
        self._claims: dict[str, list[StateClaim]] = defaultdict(list)
        self._readers: dict[StateId, list[Use]] = defaultdict(list)

    def add(self, rows: RepoUses) -> None:
        for claim in state_claims(rows.repo):
            self._claims[claim.state.location].append(claim)
        known = state_reads(rows.repo)
        for read in known:
            self._readers[read.state].append(rows.state_read(read))
        blocks = sum(len(each.details.remote_states) for each in rows.repo.modules if each.details)
        self.unresolved += blocks - len(known)

    def labels(self) -> set[str]:
        return {state.label for state in self._readers}

    def written(self, query: Query) -> list[str]:
        """Give the labels of the states that the query means and that a root writes."""
        claims = (claim for group in self._claims.values() for claim in group)
        return sorted({claim.state.label for claim in claims if query.writer(claim)})

    def readers(self, query: Query) -> Iterator[tuple[Fit, UnfilteredUse]]:
        by_prefix = [c for at, group in self._claims.items() if at.endswith("*") for c in group]
        for state, uses in self._readers.items():
            near = self._claims.get(state.location, []) + by_prefix
            writers = [claim for claim in near if reads(state, claim.state)]
            if fit := max([query.state(state), *map(query.writer, writers)]):
                names = sorted({f"{claim.repo}:{claim.module}" for claim in writers})
                yield from ((fit, UnfilteredUse(replace(use, written_by=names))) for use in uses)
