"""Several files as one: a benchmark's subjects, or a week's logs, often come a file each."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .faults import BadRow
from .ids import Ids
from .readings import Reading
from .rows import InputError, InputRow, Problem
from .spools import Spool

_REPEATS_OF_ANOTHER_RUN = 0.25


def told_apart(readings: Sequence[Reading[InputRow]]) -> list[Reading[InputRow]]:
    """Ids that start again in each file get the file's subject before them: `anatomy/0`."""
    scopes = {reading.digest: reading.scope for reading in readings if reading.scope}
    if len(scopes) < 2:
        return list(readings)
    copies: Counter[str] = Counter()
    for digest, scope in scopes.items():
        copies[scope] += 1
        scopes[digest] = scope if copies[scope] == 1 else f"{scope}-{copies[scope]}"
    return [_within(r, scopes[r.digest]) if r.scope else r for r in readings]


def as_one(readings: Sequence[Reading[InputRow]]) -> Reading[InputRow]:
    readings = list({reading.digest: reading for reading in told_apart(readings)}.values())
    if len(readings) == 1:
        return readings[0]
    spool, problems, ids = Spool(), [], Ids(may_repeat=False)
    for reading in readings:
        for row in reading:
            try:
                if row.id_given:
                    ids.claim(row.task_id, row.run, row.row)
                else:
                    made = ids.make(row.input_text, row.choices, row.messages[:-1], row.run)
                    row = replace(row, task_id=made)
                spool.append(row)
            except BadRow as fault:
                cause = f"{str(fault).rstrip('.')} of another file. Import each run by itself."
                problems.append(Problem(reading.name, row.row, cause))
    name = f"{len(readings)} files"
    if not problems and ids.repeats > _REPEATS_OF_ANOTHER_RUN * len(spool) and _keyed(readings):
        cause = "they answer the same questions, so they are not one run. Import each by itself."
        problems.append(Problem(name, None, cause))
    if problems:
        raise InputError(problems)
    return replace(
        readings[0],
        rows=spool.__iter__,
        count=len(spool),
        name=name,
        digest=hashlib.sha256(" ".join(r.digest for r in readings).encode()).hexdigest(),
        runs=tuple(dict.fromkeys(run for reading in readings for run in reading.runs)),
        groups={run: group for reading in readings for run, group in reading.groups.items()},
        skipped=tuple(problem for reading in readings for problem in reading.skipped),
        notes=tuple(dict.fromkeys(note for reading in readings for note in reading.notes)),
    )


def _keyed(readings: Sequence[Reading[InputRow]]) -> bool:
    """Users do repeat one another, so logs may."""
    return all(row.expected_output for reading in readings for row in reading)


def _within(reading: Reading[InputRow], scope: str) -> Reading[InputRow]:
    def rows() -> Iterator[InputRow]:
        for row in reading:
            yield replace(row, task_id=f"{scope}/{row.task_id}") if row.id_given else row

    return replace(reading, rows=rows, scope="")
