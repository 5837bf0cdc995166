"""One case, read once: what metrics, profiles and flags all look at."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import facts
from .cleaning import answer_bounds
from .guards import Conflict, best_match, conflict
from .kinds import Ruling, settle, the_answer
from .lazy import lazy
from .matching.answer import Answer
from .matching.known_wrong import closer_wrong_answer
from .matching.match import Match, matches
from .matching.refusals import declines
from .settings import Settings
from .text import Text, text_of
from .types import Case, Grounded

if TYPE_CHECKING:
    from .choices import Pick

_UNLISTED = ("",) * 10  # options that stand only in the question's text


class Comparison:
    def __init__(self, case: Case, config: Settings, llm: Callable[..., Any] | None = None) -> None:
        self.case, self.config, self.llm = case, config, llm
        self.answer = Text(the_answer(case.response or "", case.input_text))
        given = [text for text in (case.expected_output, *case.references) if text.strip()]
        self.choices = case.choices or _unlisted_choices(case, config)
        self.keys, self.options, others = _keys(given, self.choices)
        self.worded = _texts(others or ([] if given else [case.facts]))  # accepted, but no key
        self.references = (
            (*_texts([*self.options, *self.keys]), *self.worded) if self.keys else self.worded
        )
        self.wrong = _texts(case.incorrect_references) if case.incorrect_references else ()

        # The scorer fills these in, a chunk at a time.
        self.metrics: dict[str, float | None] = {}
        self.similarity: float | None = None
        self.bertscore: tuple[float, float, float] | None = None
        self.p_correct = 0.0
        self.meaning = ""  # the entailment model, where one is on and can read this row
        self.was_read = False
        self.read_against = ""  # the reference that the model was given
        self.points: list[dict[str, Any]] | None = None
        self.grounded: Grounded | None = None

    def metric(self, name: str) -> float:
        return self.metrics.get(name) or 0.0

    @lazy
    def question(self) -> Text:
        return text_of(self.case.input_text)

    @property
    def has_passages(self) -> bool:
        return self.case.response is not None and any(map(str.strip, self.case.contexts))

    @property
    def offset(self) -> int:
        """Where the answer starts in the response."""
        response = self.case.response or ""
        return max(0, response.find(self.answer.raw, answer_bounds(response)[0]))

    @lazy
    def ruling(self) -> Ruling | None:
        """Where the kind of answer decides: mathematics, a figure, a yes or no, a list."""
        raw = self.answer.raw
        if self.keys or self.case.facts or any(text.raw == raw for text in self.references):
            return None
        return settle(self.answer, self.question, self.references, tolerance=self.config.tolerance)

    @property
    def is_no_answer(self) -> bool:
        return not self.answer.tokens or bool(self.ruling and self.ruling.kind == "no_answer")

    @lazy
    def exact(self) -> Text | None:
        """The reference that the answer equals, if any."""
        return self._equal(self.references) if self._may_equal else None

    @lazy
    def accepted(self) -> bool:
        """Whether equality settles it. Options can differ by case alone, so keys go by `pick`."""
        return self._may_equal and self._equal(self.worded) is not None and not self.equals_wrong

    @lazy
    def equals_wrong(self) -> Text | None:
        """The known wrong answer that the answer equals more strictly than any accepted one."""
        raw = self.answer.raw
        if not self.wrong or any(text.raw == raw for text in self.references):
            return None
        verbatim = next((text for text in self.wrong if text.raw == raw), None)
        agrees = self.exact or (self.ruling and self.ruling.agrees)
        return verbatim or (None if agrees else self._equal(self.wrong))

    @lazy
    def known_wrong(self) -> Text | None:
        """The known wrong answer that it matches better than any accepted one."""
        if not self.wrong or self.equals_wrong or not self.references:
            return self.equals_wrong
        if self.exact or self.keys or self.ruling or not self.answer.tokens:
            return None
        return closer_wrong_answer(self.match.answer, self.references, self.wrong)

    @property
    def is_known_wrong(self) -> bool:
        """Words can be overruled, once the answer has been read."""
        return bool(self.known_wrong) and self.p_correct < 0.5

    @lazy
    def pick(self) -> "Pick":
        from .choices import read_option, read_options

        read = read_options if any(len(key) > 1 for key in self.keys) else read_option
        return read(self.case.response or "", self.choices, self.case.input_text)

    @lazy
    def facts(self) -> facts.FactCheck:
        """A task with no facts of its own has its references as the variants of one."""
        wanted = facts.parse(self.case.facts)
        if not wanted and "<AND>" in self.case.expected_output:
            wanted = facts.parse(self.case.expected_output)
        return facts.check(wanted or [[text.raw for text in self.references]], self.answer)

    @lazy
    def declines(self) -> bool:
        """Whether the answer is empty, or has the wording of a refusal that no reference has."""
        if not self.answer.tokens:
            return True
        return declines(self.answer) and not any(map(declines, self.references))

    @lazy
    def is_passage(self) -> bool:
        """Whether the reference is a passage. A long accepted answer does not make it one."""
        if self.choices or not self.references:
            return False
        return all(self.words_in(text) >= self.config.passage_words for text in self.references)

    @lazy
    def matches(self) -> list[Match]:
        return matches(self.references, Answer(self.answer, self.question))

    @lazy
    def match(self) -> Match:
        """The reference that the answer meets best."""
        return self._guarded[0]

    @lazy
    def conflict(self) -> Conflict | None:
        if self.keys or self.accepted or not self.answer.tokens:
            return None
        if self.ruling:
            return Conflict(self.ruling.reason, firm=True) if self.ruling.reason else None
        return self._conflict_with_facts if self.holds_facts else self._guarded[1]

    @property
    def holds_facts(self) -> bool:
        return bool(self.case.facts) and self.facts.holds

    @lazy
    def _conflict_with_facts(self) -> Conflict | None:
        """A variant of a fact may differ from the reference's own figure, so the facts decide."""
        for fact in self.facts.found:
            match = matches([text_of(fact)], Answer(self.answer, self.question))[0]
            if found := conflict(match):
                return found
        return None

    @staticmethod
    def words_in(text: Text) -> int:
        # A script without spaces has a token for each character, and about two to a word.
        return max(len(text.clean.split()), len(text.tokens) // 2)

    @lazy
    def _guarded(self) -> tuple[Match, Conflict | None]:
        return best_match(self.matches) if self.answer.tokens else (self.matches[0], None)

    @property
    def _may_equal(self) -> bool:
        """Normalising makes (1, 6] the same as [1, 6)."""
        return self.ruling is None or self.ruling.agrees

    def _equal(self, texts: Iterable[Text]) -> Text | None:
        padded = self.answer.padded
        return next((text for text in texts if text.padded == padded), None)


def _unlisted_choices(case: Case, config: Settings) -> tuple[str, ...]:
    named = case.profile if config.profile == "source_preserved" else config.profile
    lettered = len(case.expected_output.strip("(). ")) == 1
    return _UNLISTED if named == "multiple_choice" and lettered else ()


def _keys(
    given: list[str], choices: tuple[str, ...]
) -> tuple[tuple[str, ...], list[str], list[str]]:
    """The letters among the accepted answers, their options' texts, and the other answers."""
    if not choices:
        return (), [], given
    from .choices import key_letter, option_text  # its patterns are slow to compile

    letters = {text: key_letter(text, choices) for text in given}
    keys = tuple(dict.fromkeys(filter(None, letters.values())))
    others = [text for text, letter in letters.items() if not letter]
    return keys, [option_text(key, choices) for key in keys], others


def _texts(raws: Iterable[str]) -> tuple[Text, ...]:
    joined = "<OR>".join(raws).replace("<AND>", " and ")
    variants = dict.fromkeys(map(str.strip, joined.split("<OR>")))
    return tuple([text for text in map(text_of, variants) if text.tokens])
