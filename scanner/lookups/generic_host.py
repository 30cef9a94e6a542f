"""`localterraform.com`, which stands for the host of a root's `cloud` or `remote` backend."""

import os
import re
from collections.abc import Iterable, Iterator

from scanner.facts.model import Module, Repo, State, TerragruntUnit
from scanner.terraform.backends import UNRESOLVED

GENERIC_HOST = "localterraform.com"
MEANING = f"{GENERIC_HOST} stands for the host of a root's cloud or remote backend"
CURE = "To choose the host, give localterraform.com a mirror in releases.mirrors."

_DEFAULT_HOST = "app.terraform.io"
_GENERIC = re.compile(r"(tfr://|)localterraform\.com(?=/)", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9-]++(?:\.[a-z0-9-]++)++(?::[0-9]{1,5})?")


def is_generic(source: str) -> bool:
    return _GENERIC.match(source) is not None


def on_host(source: str, host: str) -> str:
    return _GENERIC.sub(rf"\g<1>{host}", source, count=1)


def backend_host(backend: str, state: State | None) -> str | None:
    """Give None for any other backend, and for a host that is computed or no valid name."""
    if backend not in ("cloud", "remote") or state is None or UNRESOLVED in state.settings:
        return None
    from_variable = os.environ.get("TF_CLOUD_HOSTNAME") if backend == "cloud" else None
    host = (state.settings.get("hostname") or from_variable or _DEFAULT_HOST).strip().lower()
    return host.removesuffix(":443") if _HOST.fullmatch(host) and host != GENERIC_HOST else None


def own_hosts(directory: Module | TerragruntUnit) -> set[str]:
    return set(_hosts([directory]))


def repo_hosts(repo: Repo) -> set[str]:
    """A module with no host of its own may be called by any root of its repo."""
    units = repo.details.terragrunt_units if repo.details else ()
    return set(_hosts([*repo.modules, *units]))


def _hosts(directories: Iterable[Module | TerragruntUnit]) -> Iterator[str]:
    for each in directories:
        if details := each.details if isinstance(each, Module) else each:
            states: list[State | None] = [run.state for run in details.environments if run.state]
            hosts = (backend_host(each.backend, state) for state in states or [details.state])
            yield from filter(None, hosts)
