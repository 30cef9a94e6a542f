"""A tree of files that modules are loaded from: the repo, or a package that was fetched."""

from collections.abc import Callable
from typing import NamedTuple

from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.module import LoadedModule, Unloaded
from scanner.loader.reading import WHY_UNREAD
from scanner.repos.links import Resolved
from scanner.repos.submodules import WithoutSubmodules
from scanner.repos.tree import Tree, Unread, join
from scanner.terraform.file_names import CONFIG_SUFFIXES, TERRAFORM_SUFFIXES, opentofu_twin


class Missing(NamedTuple):
    """Why a module is not at hand."""

    why: str
    """A clause, such as `is a remote module`."""
    fix: str = ""
    is_error: bool = False
    """Whether Terraform would certainly fail too."""


class Package:
    def __init__(
        self,
        tree: Tree,
        *,
        opentofu: bool,
        top: str = "",
        is_withheld: Callable[[str], bool] = lambda _: False,
        resolve: Callable[[str], Resolved] | None = None,
    ) -> None:
        """`resolve` follows a path in the tree, which tells where its submodules are."""
        self._closed = WithoutSubmodules(tree, resolve) if resolve else None
        self.tree: Tree = self._closed or tree
        self.top = top
        """Its absolute path on this machine, if it has one."""
        self.installed_under = top
        """Where to look for the `.terraform` of its roots, even if the code must not see `top`."""
        self.is_withheld = is_withheld
        """Whether a path, there or not, is no part of the code: git ignores it, for one."""
        self._opentofu = opentofu
        self._modules: dict[str, LoadedModule | Missing] = {}

    def module(self, directory: str) -> LoadedModule | Missing:
        """Load a module once, however many call it."""
        if directory not in self._modules:
            self._modules[directory] = self._load(directory)
        return self._modules[directory]

    def forget(self, directory: str) -> None:
        """Free a root that is done with. Few roots are called by another."""
        self._modules.pop(directory, None)

    def _load(self, directory: str) -> LoadedModule | Missing:
        if self._closed and self._closed.is_in_submodule(directory):
            return Missing("is in a git submodule", "tffacts does not read submodules.")
        listing = self.tree.listing(directory)
        if listing is Unread.LINK_LEAVES_REPO:
            fix = (
                "Outside a git checkout, tffacts reads only the directory that you name. Name "
                "one that holds both the caller and the module."
            )
            return Missing(WHY_UNREAD[listing], fix if self.top else "")
        if isinstance(listing, Unread):
            is_error = listing is Unread.MISSING and not self.is_withheld(directory)
            return Missing(WHY_UNREAD[listing], is_error=is_error)
        names = self._loaded_names(listing.files)
        if not names:
            has_tofu = any(name.endswith(CONFIG_SUFFIXES) for name in listing.files)
            fix = "Set scan.opentofu = true to read its .tofu files." if has_tofu else ""
            return Missing("has no Terraform files", fix)
        contents, unloaded = {}, []
        paths = [join(directory, name) for name in names]
        read = self.tree.read(paths, MAX_FILE_BYTES)
        for name, path, content in zip(names, paths, read, strict=True):
            if isinstance(content, Unread):
                unloaded.append(Unloaded(path, WHY_UNREAD[content]))
            else:
                contents[name] = content
        return LoadedModule(directory, contents, unloaded, self._opentofu)

    def _loaded_names(self, names: list[str]) -> list[str]:
        suffixes = CONFIG_SUFFIXES if self._opentofu else TERRAFORM_SUFFIXES
        found = dict.fromkeys(name for name in names if name.endswith(suffixes) and name[0] != ".")
        return [name for name in found if opentofu_twin(name) not in found]
