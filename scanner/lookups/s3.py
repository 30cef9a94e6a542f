"""Archives in S3: their versions, by listing the keys beside them, and their content."""

import contextlib
import re
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from scanner.lookups.hosts import Hosts, Location, LookupFailed, canonical, name_and_port
from scanner.lookups.registry import in_order
from scanner.lookups.wanted import Wanted
from scanner.network import http_client
from scanner.runtime.extras import require
from scanner.terraform.archive_source import s3_archive
from scanner.terraform.package_source import S3Package
from scanner.terraform.source_url import SourceUrl, split_url

_MOST_PAGES = 100
_AWS_HOST = re.compile(r"(.{1,63})\.(s3\.amazonaws\.com(?:\.cn)?)")
_BUCKET = re.compile(r"[A-Za-z0-9][\w.-]{0,254}", re.ASCII)


class _Place(NamedTuple):
    """With no `endpoint`, boto3 finds the one for the bucket's region."""

    endpoint: str | None
    region: str | None
    bucket: str
    pattern: str


class Buckets:
    """Keeps one client for each endpoint. Clients are thread-safe, but making them is not."""

    def __init__(self, hosts: Hosts, timeout: float) -> None:
        self._hosts = hosts
        self._timeout = timeout
        self._clients: dict[tuple[str | None, str | None], Any] = {}
        self._lock = threading.Lock()

    def versions(self, wanted: Wanted) -> list[str]:
        schemes = {url.scheme for url in map(split_url, wanted.sources) if url}
        place = _place(wanted.address, schemes == {"http"}, self._hosts)
        with self._asking(place, "the bucket can't be listed", "list"):
            return in_order(_version(key, place.pattern) for key in self._keys(place))

    def download(self, package: S3Package, limit: int) -> bytes:
        place = _place(package.address, package.scheme == "http", self._hosts)
        version = {"VersionId": package.object_version} if package.object_version else {}

        def read(client: Any) -> bytes:
            answer = client.get_object(Bucket=place.bucket, Key=place.pattern, **version)
            content = bytearray()
            with contextlib.closing(answer["Body"]) as body:
                for chunk in body.iter_chunks(1 << 16):
                    content += chunk
                    if len(content) > limit:
                        raise LookupFailed(f"S3 answered with more than {limit:,} bytes.")
            return bytes(content)

        with self._asking(place, "the object can't be read", "read"):
            client = self._client(place)
            return http_client.within(self._timeout, lambda: read(client))

    @contextlib.contextmanager
    def _asking(self, place: _Place, failure: str, action: str) -> Iterator[None]:
        if not _BUCKET.fullmatch(place.bucket):
            raise LookupFailed("its bucket name is not valid.")
        require("boto3", "s3")
        errors = require("botocore.exceptions", "s3")
        try:
            yield
        except errors.ClientError as error:
            code = str(error.response.get("Error", {}).get("Code", ""))[:60]
            cure = f"Check that it exists, and that your AWS credentials may {action} it."
            raise LookupFailed(f"{failure} ({code}). {cure}") from None
        except (errors.ConnectionError, errors.HTTPClientError, TimeoutError) as error:
            raise LookupFailed(f"S3 {http_client.failure_cause(error, self._timeout)}.") from None
        except LookupFailed:
            raise
        except Exception as error:  # botocore's parsers and credential sources share no base class.
            cause, cure = type(error).__name__, "Check the endpoint and your AWS settings."
            raise LookupFailed(f"{failure} ({cause}). {cure}") from None

    def _keys(self, place: _Place) -> Iterator[str]:
        pages = self._client(place).get_paginator("list_objects_v2")
        prefix = place.pattern.partition("*")[0]
        for number, page in enumerate(pages.paginate(Bucket=place.bucket, Prefix=prefix)):
            if number == _MOST_PAGES:
                raise LookupFailed(f"the bucket lists more than {_MOST_PAGES} pages of such keys.")
            yield from (item["Key"] for item in page.get("Contents", ()))

    def _client(self, place: _Place) -> Any:
        key = place.endpoint, place.region
        with self._lock:
            if key not in self._clients:
                self._clients[key] = _new_client(place, self._timeout)
            return self._clients[key]


def _new_client(place: _Place, timeout: float) -> Any:
    session = require("boto3", "s3").Session()
    config = require("botocore.config", "s3").Config(
        connect_timeout=timeout,
        read_timeout=timeout,
        retries={"mode": "standard", "total_max_attempts": 2},
        s3={"addressing_style": "path" if place.endpoint else "auto"},
        signature_version=None if session.get_credentials() else require("botocore", "s3").UNSIGNED,
    )
    return session.client("s3", place.region, endpoint_url=place.endpoint, config=config)


def _place(address: str, is_plain_http: bool, hosts: Hosts) -> _Place:
    written, _, path = address.partition("/")
    host = canonical(written)
    if aws := _AWS_HOST.fullmatch(host):
        bucket, service = aws.groups()
        if hosts.allows(service) and not hosts.allows(host):
            host = service
        hosts.route(Location("https", host, ""))
        mirror = hosts.mirror(host) or hosts.mirror(service)
        region = "cn-north-1" if service.endswith(".cn") else None
        return _Place(mirror and mirror.removesuffix(f"/{bucket}"), region, bucket, unquote(path))
    scheme = "http" if is_plain_http and name_and_port(host)[1] else "https"
    bucket, _, key = path.partition("/")
    return _Place(hosts.route(Location(scheme, host, "")), None, bucket, unquote(key))


def _version(key: str, pattern: str) -> str:
    """Read a key as a scan would read a source, so that the two can't disagree."""
    archive = s3_archive(SourceUrl("s3", "s3", "", "bucket", "", key, "", ""))
    return archive.version if archive and archive.address.partition("/")[2] == pattern else ""
