"""Stretches of a text that stand out, which may overlap, and the text as it is stored."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from django.utils.safestring import SafeString, mark_safe


@dataclass(frozen=True)
class Highlight:
    start: int
    end: int
    tag: str = "mark"
    attributes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, start: int, end: int, tag: str = "mark", **attributes: object) -> "Highlight":
        """Names are spelled as in Python: `class_`, `data_passage`."""
        named = ((n.strip("_").replace("_", "-"), str(v)) for n, v in attributes.items())
        return cls(start, end, tag, tuple(named))

    def around(self, html: str) -> str:
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in self.attributes)
        return f"<{self.tag}{attributes}>{html}</{self.tag}>"


class Painter:
    """Writes runs of a text that starts at `offset` of a stored one, which highlights refer to."""

    def __init__(self, text: str, highlights: Iterable[Highlight] = (), offset: int = 0) -> None:
        self._text, self._offset = text, offset
        waiting = sorted(highlights, key=lambda one: -one.start)
        edges = sorted({edge for one in waiting for edge in (one.start, one.end)})
        self._edges = [edge - offset for edge in edges]
        self._over: list[list[Highlight]] = [[]]  # what lies between two edges, the shortest first
        for edge in edges:
            over = list(self._over[-1])
            while waiting and waiting[-1].start == edge:
                over.append(waiting.pop())
            over = [one for one in over if one.end > edge]
            self._over.append(sorted(over, key=lambda one: one.end - one.start))

    def run(self, start: int, end: int, css: str = "") -> str:
        """`data-at` lets a script turn a selection into offsets."""
        first, last = bisect_right(self._edges, start), bisect_right(self._edges, end - 1)
        pieces = pairwise([start, *self._edges[first:last], end])
        html = "".join(
            _within(escape(self._text[a:b]), self._over[first + i])
            for i, (a, b) in enumerate(pieces)
        )
        css = f' class="{css}"' if css else ""
        return f'<span data-at="{start + self._offset}"{css}>{html}</span>'

    def whole(self, start: int, end: int, html: str) -> str:
        """For what stands for its source as one piece, such as a formula."""
        first, last = bisect_right(self._edges, start), bisect_right(self._edges, end - 1)
        over = dict.fromkeys(one for some in self._over[first : last + 1] for one in some)
        place = f'data-at="{start + self._offset}" data-to="{end + self._offset}"'
        return f"<span {place}>{_within(html, over)}</span>"


def _within(html: str, highlights: Iterable[Highlight]) -> str:
    for highlight in highlights:
        html = highlight.around(html)
    return html


def as_source(text: str, highlights: Iterable[Highlight] = (), offset: int = 0) -> SafeString:
    painter = Painter(text, highlights, offset)
    # A browser reads "\r\n" as one character, which would shift every offset after it.
    lines = re.finditer(r"[^\r]+|\r(?!\n)", text)
    return mark_safe("".join(painter.run(*line.span()) for line in lines))
