"""Reading a paged list that may change meanwhile, without skipping an item."""

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar
from urllib.parse import parse_qsl

from requests.utils import parse_header_links

from scanner.repos.forges.api import ApiError, ForgeReply, is_count

MAX_PASSES = 4

T = TypeVar("T")
Query = dict[str, str]


def every_item(
    first: ForgeReply, page: Callable[[Query], ForgeReply], read: Callable[[ForgeReply], list[T]]
) -> Iterator[T]:
    """Give every item from the `first` page on, some more than once.

    An item that is added or removed moves the later ones across pages, and so changes the last
    page. A pass is therefore whole if the last page is the same before and after it.
    """
    yield from read(first)
    if not (following := _link(first, "next")):
        return
    last = _link(first, "last")
    if not is_count(last.get("page", "")):
        yield from _forwards(page, read, following)
        return
    for _ in range(MAX_PASSES):
        last, before = yield from _forwards(page, read, last)
        # Backwards, a removal alone skips nothing: it moves items to pages yet to be read.
        for number in range(_number(last) - 1, 0, -1):
            yield from read(page({"page": str(number)}))
        after = page(last)
        if read(after) == before and not _link(after, "next"):
            return
    raise ApiError("The list kept changing while it was read. Run again.")


def _forwards(
    page: Callable[[Query], ForgeReply], read: Callable[[ForgeReply], list[T]], query: Query
) -> Generator[T, None, tuple[Query, list[T]]]:
    """Follow the links to the end, and return the last page's query and items."""
    followed = []
    while query not in followed:
        followed.append(query)
        reply = page(query)
        items = read(reply)
        yield from items
        if not (following := _link(reply, "next")):
            return query, items
        query = following
    raise ApiError("The server's next-page links lead back to an earlier page.")


def _number(query: Query) -> int:
    if not is_count(query.get("page", "")):
        raise ApiError("The server's next-page link has no page number.")
    return int(query["page"])


def _link(reply: ForgeReply, relation: str) -> Query:
    """Take only a link's query, so that no link can lead the token to another host."""
    for link in parse_header_links(reply.headers.get("link", "")):
        if link.get("rel") == relation:
            return dict(parse_qsl(link["url"].partition("?")[2]))
    return {}
