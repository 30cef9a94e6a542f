"""What each step of finding references costs, so that a huge plan stops at a work limit."""

from collections.abc import Sequence

from scanner.bundle.wiring.traversals import Traversal

# Names are only joined and compared, which costs less than the evaluator's work on text.
_CHARACTERS_PER_STEP = 128


def steps_for_names(characters: int) -> int:
    return characters // _CHARACTERS_PER_STEP


def steps_for_reads(reads: Sequence[Traversal]) -> int:
    return len(reads) + steps_for_names(sum(len(step) for read in reads for step in read))
