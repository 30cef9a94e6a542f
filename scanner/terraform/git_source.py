"""Module sources that name a git repo, in every spelling."""

import re

from scanner.terraform.source_url import SourceUrl, clean_path, join_address

_SHORTHAND_HOSTS = ("github.com", "bitbucket.org")
_MAIN_HOST = {
    "www.github.com": "github.com",
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
_AZURE = "dev.azure.com"
_AZURE_SSH_HOSTS = ("ssh.dev.azure.com", "vs-ssh.visualstudio.com")
# Such as `v3/acme/platform/vpc`, which gives `acme/platform` and `vpc`.
_AZURE_SSH_PATH = re.compile(r"v3/([^/]++/[^/]++)/([^/]++)")


def git_address(url: SourceUrl) -> str | None:
    """`host/repo//subdirectory`, or None if no git repo is meant."""
    if not url.path or not _is_git(url):
        return None
    if url.scheme == "file" or not url.host:
        return join_address("/" + clean_path(url.path).removesuffix(".git"), url.subdirectory)
    host = _MAIN_HOST.get(url.host, url.host)
    path, subdirectory = url.path, url.subdirectory
    if host == "github.com":
        # Terraform takes whatever follows the owner and the name for a subdirectory.
        segments = path.split("/")
        path = "/".join(segments[:2])
        subdirectory = clean_path("/".join([*segments[2:], subdirectory]))
    return join_address(_repo(host, path.lower().removesuffix(".git")), subdirectory)


def _is_git(url: SourceUrl) -> bool:
    if url.getter:
        return url.getter == "git"
    if url.scheme in ("http", "https"):
        is_repo = url.host in _SHORTHAND_HOSTS and url.path.count("/") == 1
        return not url.is_archive and (is_repo or url.path.endswith(".git") or "/_git/" in url.path)
    if url.scheme == "scp":
        return url.user == "git"
    if url.scheme:
        return url.scheme in ("git", "ssh", "git+ssh")
    return url.host in _SHORTHAND_HOSTS and "/" in url.path and not url.user


def _repo(host: str, path: str) -> str:
    """Azure DevOps has three layouts for one repo; every other host has one."""
    if host in _AZURE_SSH_HOSTS and (match := _AZURE_SSH_PATH.fullmatch(path)):
        return f"{_AZURE}/{match[1]}/_git/{match[2]}"
    organization, _, domain = host.partition(".")
    if domain == "visualstudio.com":
        host, path = _AZURE, f"{organization}/{path.removeprefix('defaultcollection/')}"
    segments = path.split("/")
    if host == _AZURE and len(segments) == 3 and segments[1] == "_git":
        # The project may be left out when the repo has its name.
        path = f"{segments[0]}/{segments[2]}/_git/{segments[2]}"
    return f"{host}/{path}"
