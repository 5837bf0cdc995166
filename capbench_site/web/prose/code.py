"""Code, cut into pieces by what each is."""

from collections.abc import Iterator
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token

LONGEST_LINE = 300  # some lexers take the square of a line's length
LONGEST = 6000
_KINDS = {
    Token.Comment: "comment",
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Literal.String: "string",
    Token.Literal.Number: "number",
    Token.Name.Function: "name",
    Token.Name.Class: "name",
    Token.Name.Builtin: "name",
    Token.Name.Tag: "name",
    Token.Generic.Inserted: "string",
    Token.Generic.Deleted: "number",
}


def pieces_of(code: str, language: str) -> Iterator[tuple[str, str]]:
    """Each piece, with its class in the stylesheet."""
    too_long = len(code) > LONGEST or max(map(len, code.split("\n"))) > LONGEST_LINE
    if too_long or language not in _languages():
        yield code, ""
        return
    for kind, text in _lexer(language).get_tokens(code):
        yield text, next((css for parent, css in _KINDS.items() if kind in parent), "")


@cache
def _languages() -> set[str]:
    return {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False, ensurenl=False)
