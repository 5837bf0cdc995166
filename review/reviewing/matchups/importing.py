"""Preferences that were given elsewhere: all of a file, or none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.accounts.people import find_or_add_reviewer
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.wording import counted
from datasets.reading import InputError, Problem
from datasets.reading.fields import bare
from datasets.reading.preferences import PreferenceRow
from datasets.tasks.matching import spellings_of
from datasets.tasks.state import plain_spacing
from evaluation.runs.models import Run
from review.reviewing.matchups import drawing
from review.reviewing.matchups.models import Better, Matchup, Pair, Place, Preference
from review.reviewing.matchups.preferring import LONGEST_NOTE, live, record

TIES = dict.fromkeys(("tie", "tied", "draw", "equal", "same", "both", "bothgood"), Better.TIE)
TIES |= dict.fromkeys(("bothbad", "botharebad", "tiebothbad", "neither"), Better.BOTH_BAD)


@dataclass(frozen=True)
class PreferenceImport:
    reviewer: User
    added: int
    unchanged: int
    equal: int  # rows on equal answers, which tie whatever is said
    outside: int  # rows on tasks that no matchup drew, which are kept and not counted
    skipped: tuple[Problem, ...]


def import_preferences(
    *,
    rows: Iterable[PreferenceRow],
    file: str,
    runs: Sequence[Run],
    reviewer: str,
    skip_bad_rows: bool = False,
    by: User | None,
    progress: Progress = SILENT,
) -> PreferenceImport:
    first, second = drawing.in_order(*runs)
    shared = {one.task_id: one for one in drawing.shared_by(first, second)}
    said, problems = _check(rows, file, shared, first, second)
    if problems and not (skip_bad_rows and said):
        raise InputError(problems)
    if len(said) > drawing.LARGEST:
        raise UserError(f"{file} has more than the {drawing.LARGEST:,} pairs that a matchup holds.")
    with transaction.atomic():
        drawing.lock_runs(first, second)
        person = find_or_add_reviewer(name=reviewer, by=by)
        pairs = list(drawing.pairs_for(shared[name] for name in said))
        # All tasks are as good as a random sample of them.
        if len(said) == len(shared) and not Matchup.objects.filter(first=first, second=second):
            drawing.draw_matchup(runs=runs, size=len(shared), seed=None, by=by)
        given = {p: one for p, one in zip(pairs, said.values(), strict=True) if not p.equal}
        new, drawn = _not_yet_said(given, person)
        if new:
            record(new, first, second, actor=by)
    done = PreferenceImport(
        person, len(new), len(given) - len(new), len(pairs) - len(given), len(given) - drawn,
        tuple(problems),
    )  # fmt: skip
    _warn(done, progress)
    return done


def _check(
    rows: Iterable[PreferenceRow], file: str, shared: dict[str, drawing.Shared], *runs: Run
) -> tuple[dict[str, PreferenceRow], list[Problem]]:
    """Each task's row, with `better` as it is stored."""
    said: dict[str, PreferenceRow] = {}
    problems = []
    for row in rows:
        name = next((name for name in spellings_of(row.task_id) if name in shared), None)
        try:
            if name is None:
                raise UserError(f"{row.task_id!r} is no task that both runs answer, or is excluded")
            if len(row.note) > LONGEST_NOTE:
                raise UserError(f"the note is longer than {LONGEST_NOTE:,} characters")
            read = PreferenceRow(row.row, name, _better(row.better, runs), row.note)
            if said.setdefault(name, read).better != read.better:
                raise UserError(f"{name!r} has another preference in row {said[name].row}")
        except UserError as error:
            problems.append(Problem(file, row.row, str(error)))
    return said, problems


def _better(written: str, runs: Sequence[Run]) -> str:
    sides = dict(zip((Better.FIRST.value, Better.SECOND.value), runs, strict=True))
    for fold in (plain_spacing, lambda text: plain_spacing(text).casefold()):
        spelt = set(map(fold, spellings_of(written)))
        if len(named := [side for side, run in sides.items() if fold(run.name) in spelt]) == 1:
            return named[0]
    if bare(written) in TIES:
        return TIES[bare(written)].value
    raise UserError(f"better is {written!r:.80}. Write {runs[0]}, {runs[1]}, tie or both bad")


def _not_yet_said(given: dict[Pair, PreferenceRow], by: User) -> tuple[list[Preference], int]:
    """So that the same file adds nothing; and how many of the pairs a matchup drew."""
    new, drawn = [], 0
    for pairs in batches(given):
        own = live().filter(pair__in=pairs, by=by).order_by("pk")
        standing = {one.pair_id: (one.better, one.note) for one in own}
        drawn += Place.objects.filter(pair__in=pairs).values("pair").distinct().count()
        new += [
            Preference(pair=pair, by=by, better=row.better, note=row.note)
            for pair in pairs
            if standing.get(pair.pk) != ((row := given[pair]).better, row.note)
        ]
    return new, drawn


def _warn(done: PreferenceImport, progress: Progress) -> None:
    if done.equal:
        progress.warn(f"Equal answers tie whatever is said of them: {counted(done.equal, 'row')}.")
    if done.outside:
        progress.warn(
            f"No matchup of these runs drew the task of {counted(done.outside, 'row')}. Only a "
            "random sample gives a win rate, so they are kept, and count once `matchup` draws them."
        )
