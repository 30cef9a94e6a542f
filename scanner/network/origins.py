"""A URL's origin. It is kept out of `http_client`, whose library is slow to import."""

from urllib.parse import urlsplit


def origin(url: str) -> str | None:
    """Give the part of a URL that is safe to show, or None if it is no HTTP URL."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    # requests ends the host at a backslash, so it would call another host than the one given here.
    if not is_valid or "\\" in parts.netloc or not url.isprintable():
        return None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
