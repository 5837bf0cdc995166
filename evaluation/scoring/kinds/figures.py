"""A reference that is one figure: which figure the answer gives, and whether it is that one."""

import re
from collections.abc import Iterable

from ..matching.answer import Answer
from ..matching.clauses import clause_start, quoted, sentence_at
from ..matching.conclusion import stated_from
from ..matching.dates import is_range, is_year
from ..matching.lexicon import MONTHS, NEGATIONS, OR, UNITS, words
from ..matching.rewriting import rewritten
from ..matching.terms import terms
from ..text import Text, once_per_text
from .precision import Figure, Setting, agreement, figures_in, setting_of
from .ruling import LIKELY, RIGHT, UNLIKELY, WRONG, Ruling
from .working import other_result

_BESIDE = words("about approximately around roughly ≈ ~ ° degree degrees x times")
_NUMERAL = re.compile(r"[\d一-龥]")
_ALGEBRA = re.compile(r"\d!|(?<![.\d])\d+x\b")  # but 1.5x is a ratio
_MOST_REPEATS = 5
_MONTHS = frozenset(MONTHS)
_ASKS_A_DATE = re.compile(r"^ when | (?:what|which) (?:year|date|day|time) ")


@once_per_text
def _lone(text: Text) -> list[Figure]:
    if (
        len(text.tokens) > 5
        or not _NUMERAL.search(text.padded)
        or not _MONTHS.isdisjoint(text.tokens)
    ):
        return []
    read = terms(text := rewritten(text))
    if len(read.numbers) != 1 or _ALGEBRA.search(text.clean):
        return []
    rest = set(text.tokens) - _BESIDE - {text.tokens[read.numbers[0]]}
    return figures_in(text) if not rest or (read.units and rest <= UNITS.keys()) else []


def lone_figure(text: Text) -> Figure | None:
    """The figure, if the text is nothing but one with its unit."""
    return next(iter(_lone(text)), None)


def suits(reference: Text) -> bool:
    return bool(_lone(reference))


def rule(answer: Text, question: Text, reference: Text, tolerance: float | None) -> Ruling | None:
    wanted = lone_figure(reference)
    if wanted is None or (is_year(wanted.written) and _ASKS_A_DATE.search(question.padded)):
        return None
    reply = Answer(answer, question)
    setting = setting_of(reply.question, answer, tolerance)
    graded = {f: agreement(wanted, f, reply.text, setting) for f in figures_in(reply.text)}
    if not any(chance or figure.value == wanted.value for figure, chance in graded.items()):
        return None  # plainly another number, or none: words can tell that
    if stated := _stated(reply.text):
        return _ruling(wanted, stated, graded[stated]) if _unit_is_clear(wanted, stated) else None
    return _unstated(reply, wanted, graded, setting)


def rule_on_stated(
    result: Text, question: Text, reference: Text, tolerance: float | None
) -> Ruling | None:
    """For a result that is itself one figure, as in a box."""
    wanted, given = lone_figure(reference), lone_figure(result)
    if wanted is None or given is None:
        return None
    setting = setting_of(rewritten(question), result, tolerance)
    return _ruling(wanted, given, agreement(wanted, given, rewritten(result), setting))


def figures_met(
    answer: Text, question: Text, reference: Text, tolerance: float | None = None
) -> tuple[int, int]:
    """How many of a longer reference's own figures the answer has, and how many there are."""
    reference, answer = rewritten(reference), rewritten(answer)
    if not figures_in(reference):
        return 0, 0
    setting = setting_of(rewritten(question), answer, tolerance)
    own = {f.value: f for f in figures_in(reference)[:20] if f.value not in setting.asked}
    given = list({(f.value, f.step, f.unit): f for f in figures_in(answer)}.values())[-60:]
    met = [any(agreement(f, g, answer, setting) >= 0.5 for g in given) for f in own.values()]
    return sum(met), len(met)


def _stated(text: Text) -> Figure | None:
    """The figure that is the whole reply, or that follows "the answer is"."""
    found = figures_in(text)
    start = stated_from(text)
    if start is None:
        return lone_figure(text)
    sentence = sentence_at(text, start)
    within = [figure for figure in found if start <= figure.at < sentence.stop]
    if not within or _is_hedged(text, within[-1]):
        return None
    last = within[-1]
    if len(within) == 1:
        return last if last.at <= start + 3 or last is found[-1] else None
    return last if "=" in text.tokens[last.at - 2 : last.at] and within[0].at <= start + 1 else None


