"""Lists and objects written into one cell: as JSON, or as Python and NumPy print them."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

from .cells import DECODER

_QUOTED = r"'(?:[^'\\]|\\.)*+'|" + r'"(?:[^"\\]|\\.)*+"'
# A word processor curls quotation marks either way, and apostrophes inside them too.
_QUOTED += r"|[“”][^“”]*+[“”]|[‘’](?:[^‘’]|’(?=\w))*+[‘’]"
_BARE = r"[-+]?\.?\d[\d.]*+(?:[eE][-+]?\d+)?|None|null|nan|NaN|[Tt]rue|[Ff]alse"
# NumPy puts only a space between items. Python's own parser would join those into one.
_ITEM = re.compile(rf"\s*+(?:({_QUOTED})|({_BARE}))(?:\s*+,|\s++|\Z)", re.DOTALL)
_ARRAY = re.compile(r"array\((\[.*\])(?:,\s*dtype=[^()]{1,30})?\)", re.DOTALL)
_LIST_START = re.compile(r"""\s*\[\s*['"“”‘’]""")
_LONGEST_PYTHON_LITERAL = 200_000  # its parser takes a few hundred bytes for each character


def parse_list(text: str, *, bare_items: bool = True) -> list[str] | None:
    """The items of a flat list, or None. Without `bare_items`, `[1, 2]` is not a list."""
    text = text.strip()
    if text.startswith('["') and (texts := _json_texts(text)):
        return texts
    if text.startswith("array(") and (array := _ARRAY.fullmatch(text)):
        text = array[1]
    brackets = text[:1] + text[-1:]
    if brackets != "[]" and not (brackets == "()" and text[1] in "'\"" and "," in text):
        return None
    inside, position, found = text[1:-1].strip(), 0, []
    while position < len(inside):
        item = _ITEM.match(inside, position)
        if not item or (item[2] and not bare_items):
            return None
        found.append(_unquote(item[1]) if item[1] else _bare(item[2]))
        position = item.end()
    return found


def looks_like_list(text: str) -> bool:
    return bool(_LIST_START.match(text))


def parse_nested(text: str) -> Any:
    """The object or nested list that the text spells, or None."""
    text = text.strip()
    if text[:1] + text[-1:] not in ("{}", "[]"):
        return None
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError):
        pass
    if len(text) > _LONGEST_PYTHON_LITERAL:
        return None
    try:
        return _evaluate(_parse_python(text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def opened(cell: Any) -> Any:
    """What a cell's JSON spells: an object, a list or a quoted text. Any other cell is itself."""
    if not isinstance(cell, str):
        return cell
    if cell[:1] == cell[-1:] == '"':
        with suppress(ValueError):
            return DECODER.decode(cell)
    nested = parse_nested(cell)
    return cell if nested is None else nested


def _json_texts(text: str) -> list[str] | None:
    try:
        value = DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
    return value if set(map(type, value)) == {str} else None


def _bare(word: str) -> str:
    return "" if word in ("null", "nan", "NaN") else word


def _unquote(item: str) -> str:
    if "\\" not in item or item[0] not in "'\"":
        return item[1:-1]
    try:
        if item[0] == '"':
            return DECODER.decode(item)
    except ValueError:
        pass
    try:
        return _evaluate(_parse_python(item))
    except (ValueError, SyntaxError):
        return item[1:-1]


def _parse_python(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):  # LaTeX is full of unknown escapes
        return ast.parse(text, mode="eval").body


def _evaluate(node: ast.expr | None) -> Any:
    match node:
        case ast.Call(func=ast.Name(id="array"), args=[first, *_]):
            return _evaluate(first)
        case ast.List(elts=parts) | ast.Tuple(elts=parts):
            return [_evaluate(part) for part in parts]
        case ast.Dict(keys=keys, values=values):
            return {str(_evaluate(k)): _evaluate(v) for k, v in zip(keys, values, strict=True)}
        case ast.Name(id="nan"):
            return None
        case ast.Constant() | ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError("not a literal")
