"""Tell which of a repo's Terragrunt files are units that are run."""

from collections.abc import Iterable, Iterator
from functools import partial

from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.overlay import ContentOrigin
from scanner.expansion.terragrunt.paths import parent
from scanner.expansion.terragrunt.run import TerragruntRepo, UnitRun
from scanner.expansion.terragrunt.stacks import Component, Stacks
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.repos.tree import Listing, join
from scanner.terraform.file_names import CONFIG_SUFFIXES, STACK_FILE, UNIT_FILES


class Finder:
    def __init__(self, repo: TerragruntRepo, stacks: Stacks) -> None:
        self._repo, self._files, self._stacks = repo, repo.files, stacks
        self._included: set[str] = set()
        self._searched: set[str] = set()
        self._templates: set[str] = set()
        """The directories that stacks copy."""

    def config(self, directory: str) -> TerragruntConfig | None:
        for name in UNIT_FILES:
            path = join(directory, name)
            if resolved(partial(self._files.exists, path)) and (file := self._files.get(path)):
                run = UnitRun(self._repo, directory)
                run.paths.update(join(directory, each) for each in UNIT_FILES)
                return TerragruntConfig(file, run)
        return None

    def find(self, hcl_files: Iterable[str]) -> dict[str, TerragruntConfig | Component]:
        """Give the units by directory. One whose source is not at hand is only a block."""
        names = [(parent(path), path.rpartition("/")[2]) for path in sorted(hcl_files)]
        stacks = [directory for directory, name in names if name == STACK_FILE]
        for directory in stacks:
            self._stacks.generate_above(directory)
        leaves = {directory: list(self._stacks.leaves(directory)) for directory in stacks}
        for component in self._stacks.components.values():
            origin = component.origin
            if isinstance(origin, ContentOrigin) and origin.package is self._files.repo:
                self._templates |= {origin.path} - {component.run.unit}
        found: dict[str, TerragruntConfig | Component] = {}
        for directory in dict.fromkeys(each for each, name in names if name in UNIT_FILES):
            if directory not in self._templates and (config := self.config(directory)):
                found[directory] = config
        for leaf in (each for d in stacks if d not in self._templates for each in leaves[d]):
            is_at_hand = isinstance(leaf.origin, ContentOrigin) or leaf.directory in found
            found[leaf.directory] = (is_at_hand and self.config(leaf.directory)) or leaf
        for unit in found.values():
            if isinstance(unit, TerragruntConfig):
                self._note_includes(unit)
        self._searched.update(found)
        return {
            directory: unit
            for directory, unit in sorted(found.items())
            if isinstance(unit, Component) or not self._is_shared(unit)
        }

    def is_unit(self, directory: str) -> bool:
        self._stacks.generate_above(directory)
        if component := self._stacks.components.get(directory):
            return not (component.is_stack and isinstance(component.origin, ContentOrigin))
        config = None if directory in self._templates else self.config(directory)
        if config is None:
            return False
        if directory not in self._searched:
            self._searched.add(directory)
            # A file that has includes of its own can't be included.
            for below in () if config.file.includes else self._directories_under(directory):
                if other := self.config(below):
                    self._note_includes(other)
        return not self._is_shared(config)

    def _note_includes(self, config: TerragruntConfig) -> None:
        paths = (resolved(partial(config.include_path, each)) for each in config.file.includes)
        self._included.update(path for path in paths if path and path != config.file.path)

    def _is_shared(self, config: TerragruntConfig) -> bool:
        """A file that others include is their shared part, unless it has Terraform to run."""
        if config.file.path not in self._included:
            return False
        listing = self._files.package.listing(config.directory)
        names = listing.files if isinstance(listing, Listing) else []
        return not any(name.endswith(CONFIG_SUFFIXES) and name[0] != "." for name in names)

    def _directories_under(self, top: str) -> Iterator[str]:
        pending = [top]
        while pending:
            directory = pending.pop()
            if isinstance(listing := self._files.repo.tree.listing(directory), Listing):
                found = [join(directory, name) for name in listing.directories if name[0] != "."]
                pending += found
                yield from found
