"""The readings that one answer needs against its references, by the kind of reference."""

import math
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from ..comparison import Comparison
from ..entailment import Pair, Reading
from ..kinds import figures_met
from ..kinds.yes_no import reply
from ..matching.refusals import declines
from ..matching.replies import polarity
from ..text import Text
from .claims import claim_in
from .points import Points
from .sentences import Sentence, Sentences, ended, share

# A name or a phrase; a sentence; a sentence beside known wrong answers; a paragraph.
NAME, SENTENCE, CONTRAST, PARAGRAPH = KINDS = ("name", "sentence", "contrast", "paragraph")
# Does the answer say the reference? Does the reference say the answer? Does it say a wrong one?
_DIRECTIONS = ("forward", "backward", "wrong")
COLUMNS = (
    *(f"read_{kind}" for kind in KINDS),
    *(f"{way}_{what}" for way in _DIRECTIONS for what in ("entails", "contradicts", "lean")),
    *("points_covered", "points_contradicted", "points_held"),
    *("like_right", "like_wrong", "wrong_by_words", "guarded", "reference_held", "answer_held"),
    *("replies_agree", "replies_differ", "only_answer_declines", "both_decline"),
    *("figures_met", "figures_missed", "new_figure", "wrong_held", "refuses", "wordiness"),
)
_DOUBT = 0.08, 0.9  # outside these chances, reading a name changes almost no verdict
_SIGNS = frozenset("+#*")
_QUESTION, _WHOLE, _EXCERPT = 35, 50, 80  # words


def kind_of(comparison: Comparison, by_words: float) -> str | None:
    """None where words have settled it. `by_words` is the chance that they give."""
    match = comparison.match
    words = comparison.words_in(match.source)
    if words >= comparison.config.passage_words:
        return PARAGRAPH
    if comparison.wrong and any(map(_is_sentence, (*comparison.references, *comparison.wrong))):
        return CONTRAST
    if _is_sentence(match.source) and not match.contained:
        return SENTENCE
    return NAME if _is_in_doubt(comparison, by_words) else None


def _is_in_doubt(comparison: Comparison, by_words: float) -> bool:
    """The model sees no difference between A, A# and A*."""
    match = comparison.match
    if match.literal or len(match.source.clean) <= 2 or not _SIGNS.isdisjoint(match.source.clean):
        return False
    barred = by_words < 0.5 and (comparison.conflict or comparison.known_wrong)
    return _DOUBT[0] < by_words < _DOUBT[1] and not barred


