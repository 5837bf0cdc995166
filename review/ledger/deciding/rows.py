"""What one row of a file of decisions says: a decision, marks, or both."""

from dataclasses import replace
from functools import cached_property

from capbench_site.core.errors import UserError
from datasets.reading import DecisionRow, ReadOptions
from evaluation.runs.models import Result
from review.ledger.deciding.entries import Entry
from review.ledger.marks.recording import Marks, checked
from review.ledger.scorecards.cards import REASONS, card_of
from review.ledger.scorecards.values import value_for


class RowReader:
    def __init__(self, dataset_pk: int) -> None:
        self.card = card_of(dataset_pk)
        self.stray_notes = 0  # rows whose note or reasons have no decision to go with

    def options(self, options: ReadOptions) -> ReadOptions:
        """With these, the reader keeps a row that has marks and no decision."""
        return replace(options, aspects=tuple(a.name for a in (*self.card.aspects, REASONS)))

    def read(
        self, row: DecisionRow, result_pk: int, version: int | None = None
    ) -> tuple[Entry | None, Marks | None]:
        """A fault is refused in plain words."""
        given, entry, marks = dict(row.marks), None, None
        reasons = value_for(REASONS, given.pop(REASONS.name, None)) or ()
        if row.decision:
            entry = Entry(
                result_pk,
                row.decision,
                row.critical,
                reasons,
                row.note,
                version=version,
                better_answer=row.better_answer,
            )
            entry.check()
        else:
            self.stray_notes += bool(reasons or row.note.strip())
        if given:
            response = self._response(result_pk)
            values = checked(self.card, given, response=response, ruling=row.decision)
            marks = Marks(result_pk, values, row.decision)
        return entry, marks

    def _response(self, result_pk: int) -> str | None:
        return Result.objects.get(pk=result_pk).response if self._has_spans else None

    @cached_property
    def _has_spans(self) -> bool:
        return any(aspect.kind == "spans" for aspect in self.card.aspects)


def merged(first: DecisionRow, again: DecisionRow) -> DecisionRow:
    """Two rows on one task may add to each other, as with one aspect a row."""
    if (
        first.decision
        and again.decision
        and (first.decision, first.critical) != (again.decision, again.critical)
    ):
        raise UserError(f"{again.task_id!r} has another decision in row {first.row}")
    if any(str(first.marks.get(name, cell)) != str(cell) for name, cell in again.marks.items()):
        raise UserError(
            f"{again.task_id!r} has other marks in row {first.row}; a file is one person's"
        )
    decided = again if again.decision and not first.decision else first
    return replace(decided, marks={**first.marks, **again.marks})
