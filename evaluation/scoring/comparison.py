"""One case, read once: what metrics, profiles and flags all look at."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import facts
from .cleaning import without_reasoning
from .text import Text, text_of
from .types import Case

if TYPE_CHECKING:
    from .choices import Pick
    from .config import ScoringConfig


class Comparison:
    def __init__(
        self, case: Case, config: "ScoringConfig", llm: Callable[..., Any] | None = None
    ) -> None:
        self.case = case
        self.config = config
        self.llm = llm
        self.answer = text_of(without_reasoning(case.response or "").strip())
        self.keys = _keys(case)
        self.references = _texts(_accepted(case, self.keys))
        self.wrong = _texts(case.incorrect_references)
        self.metrics: dict[str, float | None] = {}
        self.similarity: float | None = None  # the scorer fills these in, a chunk at a time
        self.bertscore: tuple[float, float, float] | None = None
        self.p_correct = 0.0

    @cached_property
    def pick(self) -> "Pick":
        from .choices import read_option

        return read_option(self.case.response or "", self.case.choices, self.case.input_text)

    @cached_property
    def facts(self) -> facts.FactCheck:
        """A task with no facts of its own has its references as one fact's variants."""
        wanted = facts.parse(self.case.facts)
        if not wanted and "<AND>" in self.case.expected_output:
            wanted = facts.parse(self.case.expected_output)
        return facts.check(wanted or [[text.raw for text in self.references]], self.answer)

    @cached_property
    def declines(self) -> bool:
        return not self.answer.tokens

    @cached_property
    def question(self) -> Text:
        return text_of(self.case.input_text)

    @cached_property
    def exact(self) -> Text | None:
        """The reference that the answer equals, if any."""
        normal = self.answer.normal
        return next((text for text in self.references if text.normal == normal), None)

    @cached_property
    def is_passage(self) -> bool:
        """Whether even the shortest reference is a passage."""
        if self.case.choices or not self.references:
            return False
        return min(_words(text) for text in self.references) >= self.config.passage_words

    def metric(self, name: str) -> float:
        return self.metrics.get(name) or 0.0


def _words(text: Text) -> int:
    # A script without spaces has a token for each character, and about two to a word.
    return max(text.clean.count(" ") + 1, len(text.tokens) // 2)


def _keys(case: Case) -> tuple[str, ...]:
    if not case.choices:
        return ()
    from .choices import key_letter

    given = (key for key in (case.expected_output, *case.references) if key.strip())
    letters = (key_letter(key, case.choices) for key in given)
    return tuple(dict.fromkeys(letter for letter in letters if letter))


def _accepted(case: Case, keys: tuple[str, ...]) -> list[str]:
    if keys:
        return [*(case.choices[ord(key) - ord("A")] for key in keys), *keys]
    given = [text for text in (case.expected_output, *case.references) if text.strip()]
    if not given and case.facts:
        given = [case.facts.replace("<AND>", " ")]
    return [variant for text in given for variant in text.split("<OR>")]


def _texts(raws: Iterable[str]) -> tuple[Text, ...]:
    texts = (text_of(raw) for raw in dict.fromkeys(raw.strip() for raw in raws))
    return tuple(text for text in texts if text.tokens)
