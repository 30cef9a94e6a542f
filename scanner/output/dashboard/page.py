"""Inline the dashboard's style, script and data into its template."""

import base64
import hashlib
import re
from importlib.resources import files

import jinja2

_STYLES = ("theme", "layout", "table", "parts")
# Each comes after those that it imports.
_SCRIPTS = (
    *("dom", "words", "data", "route", "select", "parts", "table", "chart", "releases"),
    *("findings", "repos", "modules", "teams", "rules"),
    *("freshness", "headline", "overview", "repo", "filters", "main"),
)
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./\w+\.js";\n', re.MULTILINE)


def render(title: str, data: object) -> str:
    style = "".join(_source(f"style/{name}.css") for name in _STYLES)
    # Joined, the files share one scope. An import left in would be a request.
    script = "".join(_IMPORT.sub("", _source(f"script/{name}.js")) for name in _SCRIPTS)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, keep_trailing_newline=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.from_string(_source("report.html.j2")).render(
        title=title,
        data=data,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
    )


def _source(name: str) -> str:
    return files("scanner.output.dashboard").joinpath(name).read_text(encoding="utf-8")


def _hash(inline: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()
