"""Finds the mathematical expressions in a text, and writes plain-text ones as LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

_FUNCTIONS = "(?:arc)?(?:sin|cos|tan)h?|sec|csc|cot|log|ln|exp"
_NAMES = f"{_FUNCTIONS}|sqrt|pi|theta|alpha|beta|infinity|inf"
_SMALL_WORDS = "(?i:is|of|to|so|it|we|as|by|in|at|be|on|if|an|do|no|my|or|us|up|es|la|el|le|de)|I"
_TEXT = r"\\(?:text\w*|mathrm|mbox|operatorname|begin|end)\s?\{[^{}]{0,80}\}"
_BRACED = r"(?P<braced>\{(?:[^{}]++|(?&braced))*+\})"
_MARKED = regex.compile(
    rf"(?P<boxed>\\(?:boxed|fbox)\s?{_BRACED})"
    r"|\$\$(?P<inner>[^$]{1,1000})\$\$|(?<!\\)\$(?P<inner>(?:\\\$|[^$]){1,1000}?)\$(?!\d)"
    r"|\\\((?P<inner>.{1,1000}?)\\\)|(?<!\\)\\\[(?P<inner>.{1,1000}?)\\\]",
    regex.S,
)
_PLAIN = re.compile(
    rf"(?:{_TEXT}|\\[a-zA-Z]+|\\.|\d|\.(?=\d)|,|(?<=\d):(?=\d)|(?<=[a-z])'(?=[('])"
    rf"|(?<![^\W\d_π])(?<!')(?:{_NAMES}|(?!(?:{_SMALL_WORDS})\b|[aA] [a-z]{{2}})[a-zA-Z]{{1,2}})"
    r"(?![^\W\d_π²³]|'[a-z])|[-+*/^=<>()\[\]{}|!%_&°√∛πθαβ∞±≤≥≠≈×÷·−∪∈∅²³¹⁰-⁹⁻¼-¾⅐-⅞ ])+"
)
_TELLING = re.compile(r"[\d\\√πθ∞∅¼-¾⅐-⅞²³]|pi\b|inf|\w ?[-+*/^=<>(] ?\w|(?:sin|cos|tan|ln) ")
_UNIT = re.compile(r"(?<=[\dπ)]) (?:[cmk]?m|ft|kg)(?:\^?[23²³])?$")
_JOINT = re.compile(r"[\s$,]*(?:(?:\\text\{ ?)?\b(?:and|or)\b(?: ?\})?)?[\s$,]*")
_NOT_PROSE = re.compile(rf"{_TEXT}|\\[a-zA-Z]+|(?<![a-z])(?:{_NAMES}|and|or)(?![a-z])")
_PROSE = re.compile(rf"[^\W\d_πθαβ²³¼-¾]{{3,}}|\b(?:{_SMALL_WORDS})\b|[\u0400-\u1fff\u3040-\ud7af]")
_IN_WORDS = {
    "(?:is )?(?:greater than or equal to|at least)": ">=",
    "(?:is )?(?:less than or equal to|at most)": "<=",
    "(?:is )?(?:greater|larger) than": ">",
    "(?:is )?(?:less|smaller) than": "<",
    "plus or minus": "±",
    r"(?:the )?(?:square )?root(?: of)?(?= \d)": "√",
    "squared": "^2",
    "cubed": "^3",
    "factorial": "!",
    "degrees?": "°",
    "percent": "%",
    "(?<=[\\dπi] )(?:over|divided by)": "/",
    "(?<=\\d )times": "×",
    "(?<=[\\da-z] )plus(?= [\\da-z]\\w?\\b)": "+",
    "(?:minus|negative)(?= [\\da-z]\\w?\\b)": "-",
    "(?<=\\b[a-z] )equals": "=",
}
_WORDS = re.compile("|".join(rf"\b({words})\b" for words in _IN_WORDS))
_SYMBOLS = str.maketrans(
    {
        **{"π": r"\pi ", "θ": r"\theta ", "α": r"\alpha ", "β": r"\beta ", "∞": r"\infty "},
        **{"±": r"\pm ", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "≈": r"\approx "},
        **{"×": r"\times ", "·": r"\cdot ", "÷": "/", "−": "-", "–": "-", "°": r"^\circ "},
        **{"∪": r"\cup ", "∈": r"\in ", "∅": r"\emptyset "},
    }
)
_BRACKETED = r"(?P<round>\((?P<inside>(?:[^()]++|(?&round))*+)\))"
_OPERAND = rf"(?:{_BRACKETED}|(?P<inside>\d+(?:\.\d+)?|[a-zπ]))"
_ROOT = regex.compile(rf"(?:(?P<cube>∛)|√|(?<![\\a-z])sqrt) ?{_OPERAND}")
_POWER = regex.compile(rf" ?(?:\^|\*\*) ?(?P<sign>-?){_OPERAND}")
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    ("[²³¹⁰⁴-⁹⁻]+", lambda power: "^{" + unicodedata.normalize("NFKC", power[0]) + "}"),
    ("[¼-¾⅐-⅞]", lambda part: " " + unicodedata.normalize("NFKC", part[0]).replace("⁄", "/")),
    (r"(?<![\d.^/])(\d+) +(\d+)/(\d+)\b", r"\1\\frac{\2}{\3}"),
    (r"(?<![\\a-z])inf(?:inity)?\b", "∞"),
    (rf"(?<![\\a-z{{])({_FUNCTIONS}|pi|theta|alpha|beta)(?![a-z])", r"\\\1 "),
    (r"\+/-", "±"),
    ("<=", "≤"),
    (">=", "≥"),
    (r"(?<=[)\]]) ?U ?(?=[(\[])", "∪"),
    (r"^\{([^{}]*,.*)\}$", r"\\{\1\\}"),
]


class Expression(NamedTuple):
    start: int
    end: int
    latex: str
    boxed: bool = False
    marked: bool = False  # by a box, by dollar signs or their like


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(_NOT_PROSE.sub(" ", text)))


def in_signs(text: str) -> str:
    """With "x is less than 4" as "x < 4", and no bold type."""
    signs = list(_IN_WORDS.values())
    text = re.sub(r"(?<![\w)])\*\*|\*\*(?![\w(])|`", "", text)
    return _WORDS.sub(lambda found: signs[(found.lastindex or 1) - 1], text)


def expressions(text: str) -> list[Expression]:
    """In order. Those with only a comma, "and" or "or" between them are one."""
    joined: list[Expression] = []
    for found in _each(text):
        last = joined[-1] if joined else None
        gap = text[last.end : found.start] if last else ""
        if last and last.boxed == found.boxed and gap.strip(" $\n") and _JOINT.fullmatch(gap):
            joined[-1] = last._replace(end=found.end, latex=f"{last.latex}, {found.latex}")
        else:
            joined.append(found)
    return joined


def _each(text: str) -> Iterator[Expression]:
    done = 0
    for found in _MARKED.finditer(text):
        yield from _plain(text, done, found.start())
        done, inner = found.end(), found["inner"]
        if inner is None:
            yield Expression(
                *found.span(), as_latex(found["boxed"].partition("{")[2][:-1]), True, True
            )
        elif "\\boxed" in inner or "\\fbox" in inner:
            boxes = [each.latex for each in _each(inner) if each.boxed]
            yield Expression(*found.span(), ", ".join(boxes), True, True)
        else:
            yield Expression(*found.span(), as_latex(inner), False, True)
    yield from _plain(text, done, len(text))


def _plain(text: str, start: int, end: int) -> Iterator[Expression]:
    for found in _PLAIN.finditer(text, start, end):
        written = found[0].lstrip(" ,*)]!").rstrip(" ,*([-")
        if written.count(")") + written.count("]") > written.count("(") + written.count("["):
            written = written.removesuffix(")")
        if _TELLING.search(written):
            first = found.start() + found[0].index(written)
            yield Expression(
                first, first + len(written), as_latex(_with_powers(_UNIT.sub("", written)))
            )


def _with_powers(plain: str) -> str:
    """In plain text x^10 is one power, where LaTeX would read x^1 times 0."""
    return _POWER.sub(lambda power: f"^{{{power['sign']}{_inside(power)}}}", plain)


def _inside(found: "regex.Match[str]") -> str:
    return found["round"][1:-1] if found["round"] else found["inside"]


def as_latex(written: str) -> str:
    for _ in range(3):  # roots inside roots
        written = _ROOT.sub(
            lambda root: rf"\sqrt{'[3]' * bool(root['cube'])}{{{_inside(root)}}}", written
        )
    for pattern, new in _REWRITES:
        written = re.sub(pattern, new, written)
    return " ".join(written.translate(_SYMBOLS).split()).rstrip(".")
