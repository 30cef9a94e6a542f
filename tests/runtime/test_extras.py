"""A missing extra's message names the library that the extra installs."""

import tomllib

from scanner.runtime.extras import LIBRARIES
from tests.harness import PROJECT


def test_each_extra_is_the_library_that_its_message_names():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    for extra, library in LIBRARIES.items():
        [requirement] = project["optional-dependencies"][extra]
        assert requirement.startswith(f"{library}>=")
