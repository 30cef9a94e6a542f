"""Ask real Terraform for its verdict on each of many expressions, hundreds to one plan."""

import hashlib
import json
import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec

from tests.harness import write_tree
from tests.lang.oracle import prelude
from tests.lang.oracle.plan_file import planned_triggers
from tests.lang.oracle.verdicts import Verdict

VERSION = "1.15."
_BATCH = 400

# Terraform first validates with every variable unknown, and plans nothing if that fails. It skips
# the body of a `for` over an unknown, so errors come in the plan, which is saved in spite of them.
_ONCE = 'variable "once" { default = [0] }\n'
_RESOURCE = (
    'resource "terraform_data" "%s" {\ntriggers_replace = [for once in var.once : %s(\n%s\n)]\n}\n'
)
_CALL = 'module "%s" {\nsource = "./%s"\nv = [for once in var.once : (\n%s\n)][0]\n}\n'
_MODULE = (
    'variable "v" { type = %s }\nresource "terraform_data" "%s" { triggers_replace = [var.v] }'
)


def version(terraform):
    return json.loads(run(terraform, ".", "version", "-json").stdout)["terraform_version"]


def run(terraform, directory, *args, timeout=60):
    env = {"CHECKPOINT_DISABLE": "1", "HOME": str(directory), "PATH": os.defpath, "GOGC": "400"}
    return subprocess.run(
        [terraform, *args], cwd=directory, env=env, capture_output=True, timeout=timeout
    )


def judge(terraform, expressions):
    """Give a verdict for each expression, by its text."""
    distinct = list(dict.fromkeys(expressions))
    verdicts = {}
    for start in range(0, len(distinct), _BATCH):
        verdicts |= _judge_batch(terraform, distinct[start : start + _BATCH])
    return verdicts


def judge_with_cache(terraform, expressions):
    setting = repr((version(terraform), prelude.CONFIGURATION, prelude.FILES, _RESOURCE))
    name = f"tffacts-verdicts-{hashlib.sha256(setting.encode()).hexdigest()[:12]}.sqlite"
    with closing(sqlite3.connect(Path(tempfile.gettempdir(), name), timeout=60)) as cache:
        cache.execute("create table if not exists verdicts (text primary key, verdict)")
        verdicts = {
            text: msgspec.json.decode(row[0], type=Verdict)
            for text in expressions
            for row in cache.execute("select verdict from verdicts where text = ?", [text])
        }
        missing = [text for text in dict.fromkeys(expressions) if text not in verdicts]
        for start in range(0, len(missing), _BATCH):
            fresh = judge(terraform, missing[start : start + _BATCH])
            rows = [(text, msgspec.json.encode(verdict)) for text, verdict in fresh.items()]
            with cache:
                cache.executemany("insert or replace into verdicts values (?, ?)", rows)
            verdicts |= fresh
    return verdicts


def _judge_batch(terraform, expressions):
    verdicts, complaint = _plan(terraform, expressions)
    rest = [text for text in expressions if text not in verdicts]
    if not rest:
        return verdicts
    if verdicts:  # Errors of syntax or of reference stopped the plan before it began.
        return verdicts | _judge_batch(terraform, rest)
    if len(rest) == 1:
        return {rest[0]: Verdict(error=complaint, crashed=True)}
    half = len(rest) // 2
    return _judge_batch(terraform, rest[:half]) | _judge_batch(terraform, rest[half:])


def _plan(terraform, expressions):
    """Give the verdicts that one plan reaches, and what Terraform said of no one expression."""
    texts = {f"e{number}": text for number, text in enumerate(expressions)}
    with tempfile.TemporaryDirectory() as scratch:
        root = write_tree(scratch, _configuration(texts) | prelude.FILES)
        try:
            arguments = ("plan", "-json", "-lock=false", "-out=saved")
            done = run(terraform, root, *arguments, timeout=10 + len(texts) / 20)
        except subprocess.TimeoutExpired:
            return {}, "Terraform does not finish"
        triggers = planned_triggers(root / "saved") if (root / "saved").exists() else {}
    verdicts = {
        text: Verdict(triggers[name].items[0]) for name, text in texts.items() if name in triggers
    }
    complaint = done.stderr.decode(errors="replace")
    for line in done.stdout.splitlines():
        found = json.loads(line).get("diagnostic") if b'"diagnostic"' in line else None
        if found and found["severity"] == "error":
            name = Path(found.get("range", {}).get("filename", "")).stem
            message = f"{found['summary']}: {found['detail']}".splitlines()[0]
            if name in texts:
                verdicts[texts[name]] = Verdict(error=message)
            else:
                complaint += message
    return verdicts, " ".join(complaint.split())[:1000]


def _configuration(texts):
    """A file for each expression keeps one syntax error from spilling into the next."""
    files, modules = {"main.tf": prelude.CONFIGURATION + _ONCE}, []
    for name, text in texts.items():
        if variable := prelude.split_variable(text):
            files[f"{name}.tf"] = _CALL % (name, name, variable[2])
            files[f"{name}/{name}.tf"] = _MODULE % (variable[1], name)
            modules.append({"Key": name, "Source": f"./{name}", "Dir": name})
        else:
            # A plan can't hold an ephemeral value, so each shows as a null.
            wrapper = "ephemeralasnull" if "var.ephemeral_" in text else ""
            files[f"{name}.tf"] = _RESOURCE % (name, wrapper, text)
    return files | {".terraform/modules/modules.json": json.dumps({"Modules": modules})}
