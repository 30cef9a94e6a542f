"""Inline the dashboard's style, script and data into its template."""

import base64
import hashlib
import re
from importlib.resources import files

import jinja2

_STYLES = ("theme", "layout", "table", "parts", "trend")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)


def render(title: str, data: object) -> str:
    style = "".join(_source(f"style/{name}.css") for name in _STYLES)
    script = _script("main", set())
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


def _script(name: str, joined: set[str]) -> str:
    """Give a file after those that it imports. Joined, they share one scope and request nothing."""
    if name in joined:
        return ""
    joined.add(name)
    source = _source(f"script/{name}.js")
    imported = "".join(_script(each, joined) for each in _IMPORT.findall(source))
    return imported + _IMPORT.sub("", source)


def _source(name: str) -> str:
    return files("scanner.output.dashboard").joinpath(name).read_text(encoding="utf-8")


def _hash(inline: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()
