"""Which repo a remote module call means."""

from scanner.facts.model import ModuleCall


def published_at(call: ModuleCall) -> tuple[str | None, str]:
    """Give the repo, in lower case, and the directory of it that a remote call means."""
    package, _, directory = call.address.partition("//")
    name: str | None
    match call.source_kind, package.lower().split("/"):
        case "git", [host, *path] if host:
            name = "/".join(segment for segment in path if segment != "_git")
        case (("registry" | "private_registry"), [_, namespace, module, provider]):
            name = f"{namespace}/terraform-{provider}-{module}"
        case _:
            name = None
    return name, directory or "."
