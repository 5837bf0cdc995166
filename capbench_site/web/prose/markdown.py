"""Markdown as HTML. Raw HTML stays text, nothing is fetched, and no word is hidden."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from capbench_site.web.prose.code import pieces_of
from capbench_site.web.prose.direction import direction_of
from capbench_site.web.prose.formulas import as_mathml, formula_rule
from capbench_site.web.prose.highlights import Highlight, Painter

_WORD = re.compile(r"[^\W_]")
_LINE_END = re.compile(r"\r\n?|\n")
_NEXT_LINE = re.compile(r"[ \t\\]*(?:\r\n?|\n)([ \t]*)")
_DESTINATION = re.compile(r"\]\((?:[^()]|\([^()]*\))*\)")
_OPENINGS = {
    "table": '<div class="wide-block" tabindex="0"><table dir="{}">',
    "heading": '<p class="heading" dir="{}">',  # the page's own outline stays whole
}
_CLOSINGS = {"table": "</table></div>", "heading": "</p>"}


class Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        self.enable(["table", "strikethrough"])
        self.disable(["reference", "lheading", "entity", "text_join"])
        self.inline.ruler.before("escape", "formula", formula_rule)
        self.parse("*Its rules are compiled here, and not by several threads at once.*")

    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))

    def normalizeLinkText(self, link: str) -> str:
        return link


_parser = Parser()


class WordsLostError(Exception):
    """As when a table's row has more cells than its head."""


def render(text: str, highlights: Iterable[Highlight] = (), offset: int = 0) -> SafeString | None:
    """None where the rendering would leave words out."""
    try:
        return mark_safe(Writer(text, Painter(text, highlights, offset)).document())
    except WordsLostError:
        return None


class Writer:
    """The parser gives no offsets, so each token is found again in the source, in order."""

    def __init__(self, text: str, painter: Painter) -> None:
        self._text, self._painter = text, painter
        self._at = 0
        self._lines = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]
        self._literal: list[bool] = []  # for each open emphasis

    def document(self) -> str:
        # On one line, "> 5" and "- 3" are answers, and no quotation or list.
        if len(self._lines) == 2:
            line = self._inline(_parser.parseInline(self._text)[0].children or [], 0)
            html = f'<p dir="{direction_of(self._text)}">{line}</p>'
        else:
            html = "".join(map(self._block, _parser.parse(self._text)))
        self._move_to(len(self._text))
        return html

    def _block(self, token: Token) -> str:
        if token.map:
            self._move_to(self._lines[token.map[0]])
        name = token.type.rpartition("_")[0]
        if token.type == "inline":
            return self._inline(token.children or [], self._column_of(token))
        if token.type in ("fence", "code_block"):
            return self._code(token)
        if token.hidden:
            return ""
        if token.nesting < 0:
            return _CLOSINGS.get(name, f"</{token.tag}>")
        if token.type == "list_item_open":
            self._find(token.info + token.markup)
            return f'<li value="{token.info}">' if token.info else "<li>"
        if align := str(token.attrs.get("style", "")).removeprefix("text-align:"):
            return f'<{token.tag} class="{align}">'
        if token.map and token.level == 0:
            source = self._text[self._lines[token.map[0]] : self._lines[token.map[1]]]
            return _OPENINGS.get(name, f'<{token.tag} dir="{{}}">').format(direction_of(source))
        return _OPENINGS.get(name, f"<{token.tag}>").replace(' dir="{}"', "")

    def _column_of(self, inline: Token) -> int:
        start = self._text.find(inline.content[:1], self._at)
        return start - self._lines[inline.map[0]] if inline.map else 0

    def _inline(self, tokens: Sequence[Token], column: int) -> str:
        return "".join(self._span(token, column) for token in tokens)

    def _span(self, token: Token, column: int) -> str:
        match token.type:
            case "text" | "text_special":
                return self._run(token.content)
            case "softbreak" | "hardbreak":  # code with no fence keeps its indentation
                found = _NEXT_LINE.match(self._text, self._at)
                return "\n" + (found[1][column:] if found else "")
            case "code_inline":
                self._find(token.markup)
                return f'<code dir="ltr">{self._run(token.content)}</code>'
            case "formula":
                return self._formula(token)
            case "link_open":
                return _link(token.attrs["href"])
            case "link_close":
                return self._link_end(token)
            case "image":
                words = self._inline(token.children or [], column)
                return f"{_link(token.attrs['src'], 'image')}{words}{self._link_end(token)}"
        return self._emphasis(token)

    def _emphasis(self, token: Token) -> str:
        """The marks in 2*3*4 and __init__ are part of the answer."""
        start, end = self._find(token.markup)
        if token.nesting > 0:
            inside_a_word = re.fullmatch(r"[0-9A-Za-z)]", self._text[start - 1 : start])
            self._literal.append(bool(inside_a_word) or token.markup == "__")
        if self._literal[-1] if token.nesting > 0 else self._literal.pop():
            return self._painter.run(start, end)
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"

    def _link_end(self, token: Token) -> str:
        if token.markup != "autolink" and (found := _DESTINATION.search(self._text, self._at)):
            self._move_to(found.start())
            self._at = found.end()
        return "</a>"

    def _formula(self, token: Token) -> str:
        mathml = as_mathml(token.content, token.info)
        if mathml is None:
            return f'<code dir="ltr">{self._run(token.markup)}</code>'
        places = [self._find(word) for word in _words_of(token.markup) if word.strip()]
        return self._painter.whole(places[0][0], places[-1][1], f'<bdi dir="ltr">{mathml}</bdi>')

    def _code(self, token: Token) -> str:
        self._find(token.markup)
        label = self._run(token.info.strip(), "language")
        language = token.info.strip().partition(" ")[0].lower()
        pieces = pieces_of(token.content.removesuffix("\n"), language)
        code = "".join(self._run(text, css) for text, css in pieces)
        return (
            f'<div class="code" dir="ltr">{label}<pre tabindex="0"><code>{code}</code></pre></div>'
        )

    def _run(self, text: str, css: str = "") -> str:
        """Word by word where the parser has changed spaces, line ends or a table's bars."""
        if not text:
            return ""
        if self._text.startswith(text, self._at):
            return self._painter.run(*self._find(text), css)
        if text.isspace():
            return text
        found = self._text.find(text, self._at, self._at + len(text) + 200)
        words = _words_of(text)
        if len(words) == 1 or (found >= 0 and not _WORD.search(self._text, self._at, found)):
            return self._painter.run(*self._find(text), css)
        return "".join(self._run(word, css) for word in words)

    def _find(self, text: str) -> tuple[int, int]:
        start = self._text.find(text, self._at)
        if start < 0:
            raise WordsLostError
        self._move_to(start)
        self._at = start + len(text)
        return start, self._at

    def _move_to(self, place: int) -> None:
        if _WORD.search(self._text, self._at, place):
            raise WordsLostError
        self._at = max(self._at, place)


def _words_of(text: str) -> list[str]:
    return re.findall(r"\s+|\||[^\s|]+", text)


def _link(address: object, css: str = "") -> str:
    address = escape(str(address))
    leaving = 'target="_blank" rel="noopener noreferrer"'
    return f'<a class="{css}" href="{address}" title="{address}" {leaving}>'
