"""The tasks on which two runs differ, as rows for a file."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from capbench_site.core.bulk import batches
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.matrix import lines_of
from review.reporting.comparing.pairing import changes, waiting

KINDS = {"regressions": "regression", "fixes": "fix", "waiting": "reviewed in one run only"}
_SIDES = ("baseline", "candidate")
COLUMNS = (
    *("change", "task_id", "input_text", "accepted", "category"),
    *(f"{s}{end}" for s in _SIDES for end in ("", "_response", "_verdict", "_verdict_source")),
)


def lists_of(lineup: Lineup, candidate: int) -> dict[str, np.ndarray]:
    undone = np.flatnonzero(waiting(lineup, candidate) & lineup.visible)
    return dict(zip(KINDS, (*changes(lineup, candidate), undone), strict=True))


def changed_rows(lineup: Lineup, candidate: int, *kinds: str) -> Iterator[dict[str, Any]]:
    lists, names = lists_of(lineup, candidate), (lineup.runs[0].name, lineup.runs[candidate].name)
    for kind in kinds or KINDS:
        for columns in batches(lists[kind].tolist(), 500):
            for line in lines_of(lineup, columns, [0, candidate]):
                task = line.task
                values: list[Any] = [
                    KINDS[kind],
                    task.task_id,
                    task.input_text,
                    line.accepted,
                    task.category,
                ]
                for name, verdict in zip(names, line.verdicts, strict=True):
                    values += [name, verdict.result.response, verdict.value, verdict.source]
                yield dict(zip(COLUMNS, values, strict=True))
