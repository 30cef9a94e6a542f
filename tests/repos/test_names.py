"""Repo names from origins, directories and `--repo`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.errors import InputError
from scanner.repos.names import check_name, local_name, name_from_url

ORIGINS = {
    "acme/infra": [
        "https://github.com/acme/infra",
        "https://github.com/acme/infra.git/",
        "HTTPS://git.example.com:8443/acme/infra/",
        "https://x-access-token:SECRET@github.com/acme/infra.git",
        "https://me@example.com:SEC?RET@github.com/acme/infra.git",
        "https://github.com/acme/infra.git?token=SECRET#main",
        "ssh://git@github.com:22/acme/infra.git",
        "ssh://git@github.com:acme/infra.git",
        "git+ssh://git@[::1]:22/acme/infra.git",
        "git://github.com/acme/infra",
        "git@github.com:acme/infra.git",
        "git@github.com:/acme/infra.git/",
        "work:acme/infra",
    ],
    "Acme/platform/infra": ["git@gitlab.com:Acme/platform/infra.git"],
    "acme/My Project/infra": [
        "https://acme@dev.azure.com/acme/My%20Project/_git/infra",
        "git@ssh.dev.azure.com:v3/acme/My%20Project/infra",
        "https://acme.visualstudio.com/My%20Project/_git/infra",
        "https://acme.visualstudio.com/DefaultCollection/My%20Project/_git/infra",
        "acme@vs-ssh.visualstudio.com:v3/acme/My%20Project/infra",
    ],
    "acme/infra/infra": ["https://dev.azure.com/acme/_git/infra"],
    None: [
        "",
        "/srv/acme/infra.git",
        "../acme/infra",
        "./a:b/c",
        "C:/acme/infra",
        "C:\\acme\\infra",
        "file:///srv/acme/infra",
        "file://host/acme/infra",
        "ext::ssh host acme/infra",
        "https://github.com/infra",
        "https://github.com/acme/../../infra",
        "https://github.com/acme/%2e%2e%2finfra",
        "https://github.com/acme/in%00fra",
        "https://github.com/acme/\x1b[2J",
        "https://user:1/SEC/RET@github.com/acme/infra",
        "https://user:1/SEC/RET?@github.com/acme/infra",
        "https://github.com/acme/" + "x" * 300,
    ],
}


@pytest.mark.parametrize("name", ORIGINS)
def test_origins(name):
    assert {url: name_from_url(url) for url in ORIGINS[name]} == dict.fromkeys(ORIGINS[name], name)


@pytest.mark.parametrize(
    "name", ["infra", "a//b", "/a/b", "a/b/", "../b", "a/.", "a\\b/c", "a/b\n", "a/ b", "a/\udcff"]
)
def test_bad_names_are_refused(name):
    with pytest.raises(InputError, match="ORG/NAME"):
        check_name(name)


@given(st.text(" .a\\\n:\udcffé", max_size=300))
def test_any_directory_has_a_valid_name(directory):
    assert check_name(local_name(directory)).startswith("local/")