class Inquiry:
    def __init__(self, comparison: Comparison, kind: str, answer: Sentences) -> None:
        self._comparison, self._kind, self._answer = comparison, kind, answer
        question = Sentence(" ".join(comparison.case.input_text.split()[-_QUESTION:])[-400:])
        self._asked = question.words
        self._question = question.plain and ended(question.plain, "?")
        by_look = kind == CONTRAST
        self.right = self._likest(comparison.references) if by_look else comparison.match.source
        self._wrong = self._likest(comparison.wrong) if comparison.wrong and kind != NAME else None
        self._reference = Sentences(self.right.raw)
        self.points = Points(self._reference, answer) if kind == PARAGRAPH else None
        self._ways = self._readings_wanted()

    @property
    def pairs(self) -> list[Pair]:
        return [*self._ways.values(), *(self.points.pairs if self.points else ())]

    def measures(self, readings: Mapping[Pair, Reading]) -> dict[str, float]:
        found = {"read": 1.0, f"read_{self._kind}": 1.0, **self._by_words(), **self._replies()}
        for way, pair in self._ways.items():
            entails, contradicts = readings[pair]
            lean = math.log((entails + 0.001) / (contradicts + 0.001)) / 7  # from -1 to 1
            found |= {f"{way}_entails": entails, f"{way}_contradicts": contradicts}
            found[f"{way}_lean"] = lean
        # A disclaimer before an answer refuses nothing.
        answers = max(found["forward_entails"], found["reference_held"]) >= 0.5
        found["refuses"] = self._comparison.declines and not answers
        return found | (self.points.measures(readings) if self.points else {})

    def _readings_wanted(self) -> dict[str, Pair]:
        reference, answer = self._reference, self._answer
        lead = _lead(reference)
        wanted = reference.words_at(lead) - self._asked
        said, right = answer.joined(_excerpt(answer, wanted)), reference.joined(lead)
        ways = {"forward": (said, right)}
        if self._kind != NAME:
            gist = _gist(answer, wanted | self._asked)
            bearing = _excerpt(reference, answer.words_at(gist) - self._asked)
            ways["backward"] = reference.joined(bearing), answer.joined(gist)
        if self._wrong:
            wrong = Sentences(self._wrong.raw)
            ways["wrong"] = said, wrong.joined(_lead(wrong))
        return {
            way: (f"{self._question} {premise}".strip(), f"{self._question} {claim}".strip())
            for way, (premise, claim) in ways.items()
        }

    def _by_words(self) -> dict[str, float]:
        comparison, reference, answer = self._comparison, self._reference, self._answer
        figures_given = frozenset().union(*(sentence.numbers for sentence in answer.all[:3]))
        tolerance = comparison.config.tolerance
        met, figures = figures_met(comparison.answer, comparison.question, self.right, tolerance)
        return {
            "figures_met": met / max(figures, 1),
            "figures_missed": figures > 0 and not met,
            "new_figure": not figures_given <= reference.words | self._asked,
            "wrong_held": max(map(self._held, comparison.wrong[:20]), default=0.0),
            "wordiness": math.log1p(min(len(comparison.answer.tokens), 150)) / 2,
            "like_right": self._likeness(self.right),
            "like_wrong": self._likeness(self._wrong) if self._wrong else 0.0,
            "wrong_by_words": bool(comparison.known_wrong),
            "guarded": bool(comparison.conflict),
            "reference_held": share(reference.words - self._asked or reference.words, answer.words),
            "answer_held": share(answer.words - self._asked, reference.words),
        }

    def _replies(self) -> dict[str, float]:
        comparison = self._comparison
        expected = polarity(self.right)
        given = reply(comparison.answer, comparison.question) if expected is not None else None
        return {
            "replies_agree": bool(given and given[0] == expected),
            "replies_differ": bool(given and given[0] != expected),
            "only_answer_declines": comparison.declines,
            "both_decline": declines(comparison.answer) and not comparison.declines,
        }

    def _held(self, text: Text) -> float:
        return share(Sentence(text.raw[:600]).words - self._asked, self._answer.words)

    def _likest(self, texts: Sequence[Text]) -> Text:
        return max(texts, key=self._likeness)

    def _likeness(self, text: Text) -> float:
        return fuzz.token_sort_ratio(text.normal[:600], self._comparison.answer.normal[:600]) / 100


def _is_sentence(text: Text) -> bool:
    """A long title or a list of names is none."""
    words = text.clean.split()
    small = sum(word.islower() for word in words)
    return small >= 3 and len(words) >= (4 if text.clean.endswith(".") else 6)


def _lead(text: Sentences) -> list[int]:
    """All of a short text. A long one usually gives its answer first: "Yes. It rose by 5%."."""
    if sum(sentence.length for sentence in text.all) < 30:
        return list(range(len(text.all)))
    return (
        [0, 1]
        if len(text.all) > 1 and (text.all[0].length < 6 or text.all[0].plain.endswith(":"))
        else [0]
    )


def _excerpt(text: Sentences, wanted: frozenset[str]) -> list[int]:
    """Of a long text: the sentences nearest to these words, and its first and last claims."""
    if _is_short(text):
        return list(range(len(text.all)))
    nearest = text.nearest(wanted, most=2, length=_EXCERPT)
    chosen: list[int] = []
    left = _EXCERPT
    for at in dict.fromkeys([*nearest[:1], *_ends(text), *nearest[1:]]):
        if not chosen or text.all[at].length <= left:
            chosen.append(at)
            left -= text.all[at].length
    return chosen


def _gist(text: Sentences, wanted: frozenset[str]) -> list[int]:
    """What a long answer comes down to: no reference says all that surrounds it."""
    if _is_short(text):
        return list(range(len(text.all)))
    return text.nearest(wanted, most=1, length=_EXCERPT) or _ends(text)[:1]


def _ends(text: Sentences) -> list[int]:
    places = range(len(text.all))
    first = next((at for at in places[:3] if not text.all[at].plain.endswith(":")), 0)
    return [first, next((at for at in places[:-4:-1] if claim_in(text.all[at])), first)]


def _is_short(text: Sentences) -> bool:
    return sum(sentence.length for sentence in text.all[: _WHOLE + 1]) <= _WHOLE
