"""The directory that Terragrunt runs: the source, under the unit's files and the generated ones."""

import json
import posixpath

from scanner.expansion.repetition import main_cause
from scanner.expansion.results import FoundProblem, Open, Results
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.generated import Generated, generated_files
from scanner.expansion.terragrunt.merging import known_members, member
from scanner.expansion.terragrunt.overlay import ContentOrigin, Overlay
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.lang.values import NULL, Object, Value
from scanner.loader.bodies import SourcePlace
from scanner.loader.calls import Fetched
from scanner.repos.tree import Unread, join

_CACHE = ".terragrunt-cache"
_NULLS = ".terragrunt-null-vars.auto.tfvars.json"


class WorkingCopy:
    """A local source is overlaid where it lies, so that its files keep their paths."""

    def __init__(self, config: TerragruntConfig, source: Fetched | str, site: SourcePlace) -> None:
        """`site` stands for every place that is not in the repo."""
        self._files, self._site = config.run.repo.files, site
        self.package, unit = Overlay(self._files.package), config.directory
        if isinstance(source, str):
            self.directory = source
        else:
            self.package.copy(ContentOrigin(source.package, "."), join(unit, _CACHE), empties=True)
            self.directory = posixpath.normpath(join(unit, f"{_CACHE}/{source.directory}"))
        if self.directory != unit:
            self.package.copy(ContentOrigin(self._files.package, unit), self.directory)
        self.holes = Object()
        self.generated: dict[str, Generated] = {}
        self._write_backend(config)
        for each in generated_files(config):
            self._write(each)

    def write_nulls(self, inputs: Value, place: SourcePlace) -> None:
        """The environment can't hold a null, so Terragrunt writes those inputs to a file."""
        nulls = {name: None for name, each in known_members(inputs).items() if each is NULL}
        if nulls:
            text = json.dumps(nulls)
            self._write(Generated("", place, _NULLS, text, text, {}, yields=False))

    def _write_backend(self, config: TerragruntConfig) -> None:
        """The backend changes no instance, but its file may take the place of one that does."""
        generate = member(resolved(lambda: settings.remote_state(config)) or Object(), "generate")
        if isinstance(name := member(generate, "path"), str) and name.endswith(".tf"):
            path = posixpath.normpath(join(self.directory, name))
            if member(generate, "if_exists") == "overwrite":
                self.package.write(path, b"")

    def _write(self, file: Generated) -> None:
        name = file.path or f"generate-{file.name}.tf".replace("/", "-")
        path = posixpath.normpath(join(self.directory, name))
        if name.startswith("/") or path.partition("/")[0] == "..":
            return
        if file.yields and next(self.package.read([path], 0)) is not Unread.MISSING:
            return
        self.generated[path] = file
        if file.text is None or file.path is None:
            self.package.write(path, Unread.UNREADABLE)
            return
        self.holes |= file.holes
        declarations = "".join(f'\nvariable "{name}" {{ type = any }}' for name in file.holes)
        self.package.write(path, (file.text + declarations).encode(errors="replace"))

    def relocate(self, results: Results) -> None:
        """Make every place one in the repo."""
        places: dict[SourcePlace, SourcePlace] = {}

        def moved(place: SourcePlace) -> SourcePlace:
            return places.get(place) or places.setdefault(place, self.place_in_repo(place))

        results.instances = [each._replace(place=moved(each.place)) for each in results.instances]
        results.calls = {a: c._replace(place=moved(c.place)) for a, c in results.calls.items()}
        results.unseen = [each._replace(place=moved(each.place)) for each in results.unseen]
        for key, (module, site) in results.modules.items():
            is_remote = _CACHE in module.directory.split("/")
            results.modules[key] = (
                module,
                moved(site) if site else self._site if is_remote else None,
            )
        undecided, problems = results.undecided.values(), results.problems.values()
        results.undecided, results.problems = {}, {}
        for open in undecided:
            results.leave_open(self._reworded(open)._replace(place=moved(open.place)))
        for fault in problems:
            file = self.generated.get(fault.place.file)
            if file and file.holes:  # The fault may be in what stands for the unknown parts.
                results.leave_open(_unknown_file(file))
            else:
                results.report(self._fault(fault, moved(fault.place)))
        paths = {self.directory, *results.paths_read}
        results.paths_read = self._files.in_repo(paths, self.package)

    def place_in_source(self, place: SourcePlace) -> SourcePlace | None:
        """Give None unless it is in a file of a remote source."""
        package, path = self.package.origin(place.file)
        is_own = place.file in self.generated or package is self._files.repo
        return None if is_own else SourcePlace(path, place.line)

    def place_in_repo(self, place: SourcePlace) -> SourcePlace:
        if file := self.generated.get(place.file):
            place = file.place
        elif place.file.startswith(("/", "../")):  # It is a file that the user named.
            return place
        package, path = self.package.origin(place.file)
        return SourcePlace(path, place.line) if package is self._files.repo else self._site

    def _fault(self, fault: FoundProblem, place: SourcePlace) -> FoundProblem:
        if (file := self.generated.get(fault.place.file)) and file.path != _NULLS:
            clause = f"at line {fault.place.line} of the generated {file.path}, {fault.clause}"
            return fault._replace(place=place, clause=clause, kind="value")
        if place != self._site or fault.place == place:
            return fault._replace(place=place)
        inside = SourcePlace(self.package.origin(fault.place.file).path, fault.place.line)
        return fault._replace(place=inside).seen_from(place)

    def _reworded(self, open: Open) -> Open:
        if file := self.generated.get(open.address):
            return _unknown_file(file)._replace(place=open.place)
        return open


def _unknown_file(file: Generated) -> Open:
    address = f"generate.{file.name}".removesuffix(".")
    return Open(address, file.place, "the file that it writes needs", main_cause(file.contents))
