"""How a judge's marks compare with people's, aspect by aspect."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.bulk import pages_of
from review.ledger.marks.figures import number_of, scorecard_figures, shares_of
from review.ledger.marks.models import Marking
from review.ledger.marks.standing import Mark, MarkReader
from review.ledger.scorecards.aspects import Aspect
from review.ledger.verdicts.models import Value
from review.reviewing.judge.models import Judgement

Both = tuple[list[Mark], list[Mark]]  # of one answer: the judge's marks, and people's


def check_aspects(judgements: QuerySet[Judgement], dataset_pk: int) -> dict[str, Any]:
    """On the answers that both have marked, counting only marks that people made unaided."""
    reader = MarkReader(dataset_pk)
    if not reader.card.aspects:
        return {}
    own = judgements.filter(run__dataset=dataset_pk, current=True, scorecard__gt=0, failure="")
    own = own.exclude(result__verdict__value=Value.EXCLUDED)
    both, given = list(_both(own, reader)), own.values_list("marks", flat=True).iterator()
    unreadable = Counter(name for marks in given for name in marks if marks[name] is None)
    return {
        aspect.name: {
            "unreadable": unreadable[aspect.name],
            **_figures(aspect, both),
        }
        for aspect in reader.card.aspects
        if aspect.kind != "text"
    }


def _both(own: QuerySet[Judgement], reader: MarkReader) -> Iterator[Both]:
    marked = own.filter(result__task__in=Marking.objects.exclude(by=None).values("task"))
    seen = set()
    for page in pages_of(marked.select_related("result"), size=500):
        people = reader.of([one.result for one in page])
        for one in page:
            if one.key not in seen:
                seen.add(one.key)
                judge = [_mark(name, value, one.scorecard) for name, value in one.marks.items()]
                unaided = [
                    _mark(mark["aspect"], mark.get("unaided", mark["value"]), mark["scorecard"])
                    for mark in people[one.result_id]
                    if not mark["judge"]
                ]
                yield _counted(judge, reader), _counted(unaided, reader)


def _mark(name: str, value: Any, version: int) -> Mark:
    return {"aspect": name, "value": value, "scorecard": version, "judge": False}


def _counted(marks: list[Mark], reader: MarkReader) -> list[Mark]:
    return reader.current(mark for mark in marks if mark["value"] is not None)


def _figures(aspect: Aspect, both: list[Both]) -> dict[str, Any]:
    def on(marks: list[Mark]) -> list[Mark]:
        return [mark for mark in marks if shares_of(aspect, [mark]) is not None]

    def alpha(units: list[list[Mark]]) -> float | None:
        found: float | None = scorecard_figures([aspect], units)[aspect.name]["alpha"]
        return found

    cases = [(on(judge), on(people)) for judge, people in both if on(judge) and on(people)]
    same = [
        fmean(shares_of(aspect, judge) == shares_of(aspect, [one]) for one in people)
        for judge, people in cases
    ]
    gaps = [(number_of(aspect, j) or 0) - (number_of(aspect, p) or 0) for j, p in cases]
    return {
        "compared": len(cases),
        "agreement": fmean(same) if same else None,
        "alpha": alpha([[*judge, one] for judge, people in cases for one in people]),
        "people_alpha": alpha([people for _, people in cases]),
        "lean": fmean(gaps) if gaps and aspect.is_numeric else None,
    }
