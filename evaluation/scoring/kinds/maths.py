"""Mathematics: the expression that the answer ends on, compared with the reference by value."""

import re
from typing import TYPE_CHECKING

from ..matching.conclusion import CUE
from ..text import Text, once_per_text, text_of
from . import figures
from .checker import equivalent
from .ruling import LIKELY, RIGHT, UNLIKELY, WRONG, Ruling

if TYPE_CHECKING:
    from .notation import Expression

_FORMULA = re.compile(
    r"\\[a-zA-Z{(\[]|[√∛π∞±≤≥≠^²³∪∅]|[\w)] ?[=<>]=? ?[-\w(]|[\d)n]!|\$.+\$|^[\[({].+,.+[\])}]$"
    r"|(?:\b\d*[a-z]|\)) ?[-+*/] ?(?:[\d(]|[a-z]\b)|\d ?[-+*/] ?(?:\d*[a-z]\b|\()|[\d)]\("
    r"|(?:sqrt|sin|cos|tan|ln|log) ?[(\dx]|(?<![a-z])pi\b|^-?\d+[b-cnw-z]{1,2}$",
    re.S,
)
_SIGN = re.compile(r"[^\w ,.'\"&:]|[π²³]|\d[a-z]|pi|sin|cos|tan|ln|log")  # a quick test first
_BEYOND_FIGURES = re.compile(r"[\\√∛π^!²³]|\$[^$]+\$|sqrt|pi\b")
_IS_WORKED_OUT = re.compile(r"[^(]*(?:\\(?:sqrt|pi|frac)|\d\^|\d!).*")
_RELATION = re.compile(r"[=<>]|\\(?:[lgn]eq?|in)\b")
_ASKS_A_FORM = re.compile(r" (?:expand|factor|factori[sz]e|simplify|rationali[sz]e|evaluate) ")
_LAYOUT = re.compile(r"\\(?:left|right|displaystyle|[,;! ])|(?<=\\)[dt](?=frac)|[\s$]")
_TUPLE = re.compile(r"[(\[][^()\[\],]+, [^()\[\]]+[)\]]")  # or an interval
_ONE_VALUE = re.compile(r"(?:[A-Za-z] )?-?[\d.]+")
_READ = 4000  # characters, from the end of the answer
_LONGEST = 1000  # characters of a reference
_SLACK = 100  # characters; an expression far longer than the reference is no result
_TRIED = 3  # further expressions of an answer that states no result


def suits(reference: Text) -> bool:
    raw = reference.raw[:_LONGEST]
    return bool(_SIGN.search(raw) and _FORMULA.search(raw)) or figures.suits(reference)


def rule(answer: Text, question: Text, reference: Text, tolerance: float | None) -> Ruling | None:
    is_figure = figures.lone_figure(reference) is not None
    if is_figure and not any(_BEYOND_FIGURES.search(t.raw[-_READ:]) for t in (answer, reference)):
        return None
    if not (wanted := _wanted(reference)):
        return None
    given, stated = _candidates(answer, question, wanted)
    if is_figure and stated:
        return _beside_a_figure(given[0], answer, question, reference, tolerance)
    results = [_result(each.latex, wanted) for each in given]
    return _compared(wanted, results, stated, question) if given and not is_figure else None


@once_per_text
def _wanted(reference: Text) -> str:
    """The reference as LaTeX, or "" if it is no mathematics."""
    from . import notation  # its patterns take a tenth of a second to compile

    raw = reference.raw[:_LONGEST]
    found = notation.expressions(notation.in_signs(raw))
    last = max(found, key=lambda each: (each.boxed, each.marked, each.start), default=None)
    if last and last.marked:  # as "The answer is $x$."
        return last.latex if last.boxed or len(raw) - (last.end - last.start) <= 25 else ""
    if notation.is_prose(raw) and not figures.suits(reference):
        return ""
    return found[0].latex if len(found) == 1 else notation.as_latex(raw) * ("\\" in raw)