def _unit_is_clear(wanted: Figure, given: Figure) -> bool:
    """Else the guard on units reads the question and the words round the figure."""
    return given.value != wanted.value or (given.unit == wanted.unit or given.unit in "$€£¥%")


def _unstated(
    reply: Answer, wanted: Figure, graded: dict[Figure, float], setting: Setting
) -> Ruling | None:
    best = max(reversed(graded), key=graded.__getitem__)
    if not graded[best]:
        return _misread(wanted, graded)
    alike = [figure for figure, chance in graded.items() if chance == graded[best]]
    del alike[1:-_MOST_REPEATS]  # each is set beside all other figures
    if reason := _superseded(reply, alike):
        return Ruling(UNLIKELY, "figure", f"The number {best.written}", reason)
    if all(_is_hedged(reply.text, each) for each in alike) or _words_can_tell(
        wanted, best, setting
    ):
        return None
    most = RIGHT if _is_at_an_end(reply.text, alike, setting) else LIKELY
    return _ruling(wanted, best, min(graded[best], most))


def _misread(wanted: Figure, given: Iterable[Figure]) -> Ruling | None:
    """The same digits, which mean another number: 2.500 in German."""
    same = next(figure for figure in given if figure.value == wanted.value)
    return _ruling(wanted, same, 0) if wanted.unit in ("", same.unit) else None


def _is_at_an_end(text: Text, alike: list[Figure], setting: Setting) -> bool:
    """Among many figures, a reply gives its result last, or first if that starts no series."""
    own = [f for f in figures_in(text) if f.value not in setting.asked and not is_year(f.written)]
    if not own or own[-1] in alike:
        return True
    series = len(own) > 2 and own[0].unit == own[1].unit == own[2].unit
    return own[0] in alike and not series


def _words_can_tell(wanted: Figure, given: Figure, setting: Setting) -> bool:
    """A plain whole number may stand in a reply by chance. A measured figure hardly does."""
    measured = setting.scale > 1 or (wanted.step != 1 and wanted.value.denominator > 1)
    chance_hit = not measured or given.value in setting.asked or not _unit_is_clear(wanted, given)
    return given.value == wanted.value and chance_hit


def _superseded(reply: Answer, alike: list[Figure]) -> str:
    """Why the figure is not what the answer gives, though it stands there."""
    text, places = reply.text, [figure.at for figure in alike]
    if is_year(alike[0].written) and len(figures_in(reply.question)) < 2:
        return ""  # people take "1998-99" for 1998
    if all(spans := [_range_round(text, at) for at in places]) and spans[0]:
        return f"It gives {quoted(text, *spans[0])}, not just {alike[0].written}."
    later = other_result(reply, places)
    return "" if later is None else f"Its working ends on {quoted(text, later, later)}."


def _range_round(text: Text, at: int) -> tuple[int, int] | None:
    """As "5-6" or "9:30"."""
    values = {figure.at: figure.value for figure in figures_in(text)}
    for low, high in ((at - 1, at), (at, at + 1), (at - 2, at), (at, at + 2)):
        if low in values and high in values:
            spans = values[low] < values[high] and is_range(text, low, high)
            change = text.tokens[low + 1] == "to"  # "rose from 4 to 6" gives 6
            if (spans and not change) or (high == low + 1 and text.before(high) == ":"):
                return low, high
    return None


def _is_hedged(text: Text, figure: Figure) -> bool:
    """Denied, or one of several guesses."""
    at, tokens = figure.at, text.tokens
    before = tokens[max(clause_start(text, at), at - 3) : at]
    if not NEGATIONS.isdisjoint(before):
        return True
    beside = [f for f in figures_in(text) if 0 < abs(f.at - at) <= 3 and f.unit == figure.unit]
    return any(
        f.scale == figure.scale and not OR.isdisjoint(tokens[min(f.at, at) : max(f.at, at)])
        for f in beside
    )


def _ruling(wanted: Figure, given: Figure, chance: float) -> Ruling:
    reason = f"It gives “{given.written}” where the reference has “{wanted.written}”."
    if given.unit and wanted.unit and given.value == wanted.value:
        reason = f"It gives {given.unit}, but the unit should be {wanted.unit}."
    return Ruling(chance or WRONG, "figure", f"The number {given.written}", reason * (chance < 0.5))
