"""Reading the files of one import, and passing on what the reader has to say."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from capbench_site.core.progress import Progress
from datasets.reading import InputError, InputRow, Problem, Purpose, Reading, ReadOptions, read_rows

NOTES_SHOWN = 12


def read_files(
    paths: Sequence[Path], purpose: Purpose, options: ReadOptions, progress: Progress
) -> list[Reading[InputRow]]:
    """Every file is read, so that one error lists the problems of all."""
    readings: list[Reading[InputRow]] = []
    problems: list[Problem] = []
    progress.stage("Reading", len(paths))
    for path in paths:
        try:
            readings.append(read_rows(path, purpose=purpose, options=options))
        except InputError as error:
            problems += error.problems
        progress.advance()
    if problems:
        raise InputError(problems)
    report_notes(readings, progress)
    return readings


def report_notes(readings: Sequence[Reading[Any]], progress: Progress) -> None:
    files: dict[str, list[str]] = {}
    for reading in readings:
        for note in reading.notes:
            files.setdefault(note, []).append(reading.name)
    for note, names in list(files.items())[:NOTES_SHOWN]:
        progress.warn(f"{names[0] if len(names) == 1 else f'{len(names)} files'}: {note}")
    if len(files) > NOTES_SHOWN:
        progress.warn(f"...and {len(files) - NOTES_SHOWN} more notes of this kind.")


def report_skipped(problems: Sequence[Problem], progress: Progress) -> None:
    if problems:
        progress.warn(f"Skipped:\n{InputError(problems)}")
