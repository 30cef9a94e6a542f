"""The REST and GraphQL endpoints that discovery uses."""

import functools
import json
import re
import secrets
import time
from datetime import UTC, datetime
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.github_server.model import NOT_FOUND, Answer

APP_ID = 4711

_FIELD = re.compile(r"(\w+): *repository\(owner: *\$(\w+), *name: *\$(\w+)\)")


@functools.cache
def private_key(name="app"):
    """Give one PEM key for each name."""
    return (
        rsa.generate_private_key(65537, 2048)
        .private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        .decode()
    )


def serve_api(hub, request):
    if request.kind in ("installation", "token"):
        if not _is_app(request):
            return Answer(401, {"message": "A JSON web token could not be decoded"})
    elif "Authorization" in request.headers:
        if not hub.accepts(request):
            return Answer(401, {"message": "Bad credentials"})
    elif request.kind != "owner" and not (request.kind == "repos" and request.subject):
        return Answer(401, {"message": "Requires authentication"})
    return _ENDPOINTS[request.kind](hub, request)


def _is_app(request):
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    try:
        jwt.decode(token, _public_key(), ["RS256"], issuer=str(APP_ID))
    except jwt.InvalidTokenError:
        return False
    return True


@functools.cache
def _public_key():
    return serialization.load_pem_private_key(private_key().encode(), None).public_key()


def _login(hub, request):
    logins = hub.orgs - hub.users if "/orgs/" in request.path else hub.orgs | hub.users
    return next((login for login in logins if login.lower() == request.subject.lower()), None)


def _owner(hub, request):
    if not (login := _login(hub, request)):
        return NOT_FOUND
    profile = {"login": login, "type": "User" if login in hub.users else "Organization"}
    private = [repo.private for repo in hub.repos + hub.hidden if repo.owner == login]
    profile["public_repos"] = private.count(False)
    if login not in hub.users and hub.accepts(request) and hub.counts_private:
        profile["total_private_repos"] = private.count(True)
    return Answer(200, profile)


def _viewer(hub, request):
    return Answer(200, {"login": hub.viewer})


def _repos(hub, request):
    is_installation = request.path.endswith("/installation/repositories")
    if is_installation:
        login = hub.issued[hub.token_in(request)].owner
    elif not (login := _login(hub, request) if request.subject else hub.viewer):
        return NOT_FOUND
    sees_private = hub.accepts(request) and "/users/" not in request.path
    repos = [r for r in hub.repos if r.owner == login and (sees_private or not r.private)]
    if (request.query.get("sort"), request.query.get("direction")) != ("created", "asc"):
        repos.reverse()
    page = _page(hub, request, repos, functools.partial(_item, hub))
    if is_installation:
        page.body = {"total_count": len(repos), "repositories": page.body}
    return page


def _item(hub, repo):
    item = {
        "name": repo.name.partition("/")[2],
        "full_name": repo.name,
        "clone_url": repo.clone_url or f"{hub.url}/{repo.name}.git",
        "default_branch": "main",
    }
    for key in ("topics", "private", "archived", "fork", "disabled"):
        item[key] = getattr(repo, key)
    if hub.properties_in_listing and repo.owner not in hub.users:
        item["custom_properties"] = repo.properties
    return item


def _properties(hub, request):
    def item(repo):
        return {"repository_full_name": repo.name, "properties": _values(repo)}

    if not (login := _login(hub, request)):
        return NOT_FOUND
    return _page(hub, request, [repo for repo in hub.repos if repo.owner == login], item)


def _repo_properties(hub, request):
    repo = hub.find(request.subject)
    return Answer(200, _values(repo)) if repo else NOT_FOUND


def _values(repo):
    return [{"property_name": name, "value": value} for name, value in repo.properties.items()]


def _page(hub, request, repos, item):
    size = min(int(request.query.get("per_page", 30)), 100)
    page, last = request.page, -(-len(repos) // size)
    pages = {"prev": page - 1, "first": 1} if page > 1 else {}
    pages |= {"next": page + 1, "last": last} if page < last else {}
    links = ", ".join(
        f'<{hub.url}{request.path}?{urlencode(request.query | {"page": number})}>; rel="{rel}"'
        for rel, number in pages.items()
    )
    items = [item(repo) for repo in repos[(page - 1) * size : page * size]]
    return Answer(200, items, {"Link": links} if links else {})


def _installation(hub, request):
    login = _login(hub, request)
    if not login or login in hub.not_installed:
        return NOT_FOUND
    if login not in hub.installations:
        hub.installations.append(login)
    return Answer(200, {"id": hub.installations.index(login) + 1})


def _token(hub, request):
    token, expires = f"ghs_{secrets.token_hex(18)}", int(time.time() + hub.token_seconds)
    hub.issue(token, hub.installations[int(request.subject) - 1], expires)
    expires_at = datetime.fromtimestamp(expires, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    grant = {"token": token, "expires_at": expires_at, "repository_selection": hub.selection}
    return Answer(201, grant)


def _graphql(hub, request):
    sent = json.loads(request.body)
    repos = {name: repo for name, repo in hub.former_names.items() if repo in hub.repos}
    repos |= {repo.name.lower(): repo for repo in hub.repos}
    data, errors = {}, []
    for alias, owner, name in _FIELD.findall(sent["query"]):
        repo = repos.get(f"{sent['variables'][owner]}/{sent['variables'][name]}".lower())
        if error := repo.graphql_error if repo else "NOT_FOUND":
            data[alias] = None
            errors.append({"type": error, "path": [alias], "message": "Could not resolve."})
        elif "nameWithOwner" in sent["query"]:
            data[alias] = {"nameWithOwner": repo.name}
        else:
            data[alias] = {
                "defaultBranchRef": {"target": {"oid": repo.head}} if repo.head else None
            }
    return Answer(200, {"data": data} | ({"errors": errors} if errors else {}))


_ENDPOINTS = {
    "owner": _owner,
    "viewer": _viewer,
    "repos": _repos,
    "properties": _properties,
    "repo_properties": _repo_properties,
    "installation": _installation,
    "token": _token,
    "graphql": _graphql,
}
