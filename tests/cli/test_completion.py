"""Completion, installed and run in a real bash."""

import os
import shlex
import subprocess

from tests.harness import COMMAND, program, write_tree

TYPED = {
    "wh": "who-uses",
    "diff --ba": "--base",
    "explain --fail-on w": "warning",
    "who-uses x --format c": "csv",
}
SESSION = """
tffacts --install-completion >/dev/null && source ~/.bashrc
read -r _ _ _ _ complete _ < <(complete -p tffacts)
for line; do
  COMP_WORDS=(tffacts $line) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  $complete tffacts && echo "${COMPREPLY[*]}"
done
"""


def test_bash_completes_commands_flags_and_choices(tmp_path):
    write_tree("bin", {"tffacts": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'})
    (tmp_path / "bin/tffacts").chmod(0o755)
    done = subprocess.run(
        [program("bash"), "-c", SESSION, "bash", *TYPED],
        capture_output=True,
        text=True,
        env={**os.environ, "PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"},
    )
    assert done.stdout.splitlines() == list(TYPED.values()), done.stderr
