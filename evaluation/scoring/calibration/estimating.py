"""From comparisons to their features: words first, then the readings that words leave open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..comparison import Comparison
from ..entailment import OFF, Pair, Reading, can_read
from ..entailment.reader import Reader
from ..meaning.grounding import Grounding
from ..meaning.inquiry import Inquiry, kind_of
from ..meaning.sentences import Sentences
from ..settings import Settings
from ..types import Case
from .model import predict
from .table import COLUMN, as_table, read_ceiling, row_of

_PAIRS_AT_ONCE = 32  # a few seconds' work: then readings are stored, and scores are given


class _Plan(NamedTuple):
    """For a row that needs more than words."""

    inquiry: Inquiry | None
    grounding: Grounding | None
    pairs: list[Pair]

    @classmethod
    def of(cls, comparison: Comparison, kind: str | None) -> "_Plan":
        case, answer, grounding = comparison.case, Sentences(comparison.answer.raw), None
        inquiry = Inquiry(comparison, kind, answer) if kind else None
        pairs = inquiry.pairs if inquiry else []
        if comparison.has_passages:
            grounding = Grounding(answer, case.contexts, case.conversation)
            pairs += grounding.pairs if comparison.meaning else []
        return cls(inquiry, grounding, pairs)


class Estimator:
    """For one thread. The model reads what `start` gave it while the caller does other work."""

    def __init__(self, cache_dir: Path | None) -> None:
        self._cache_dir = cache_dir
        self._reader: Reader | None = None
        self._plans: dict[Comparison, _Plan] = {}

    def start(
        self, comparisons: Sequence[Comparison], by_words: np.ndarray | None = None
    ) -> np.ndarray:
        """Their table, so far by words. The shipped weights say which rows are in doubt."""
        table = as_table([row_of(each) for each in comparisons])
        model = next((each.meaning for each in comparisons if each.meaning), "")
        if by_words is None:
            by_words = predict(None, table) if model else np.zeros(len(table))
        for at, comparison in enumerate(comparisons):
            if comparison.meaning or comparison.case.contexts:
                self._plan(comparison, table[at], by_words[at])
        self._start_reading(model, self._pairs(comparisons))
        return table

    def finish(self, comparisons: Sequence[Comparison], table: np.ndarray) -> Iterator[slice]:
        """Fills in the table as the readings come, and gives each part that is complete."""
        for part in self._parts(comparisons):
            pairs = self._pairs(comparisons[part])
            readings = self._reader.read(pairs) if self._reader and pairs else {}
            for at in range(part.start, part.stop):
                if plan := self._plans.pop(comparisons[at], None):
                    own = {pair: readings[pair] for pair in plan.pairs}  # never another row's
                    _fill(comparisons[at], table[at], plan, own)
            yield part

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def _start_reading(self, model: str, pairs: list[Pair]) -> None:
        if pairs:
            self._reader = self._reader or Reader(model, self._cache_dir)
            self._reader.start(pairs)

    def _plan(self, comparison: Comparison, row: np.ndarray, by_words: float) -> None:
        unsettled = comparison.meaning and row[COLUMN["settled"]] < 0 and not comparison.case.facts
        kind = kind_of(comparison, by_words) if unsettled else None
        if kind or comparison.has_passages:
            self._plans[comparison] = _Plan.of(comparison, kind)

    def _pairs(self, comparisons: Sequence[Comparison]) -> list[Pair]:
        plans = filter(None, map(self._plans.get, comparisons))
        return [pair for plan in plans for pair in plan.pairs]

    def _parts(self, comparisons: Sequence[Comparison]) -> Iterator[slice]:
        start = pairs = 0
        for end, comparison in enumerate(comparisons, 1):
            if plan := self._plans.get(comparison):
                pairs += len(plan.pairs)
            if pairs >= _PAIRS_AT_ONCE or end == len(comparisons):
                yield slice(start, end)
                start, pairs = end, 0


def _fill(
    comparison: Comparison, row: np.ndarray, plan: _Plan, readings: Mapping[Pair, Reading]
) -> None:
    comparison.was_read = bool(readings)
    if inquiry := plan.inquiry:
        for name, value in inquiry.measures(readings).items():
            row[COLUMN[name]] = value
        row[COLUMN["read_ceiling"]] = read_ceiling(comparison, row)
        comparison.read_against = inquiry.right.raw
        if inquiry.points:
            comparison.points = inquiry.points.listed(readings, comparison.offset)
    if plan.grounding:
        comparison.grounded = found = plan.grounding.result(readings, comparison.offset)
        row[COLUMN["has_passages"]] = bool(found.claims)
        row[COLUMN["ungrounded"]] = 1 - found.groundedness
        row[COLUMN["against_passages"]] = bool(found.contradicted)


def table_of(
    comparisons: Sequence[Comparison], cache_dir: Path | None, by_words: np.ndarray | None = None
) -> np.ndarray:
    with closing(Estimator(cache_dir)) as estimator:
        table = estimator.start(comparisons, by_words)
        for _ in estimator.finish(comparisons, table):
            pass
        return table


def features(
    cases: Iterable[Case],
    *,
    model: str = OFF,
    cache_dir: Path | None = None,
    by_words: np.ndarray | None = None,
) -> np.ndarray:
    """One row for each case, under COLUMNS. Multiple choice and exact answers are `settled`.

    With no entailment `model`, by words alone. `Scorer.features` follows a configuration.
    """
    settings = Settings()
    comparisons = [Comparison(case, settings) for case in cases]
    for comparison in comparisons:
        comparison.meaning = model if can_read(model, comparison.case) else ""
    return table_of(comparisons, cache_dir, by_words)
