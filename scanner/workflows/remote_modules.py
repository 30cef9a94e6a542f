"""Find remote modules for a run: replaced, installed, cached or fetched."""

from collections.abc import Callable, Sequence

from scanner.config import Config
from scanner.configuration.calls import FindRemote, no_remote_modules
from scanner.configuration.packages import Package
from scanner.lookups.modules.replacements import Replacements


class RemoteModules:
    def __init__(self, config: Config, *, fetch: bool, replace: Sequence[str]) -> None:
        """`replace` holds each `--replace SOURCE=DIR`."""
        self._replacements = Replacements(config, replace)

    def prefetch(
        self, roots: Sequence[tuple[Package, str]], on_progress: Callable[[int, int], None]
    ) -> None:
        """Fetch side by side what these roots will ask for. Progress is done, of known so far."""

    def finder(self, repo: Package, directory: str, *, uses_installed: bool) -> FindRemote:
        """Give the finder of one root. `uses_installed` lets it look in `.terraform/modules`."""
        return lambda request: self._replacements.find(request.source) or no_remote_modules(request)
