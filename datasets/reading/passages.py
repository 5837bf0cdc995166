"""The passages that were retrieved for one answer."""

from typing import Any

from .cells import Cells, dig, is_blank, members
from .faults import BadRow, quoted
from .literals import looks_like_list, parse_list, parse_nested

_TEXT_KEYS = ("text", "content", "page_content", "pageContent", "passage", "chunk", "snippet")


def read_passages(value: Any, cells: Cells) -> tuple[tuple[str, ...], list[Any]]:
    """Their texts; and where they are objects, what else each says, such as its source."""
    if isinstance(value, str):
        value = _parse(value)
    if is_blank(value):
        return (), []
    if type(value) is list and cells.are_clean(value):
        return tuple(value), []
    parts = [part for part in (value if isinstance(value, list) else [value]) if part is not None]
    about = [{k: v for k, v in members(part).items() if k not in _TEXT_KEYS} for part in parts]
    texts = tuple(cells.text(_text_of(part)) for part in parts)
    return texts, cells.plain(about) if any(about) else []


def _parse(text: str) -> Any:
    found = parse_list(text, bare_items=False)
    if found is None:
        found = parse_nested(text)
    if found is None and looks_like_list(text):
        raise BadRow(f"the passages {quoted(text)} start like a list that does not close properly.")
    return text if found is None else found


def _text_of(passage: Any) -> Any:
    """An object of any other shape is kept whole, as JSON."""
    text = next((t for key in _TEXT_KEYS if isinstance(t := dig(passage, key), str)), None)
    title = dig(passage, "title") or dig(passage, "metadata", "title")
    return passage if text is None else f"{title}\n{text}" if title else text
