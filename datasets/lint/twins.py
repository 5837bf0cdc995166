"""Finding tasks that ask the same thing, without comparing each with every other.

Two questions are compared only if their telling words are the same, or if they share two of
their rarest. The work therefore grows in step with the number of tasks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from sys import intern

from datasets.lint.text import answer_texts, option_text, phrase, tokens
from datasets.tasks.state import TaskState, plain_spacing

RAREST = 4
NEIGHBOURS = 12  # earlier tasks remembered under one key
LEAST_OVERLAP = 0.8  # of the words' weight, for questions with the same answer

# Words that can come and go without changing what is asked.
_FILLER = """
a an the is are was were be been being s do does did has have had of in on at to for with as
that this these those it its what which following please tell me us you can could would name named
called known city country person year novel book film movie song exactly actually commonly
"""
# Words that turn a question into another, however long it is.
_TURNING = """
not no t never except cannot without least most best worst false true incorrect correct first
second third last largest smallest highest lowest longest shortest maximum minimum before after
who when where why how many increase decrease
"""
FILLER, TURNING = frozenset(_FILLER.split()), frozenset(_TURNING.split())


@dataclass(frozen=True, slots=True)
class Pair:
    task_id: str
    earlier: str
    verbatim: bool
    same_answer: bool
    answer: str
    earlier_answer: str


@dataclass(frozen=True, slots=True)
class _Asked:
    task_id: str
    text: int  # a hash, as the context is
    context: int
    words: tuple[str, ...]
    options: frozenset[int]
    answers: tuple[str, ...]


class Twins:
    def __init__(self) -> None:
        self._tasks: list[_Asked] = []
        self._frequency: Counter[str] = Counter()

    def add(self, task: TaskState) -> None:
        words = tuple(_stem(word) for word in tokens(task.input_text) if word not in FILLER)
        self._frequency.update(set(words))
        asked = _Asked(
            task.task_id,
            text=hash(option_text(task.input_text).rstrip("?!: ")),
            context=hash((plain_spacing(task.context), task.conversation)),
            words=words,
            options=frozenset(hash(option_text(choice)) for choice in task.choices),
            answers=tuple(answer_texts(task)) or (task.facts,),
        )
        self._tasks.append(asked)

    def pairs(self) -> Iterator[Pair]:
        """For each task, at most one earlier twin that agrees with it and one that does not."""
        seen: dict[int, list[_Asked]] = defaultdict(list)
        for task in self._tasks:
            buckets = [seen[hash((task.context, key))] for key in self._keys(task)]
            candidates = {other.task_id: other for bucket in buckets for other in bucket}
            found: dict[bool, Pair] = {}
            for other in candidates.values():
                if pair := self._compare(task, other):
                    found.setdefault(pair.same_answer, pair)
            yield from found.values()
            for bucket in buckets:
                bucket.append(task)
                del bucket[1:-NEIGHBOURS]  # the first stays, so that copies all point to it

    def _keys(self, task: _Asked) -> Iterator[Hashable]:
        yield task.text, task.options
        yield tuple(sorted(task.words))
        shared = (word for word in set(task.words) if self._frequency[word] > 1)
        rarest = sorted(shared, key=lambda word: (self._frequency[word], word))[:RAREST]
        yield from combinations(sorted(rarest), min(2, len(rarest)))

    def _compare(self, task: _Asked, other: _Asked) -> Pair | None:
        same_options = task.options == other.options
        if not same_options and 2 * len(task.options & other.options) < max(len(task.options), 1):
            return None
        verbatim = same_options and task.text == other.text
        same_words = verbatim or _same_words(task.words, other.words)
        if not (same_words or self._overlapping(task.words, other.words)):
            return None
        agree = _agree(task, other)
        # With another answer, a changed word or option is most likely the point of the task.
        if not agree and not (same_words and same_options):
            return None
        return Pair(task.task_id, other.task_id, verbatim, agree, task.answers[0], other.answers[0])

    def _overlapping(self, one: tuple[str, ...], other: tuple[str, ...]) -> bool:
        shared, apart = set(one) & set(other), set(one) ^ set(other)
        if len(apart) >= len(shared):
            return False
        if not apart.isdisjoint(_TURNING_STEMS) or _figures(one) != _figures(other):
            return False
        return self._weight(shared) >= LEAST_OVERLAP * self._weight(shared | apart)

    def _weight(self, words: set[str]) -> float:
        return math.fsum(math.log1p(len(self._tasks) / self._frequency[word]) for word in words)


def _figures(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if not word.isalpha()]


def _agree(task: _Asked, other: _Asked) -> bool:
    if task.options:
        return not set(map(option_text, task.answers)).isdisjoint(map(option_text, other.answers))
    ours, theirs = ([phrase(text) or text for text in t.answers[:50]] for t in (task, other))
    return any(_within(one, two) or _within(two, one) for one in ours for two in theirs)


def _within(part: str, whole: str) -> bool:
    """Austen is Jane Austen, but 5 is not -5."""
    return part in whole and (part == whole or f"-{part}" not in whole)


def _same_words(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """But for one slip, or for an ending that moved to the front: “In 1990, who won?”"""
    if not one or len(one) != len(other):
        return False
    apart = [sorted(words, key=len) for words in zip(one, other, strict=True) if len({*words}) > 1]
    if len(apart) == 1:
        return _is_a_slip(*apart[0])
    turned = f" {' '.join(one)} " in f" {' '.join(other * 2)} "
    return turned and _figures(one) == _figures(other)


def _is_a_slip(short: str, long: str) -> bool:
    """A dropped or swapped letter is a slip. A replaced one is not: alkane, alkene."""
    if len(short) < 5 or short[0] != long[0] or not long.isalpha():
        return False
    dropped = (long[:at] + long[at + 1 :] for at in range(len(long)))
    swapped = (long[:at] + long[at + 1] + long[at] + long[at + 2 :] for at in range(len(long) - 1))
    return len(long) < 30 and (short in dropped or short in swapped)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Plurals only. A full stemmer would make one word of `employer` and `employee`."""
    return intern(word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word)


_TURNING_STEMS = frozenset(map(_stem, TURNING))
