"""Listing an owner's repos."""

import pytest

from scanner.config.model import GitHubConfig
from scanner.errors import InputError
from scanner.repos.forges.access import clone_url
from scanner.repos.forges.model import ListedRepo
from tests.github_server import BAD_GATEWAY, FORBIDDEN, answer


def fill(hub, count):
    return {hub.add(f"acme/r{number}").name for number in range(count)}


def names(listing):
    return [repo.name for repo in listing.repos]


@pytest.mark.parametrize("in_listing", [True, False])
def test_what_is_listed(hub, connect, in_listing):
    hub.properties_in_listing = in_listing
    properties = {"env": ["dev", "prod"], "owner": "net", "unset": None}
    hub.add("Acme/Infra", topics=["b", "a"], properties=properties, fork=True)
    listing = connect().listing("acme")
    assert (listing.org, listing.error, listing.warnings) == ("Acme", "", [])
    flat = {"env": "dev,prod", "owner": "net"}
    url = f"{hub.url}/Acme/Infra.git"
    assert listing.repos == [ListedRepo("Acme/Infra", url, ["a", "b"], flat, fork=True)]
    assert hub.count("properties") == (not in_listing)


@pytest.mark.parametrize(("in_listing", "requests"), [(True, 23), (False, 35)])
def test_a_thousand_repos_take_few_requests(hub, connect, waits, in_listing, requests):
    hub.properties_in_listing = in_listing
    expected = fill(hub, 1000)
    github = connect()
    assert github.heads(github.listing("acme").repos).keys() == expected
    assert (hub.count(), waits.seconds) == (requests, [])


def test_refused_properties_are_unknown(hub, connect):
    hub.properties_in_listing = False
    hub.add("acme/a")
    hub.fail(FORBIDDEN, on="properties")
    listing = connect().listing("acme")
    assert (listing.repos[0].properties, listing.error) == (None, "")
    assert "Custom properties: read" in listing.warnings[0]


@pytest.mark.parametrize(
    ("owner", "has_token", "sees_private"),
    [("acme", True, True), ("acme", False, False), ("OctoCat", True, True), ("ada", True, False)],
)
def test_who_sees_private_repos(hub, connect, monkeypatch, owner, has_token, sees_private):
    hub.users.add("ada")
    hub.add(f"{owner.lower()}/open", private=False)
    hub.add(f"{owner.lower()}/closed")
    if not has_token:
        monkeypatch.delenv("GITHUB_TOKEN")
    listing = connect().listing(owner)
    assert (bool(listing.has_private), len(listing.repos)) == (sees_private, 1 + sees_private)
    assert listing.repos[0].properties == {}


@pytest.mark.parametrize(
    ("private", "total", "hidden", "is_whole", "has_private"),
    [
        (False, None, "", False, None),
        (False, 0, "", True, False),
        (None, 1, "", True, True),
        (True, None, "", False, True),
        (True, 0, "", False, True),
        (True, 3, "the token sees only 1 of its 3 private repos", False, True),
    ],
)
def test_signs_of_hidden_repos(hub, connect, private, total, hidden, is_whole, has_private):
    hub.add("acme/a", private=private)
    hub.fail(answer(200, {"public_repos": 1, "total_private_repos": total}), on="owner")
    listing = connect().listing("acme")
    assert (listing.error, listing.hidden, listing.has_private) == ("", hidden, has_private)
    assert listing.is_whole is is_whole


def test_a_server_may_lack_profiles_and_keep_its_repos_elsewhere_on_this_machine(hub, connect):
    urls = ["file:///srv/a.git", "http://127.0.0.1:9/b.git"]
    for name, url in zip("ab", urls, strict=True):
        hub.add(f"acme/{name}", clone_url=url, archived=None)
    hub.fail(answer(404, {}), on="owner")
    assert [repo.clone_url for repo in connect().listing("acme").repos] == urls
    for url in urls:
        assert clone_url(GitHubConfig(), "acme/a", url) == "https://github.com/acme/a.git"


@pytest.mark.parametrize("change", ["delete", "transfer"])
@pytest.mark.parametrize("before_request", [2, 3, 4, 5])
def test_a_shifting_list_skips_nothing(hub, connect, change, before_request):
    lasting = fill(hub, 300) - {"acme/r5"}

    def shift(_):
        if hub.count("repos") != before_request:
            return
        if change == "delete":
            hub.delete("acme/r5")
        else:
            hub.add("acme/old")
            hub.repos.insert(0, hub.repos.pop())

    hub.fail(shift, on="repos")
    listing = connect().listing("acme")
    assert listing.error == ""
    assert lasting <= set(names(listing))
    assert names(listing) == sorted(set(names(listing)))


def test_a_lasting_502_makes_the_listing_incomplete(hub, connect):
    fill(hub, 150)
    hub.fail(BAD_GATEWAY, on="repos", page=2, times=7)
    listing = connect().listing("acme")
    assert (len(listing.repos), listing.error) == (100, "GitHub answered 502.")
    listing = connect().listing("acme")
    assert (len(listing.repos), listing.error) == (150, "")


def test_unsafe_names_and_clone_urls_are_not_used(hub, connect):
    hub.orgs.add("acme")
    unsafe = ["acme/..", "acme/a/b", "other/a", "acme/a\n", "acme/", "acme"]
    items = [{"full_name": name} for name in unsafe]
    items += [{"full_name": "acme/a", "clone_url": "--upload-pack=x"}]
    items += [{"full_name": "acme/b", "clone_url": "https://git.example.com/acme/b.git"}]
    hub.fail(answer(200, items), on="repos")
    listing = connect().listing("acme")
    assert [repo.clone_url for repo in listing.repos] == [f"{hub.url}/acme/{n}.git" for n in "ab"]
    assert len(listing.warnings) == len(unsafe)


@pytest.mark.parametrize(
    ("owner", "token", "message"),
    [
        ("acme", "wrong", "GITHUB_TOKEN is wrong or has expired"),
        ("nobody", None, "no organisation or user nobody"),
        ("../user", None, "by its name alone"),
    ],
)
def test_the_users_mistakes(hub, connect, monkeypatch, owner, token, message):
    hub.add("acme/a")
    monkeypatch.setenv("GITHUB_TOKEN", token or hub.token)
    with pytest.raises(InputError, match=message):
        connect().listing(owner)
