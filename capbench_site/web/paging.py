"""One page of a long list, without counting the list."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

LAST_PAGE = 10**9


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    size: int
    has_next: bool
    total: int | None

    @property
    def first(self) -> int:
        return (self.number - 1) * self.size + 1

    @property
    def last(self) -> int:
        return self.first + len(self.rows) - 1


def page_of(request: HttpRequest, rows: Any, *, size: int = 50, total: int | None = None) -> Page:
    """Render it with `site/_pager.html`. Pass `total` where it is known cheaply."""
    try:
        number = min(max(int(request.GET.get("page", "1")), 1), LAST_PAGE)
    except ValueError:
        number = 1
    start = (number - 1) * size
    found = list(rows[start : start + size + 1])
    if found and len(found) <= size:
        total = start + len(found)
    return Page(found[:size], number, size, len(found) > size, total)