def _candidates(answer: Text, question: Text, wanted: str) -> tuple[list["Expression"], bool]:
    """What may be the answer's result, the likeliest first, and whether it is given as such."""
    from . import notation

    text = notation.in_signs(answer.raw[-_READ:])
    found = notation.expressions(text)
    if stated := _stated(found, text):
        denied = re.search(r"(?:\bnot|n't) ?$", text[max(0, stated.start - 5) : stated.start])
        return ([], False) if denied else ([stated], True)
    asked = _bare(notation.as_latex(question.raw[-_READ:]))
    new = [each for each in found if _bare(each.latex) not in asked.replace(_bare(wanted), " ")]
    own = new or found
    return list(dict.fromkeys([*own[-1:], *own[:1], *own[::-1]]))[: 1 + _TRIED], False


def _stated(found: list["Expression"], text: str) -> "Expression | None":
    """The last in a box, else what follows "the answer is", else all that the reply says."""
    if boxed := [each for each in found if each.boxed]:
        return boxed[-1]
    if len(found) == 1 and len(text) - (found[0].end - found[0].start) <= 20:
        return found[0]
    cue = max((cue.end() for cue in CUE.finditer(text) if "{" not in cue[0]), default=len(text) + 1)
    return next((each for each in found if each.start - 25 <= cue <= each.end), None)


def _result(given: str, wanted: str) -> str:
    """The right-hand side of "f'(x) = 2x", unless the reference is an equation too."""
    if "\\approx" in given:
        exact, _, rounded = given.partition("\\approx")
        given = exact if re.search(r"[\d\\]", exact.rpartition("=")[2]) else rounded
    if _RELATION.search(wanted) or "=" not in given:
        return given
    parts = re.split(r",(?= ?[a-z](?:_\w)? ?=)", given)
    return ", ".join(part.rpartition("=")[2].strip() for part in parts)


def _beside_a_figure(
    given: "Expression", answer: Text, question: Text, reference: Text, tolerance: float | None
) -> Ruling | None:
    """A figure is left to the rule on figures, which reads the scale and the unit after it."""
    wanted = _wanted(reference)
    result = text_of(_result(given.latex, wanted))
    if figures.lone_figure(result):
        alone = given.boxed and not re.search("illion|thousand", answer.raw[-_READ:])
        return figures.rule_on_stated(result, question, reference, tolerance) if alone else None
    if not given.marked and not _IS_WORKED_OUT.fullmatch(result.raw):
        return None
    ruling = _compared(wanted, [result.raw], True, question)
    exclaimed = result.raw.endswith("!") and not (given.marked or ruling.agrees)  # "It is 5!"
    return None if exclaimed else ruling


def _compared(wanted: str, given: list[str], stated: bool, question: Text) -> Ruling:
    read = f"The expression {given[0][:100]}"
    for place, each in enumerate(given):
        same = _bare(each) == _bare(wanted) or (
            _may_equal(each, wanted) and equivalent(wanted, each)
        )
        if same is None:
            return Ruling(UNLIKELY, "maths", read, "The expressions could not be compared in time.")
        if same and _only_asked(each, wanted, question):
            return Ruling(UNLIKELY, "maths", read, "It gives the question's expression back.")
        if same:  # with no stated result, an answer gives it last, or else first
            chance = (RIGHT, LIKELY, UNLIKELY)[min(place, 2)]
            reason = f"It ends on “{given[0][:60]}”." if place > 1 else ""
            return Ruling(chance, "maths", f"The expression {each[:100]}", reason)
    reason = f"It gives “{given[0][:60]}”, which does not equal “{wanted[:60]}”."
    return Ruling(WRONG if stated else UNLIKELY, "maths", read, reason)


def _may_equal(given: str, wanted: str) -> bool:
    """Worth asking first, since math-verify takes seconds to start."""
    if _TUPLE.fullmatch(wanted) and _ONE_VALUE.fullmatch(given):
        return False
    return len(given) <= _SLACK + 3 * len(wanted)


def _only_asked(given: str, wanted: str, question: Text) -> bool:
    """Asked to expand a product, the product itself has the right value and is no answer."""
    from .notation import as_latex

    if _bare(given) == _bare(wanted) or not _ASKS_A_FORM.search(question.padded):
        return False
    return _bare(given) in _bare(as_latex(question.raw[-_READ:]))


def _bare(latex: str) -> str:
    return re.sub(r"\{(\w)\}", r"\1", _LAYOUT.sub("", latex))
