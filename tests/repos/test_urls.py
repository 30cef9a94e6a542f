"""URLs and refs are checked, and lose their secrets, before git sees them."""

import pytest

from scanner.errors import InputError
from scanner.repos.names import remote_name
from scanner.repos.urls import check_ref, parse_url


@pytest.mark.parametrize(
    ("url", "address", "password", "name"),
    [
        ("https://me:p%40ss@h.test/a/b.git", "https://h.test/a/b.git", "p@ss", "a/b"),
        ("https://token@h.test:8443/a/b", "https://h.test:8443/a/b", None, "a/b"),
        ("ssh://git:secret@h.test:22/a/b", "ssh://git@h.test:22/a/b", None, "a/b"),
        ("git@h.test:a/b.git", "git@h.test:a/b.git", None, "a/b"),
        ("git@h.test:b.git", "git@h.test:b.git", None, "local/b"),
        ("file:///srv/my%20repo.git/", "file:///srv/my%20repo.git/", None, "local/my repo"),
        ("file:///srv/infra/.git", "file:///srv/infra/.git", None, "local/infra"),
    ],
)
def test_a_url_is_split_and_named(url, address, password, name):
    parsed = parse_url(url)
    assert (parsed.address, parsed.password, remote_name(address)) == (address, password, name)


@pytest.mark.parametrize(
    "url",
    [
        "ext::secret",
        "--upload-pack=secret:a/b",
        "ssh://-oProxyCommand=secret/a/b",
        "ssh://%2Dsecret@h.test/a/b",
        "git@h.test:-secret",
        "me:secret@h.test:a/b",
        "https://me:secret/x@h.test/a/b",
        "https://me:secret%0Ahost=x@h.test/a/b",
        "https://h.test/a/b?token=secret",
        "other://h.test/secret",
    ],
)
def test_a_bad_url_is_refused_unquoted(url):
    with pytest.raises(InputError) as caught:
        parse_url(url)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("ref", ["", "--all", "+main", "a:b", "v*", "^main", "a b", "a\nb"])
def test_a_ref_is_no_option_or_refspec(ref):
    with pytest.raises(InputError):
        check_ref(ref)
