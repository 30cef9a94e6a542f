"""The code that a call would get after `--to`: a directory's, or a version's."""

import os
from pathlib import Path

from msgspec.structs import replace

from scanner.config.model import Config
from scanner.errors import IncompleteError, InputError, TffactsError
from scanner.loader.calls import Fetched, ModuleRequest
from scanner.loader.packages import Missing
from scanner.lookups.modules.replacements import Replacements
from scanner.lookups.wanted import Wanted
from scanner.secrets.urls import mask_secrets
from scanner.terraform.named_source import module_address
from scanner.terraform.package_source import GitPackage, PackageSource, RegistryPackage
from scanner.terraform.tags import spellings_like
from scanner.terraform.versions import parse_version
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.impact.versions import names_in, no_such_version, released

_NOT_VERSIONED = Missing(
    "does not come from a git repo or a registry, so tffacts can't look up that version",
    "Give --to a directory that holds the new version.",
)


class BadVersion(Exception):
    """It ends the run, where any other error ends only the work on one repo."""

    def __init__(self, error: TffactsError) -> None:
        self.error = error


def is_directory(to: str) -> bool:
    """A directory wins over a version of the same name."""
    if not to.strip():
        raise InputError("--to is empty. Give a directory or a version.")
    if os.path.isdir(os.path.expanduser(to)):
        return True
    if to.startswith(("./", "../", "/", "~/")) or os.path.lexists(to):
        raise InputError(f"--to {to} is not a directory. Check the path.")
    return False


class NewDirectory:
    def __init__(self, source: str, directory: str, config: Config) -> None:
        """For a source with a subdirectory, `directory` may hold that or the whole package."""
        inner = os.path.join(directory, module_address(source, {}).partition("//")[2])
        directory = inner if os.path.isdir(os.path.expanduser(inner)) else directory
        alone = replace(config.modules, replace={source: directory})
        self._replacement = Replacements(replace(config, modules=alone), ())

    def find(self, request: ModuleRequest) -> Fetched | Missing:
        return self._replacement.find(request.source) or Missing("is not in that directory")


class NewModuleCode:
    def __init__(self, to: str, remote: RemoteModules, config: Config, facts: Path) -> None:
        self._to, self._remote, self._config, self._facts = to, remote, config, facts

    def find(self, request: ModuleRequest) -> Fetched | Missing:
        """Raises `BadVersion`. No replacement applies, as it would stand for the old side too."""
        source = self._remote.package_of(request)
        if isinstance(source, Missing):
            return source
        package, found = source.package, _NOT_VERSIONED
        if not isinstance(package, GitPackage | RegistryPackage):
            return found
        for other in self._versions_of(package):
            got = self._remote.download(PackageSource(other, source.subdirectory))
            if isinstance(got, Fetched):
                return got
            found = got if found is _NOT_VERSIONED else found
        raise BadVersion(self._why_not(package, mask_secrets(request.source), found))

    def _versions_of(
        self, package: GitPackage | RegistryPackage
    ) -> list[GitPackage] | list[RegistryPackage]:
        if isinstance(package, GitPackage):
            return [package._replace(ref=ref) for ref in spellings_like(package.ref, self._to)]
        version = parse_version(self._to)
        return [package._replace(constraint=str(version))] if version else []

    def _why_not(
        self, package: GitPackage | RegistryPackage, source: str, missing: Missing
    ) -> TffactsError:
        to, fetch, is_git = self._to, self._remote.fetches, isinstance(package, GitPackage)
        address = package.address if is_git else package.address.lower()
        wanted = Wanted("git" if is_git else "module", address, (source,))
        spellings = spellings_like(package.ref if isinstance(package, GitPackage) else "", to)
        release = released(wanted, self._config, self._facts, fetch)
        if release and set(spellings).isdisjoint(known := names_in(release)):
            cure = "" if fetch else "If it is newer than the release snapshot, run with --fetch."
            return no_such_version(address, to, spellings[0], known, cure)
        if missing is _NOT_VERSIONED:
            return InputError(f"--to {to} is neither a directory nor a version such as 1.2.0.")
        if not fetch:
            return InputError(
                f"--to {to}: that version of {address} is not in the cache. "
                "Run with --fetch, or give --to a directory."
            )
        return IncompleteError(f"--to {to}: {address} {missing.why}. {missing.fix}".rstrip())
