"""Fuzz one target with atheris: `python -m fuzz.engine TARGET [LIBFUZZER ARGUMENTS]`."""

import sys
from functools import partial
from random import Random

import atheris


def main() -> None:
    with atheris.instrument_imports(include=["scanner"]):
        from fuzz.mutation import mutate
        from fuzz.targets import run

    def mutator(data: bytes, limit: int, seed: int) -> bytes:
        return mutate(data, Random(seed), lambda part: atheris.Mutate(part, limit))[:limit]

    program, target, *arguments = sys.argv
    atheris.Setup([program, *arguments], partial(run, target), custom_mutator=mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
