"""The marks that stand for a result: its own, and those on the same answer and passages."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import timestamp
from evaluation.runs.models import Result, Run
from review.ledger.marks.models import Marking
from review.ledger.scorecards.cards import Card, card_from
from review.ledger.scorecards.models import Scorecard
from review.ledger.verdicts.models import Queue, Value, Verdict

# As result rows give it: aspect, value, by, judge (a boolean), at, and the scorecard's version and
# question. One made with others' decisions on show also has `unaided`: the mark before, or null.
Mark = dict[str, Any]
_BATCH = 500


class MarkReader:
    """For one dataset. Where it has no scorecard, reading costs no further query."""

    def __init__(self, dataset_pk: int) -> None:
        versions = Scorecard.objects.filter(dataset=dataset_pk).order_by("version")
        self._cards = {stored.pk: card_from(stored) for stored in versions}
        self.card = next(reversed(self._cards.values()), Card())

    def of(self, results: Collection[Result]) -> dict[int, list[Mark]]:
        """By result, oldest first. Marks on an aspect that is gone, or changed, are among them."""
        if not self._cards:
            return {result.pk: [] for result in results}
        return {pk: self._standing(rows) for pk, rows in markings_on(results).items()}

    def counted(self, run: Run) -> Iterator[tuple[Result, list[Mark]]]:
        """The marked results of a run, but for the excluded, with the marks that figures count."""
        marked = Marking.objects.filter(scorecard__in=list(self._cards)).values("task")
        results = run.results.filter(task__in=marked).exclude(verdict__value=Value.EXCLUDED)
        some = results.only("task_id", "run_id", "answer_key", "passages_key").order_by("position")
        for batch in batches(some if self.card.aspects else [], _BATCH):
            marks = self.of(batch)
            yield from ((result, self.current(marks[result.pk])) for result in batch)

    def current(self, marks: Iterable[Mark]) -> list[Mark]:
        """Those that still answer an aspect of today's scorecard."""
        versions = {card.version: card for card in self._cards.values()}
        return [
            mark
            for mark in marks
            if (now := self.card.named(mark["aspect"]))
            and (then := versions[mark["scorecard"]].named(mark["aspect"]))
            and now.continues(then)
        ]

    def _standing(self, rows: list[Marking]) -> list[Mark]:
        withdrawn = {row.withdraws_id for row in rows}
        last: dict[tuple[int | None, str], Marking] = {}
        unaided: dict[tuple[int | None, str], Any] = {}
        for row in rows:
            for name, value in row.values.items():
                key = row.by_id, name  # a newer judge's mark takes an older one's place
                if not row.aided:
                    unaided[key] = value
                if row.pk not in withdrawn:
                    last[key] = row
        return [
            self._mark(row, key[1]) | ({"unaided": unaided.get(key)} if row.aided else {})
            for key, row in last.items()
            if row.values[key[1]] is not None
        ]

    def _mark(self, row: Marking, name: str) -> Mark:
        card = self._cards[row.scorecard_id]
        aspect = card.named(name)
        return {
            **{"aspect": name, "value": row.values[name], "by": row.author},
            **{"judge": row.by_id is None, "at": timestamp(row.at), "scorecard": card.version},
            "question": aspect.question if aspect else "",
        }


def markings_on(results: Collection[Result]) -> dict[int, list[Marking]]:
    """Every row that bears on each result, in order. A failed call is like no other."""
    cases = defaultdict(list)
    for some in batches({result.task_id for result in results}, _BATCH):
        rows = Marking.objects.filter(task__in=some).select_related("by").order_by("at", "pk")
        for row in rows:
            cases[row.task_id, row.answer_key or row.result_id, row.passages_key].append(row)
    return {r.pk: cases[r.task_id, r.answer_key or r.pk, r.passages_key] for r in results}


def marks_for(user: User, verdict: Verdict) -> list[Mark]:
    """Below curator, nobody sees others' marks on a case that is blind or waits for reviews."""
    marks = MarkReader(verdict.run.dataset_id).of([verdict.result])[verdict.pk]
    hidden = not user.is_curator and (verdict.blind or verdict.queue == Queue.OPEN)
    return [mark for mark in marks if not hidden or is_by(mark, user.username)]


def is_by(mark: Mark, person: str) -> bool:
    return mark["by"] == person and not mark["judge"]


def own_values(marks: Iterable[Mark], author: str) -> dict[str, Any]:
    """One person's, by aspect: to fill the form in when they decide again."""
    return {mark["aspect"]: mark["value"] for mark in marks if is_by(mark, author)}
