"""Counting a report's rows again, and holding its other files against them. No Django."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.trail.problems import Problems
from datasets.reading.guards import unguard
from evaluation.scoring import DOUBTFUL
from review.ledger.verdicts.counts import NO_REFERENCE, UNIT
from review.reporting.reports import tables
from review.reporting.reports.reading import MISSHAPEN, Folder, cell_holds, read_lines
from review.reporting.reports.tables import Row

_EDGES = [tenth / 10 for tenth in range(1, 10)]
_CHECKPOINTED = ("task_id", "input_text", "expected_output", "references", "choices", "response")
# What each row of results.json leads one to expect in another file.
_DERIVED: dict[str, Callable[[Row], Sequence[Row]]] = {
    "diagnostics.csv": lambda row: [tables.diagnostic_line(row)],
    "results.csv": lambda row: [row],
    "decisions.csv": tables.decision_lines,
    "exclusions.csv": tables.exclusion_lines,
    "checkpoint.jsonl": lambda row: [{name: row[name] for name in _CHECKPOINTED}],
}


@dataclass
class RowTally:
    """What `Counts` reads of a stored tally."""

    value: str
    source: str
    critical: bool
    passed: bool | None
    doubtful: bool
    flags: tuple[str, ...]
    profile: str
    queue: str
    source_dataset: str
    category: str
    subcategory: str
    count: int = 0
    score_sum: int = 0
    priority_sum: int = 0

    @property
    def flag_names(self) -> tuple[str, ...]:
        return self.flags


class Recount:
    def __init__(self, folder: Folder, problems: Problems) -> None:
        self._folder, self._problems = folder, problems
        self._others = {name: read_lines(folder, name) for name in _DERIVED}
        self.bands: dict[str, list[int]] = defaultdict(lambda: [0] * (len(_EDGES) + 1))
        self._differing: set[str] = set()
        self._tallies: dict[tuple[Any, ...], RowTally] = {}

    @property
    def tallies(self) -> list[Any]:
        return list(self._tallies.values())

    def rows(self) -> Iterator[Row]:
        for number, row in enumerate(read_lines(self._folder, "results.json"), 1):
            try:
                self._take(row, f"results.json, row {number:,} ({row['task_id']!r:.60})")
            except MISSHAPEN as error:
                raise UserError(f"results.json, row {number:,}, is no result: {error!r}.") from None
            yield row
        for name, rest in self._others.items():
            if next(rest, None) is not None:
                self._differs(name, f"{name} has lines that results.json has no row for.")

    def _take(self, row: Row, where: str) -> None:
        if not _is_founded(row):
            self._problems.add(f"{where}: neither its score nor a decision gives its verdict.")
        lines = {name: self._compare(name, row, where) for name in _DERIVED}
        self._count(row, lines["diagnostics.csv"])

    def _compare(self, name: str, row: Row, where: str) -> Mapping[str, Any]:
        line: Mapping[str, Any] = {}
        holds = cell_holds if name.endswith(".csv") else lambda said, value: said == value
        for expected in _DERIVED[name](row):
            line = next(self._others[name], {})
            if wrong := [key for key, value in expected.items() if not holds(line.get(key), value)]:
                self._differs(name, f"{where}: {name} differs in {', '.join(wrong[:5])}.")
        return line

    def _differs(self, name: str, problem: str) -> None:
        """Once for each file: after a missing row, every line differs."""
        if name not in self._differing:
            self._differing.add(name)
            self._problems.add(problem)

    def _count(self, row: Row, diagnosed: Mapping[str, Any]) -> None:
        places = ("queue", "source", "category", "subcategory")
        key: tuple[Any, ...] = (
            *(row["verdict"], row["verdict_source"], row["critical"], row["passed"]),
            *(row["priority"] >= DOUBTFUL, tuple(row["flags"]), row["profile"]),
            *(unguard(diagnosed.get(name) or "") for name in places),
        )
        tally = self._tallies.get(key) or self._tallies.setdefault(key, RowTally(*key))
        tally.count += 1
        tally.score_sum += round((row["score"] or 0) * UNIT)
        tally.priority_sum += round(row["priority"] * UNIT)
        for name, value in {**row["metrics"], "score": row["score"]}.items():
            if isinstance(value, int | float):
                self.bands[name][bisect_right(_EDGES, value)] += 1


def _is_founded(row: Row) -> bool:
    verdict, source = row["verdict"], row["verdict_source"]
    if verdict == "excluded":
        return True
    if source == "metric":
        neither = "undecided" if row["profile"] == NO_REFERENCE else "unscored"
        return bool(verdict == {True: "correct", False: "incorrect", None: neither}[row["passed"]])
    if source == "reused":
        return bool(verdict == (row["reused_from"] or {}).get("decision"))
    return any(
        d["decision"] == verdict and (d["kind"] == "judge") == (source == "judge")
        for d in row["decisions"]
        if not d["superseded"]
    )
