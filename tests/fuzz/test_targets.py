"""The fuzz targets keep up with the code that they call. None of this needs atheris."""

from random import Random

import pytest

from fuzz.mutation import mutate
from fuzz.seeds import seeds
from fuzz.targets import TARGETS, run


@pytest.mark.parametrize("target", TARGETS)
def test_seeds_are_accepted_and_their_mutants_raise_only_input_errors(target):
    random = Random(0)
    assert seeds(target)
    for seed in seeds(target):
        TARGETS[target](seed)
        run(target, mutate(seed, random, lambda part: part[:-1]))
