"""Trying judges on results that people have decided. A trial decides and verifies nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset
from review.ledger.verdicts.models import Source
from review.reviewing.judge.agreement import Agreement
from review.reviewing.judge.aspects import check_aspects
from review.reviewing.judge.cases import Judging, Plan, decided, plan
from review.reviewing.judge.models import Example, Judge, Judgement, Prompt
from review.statistics.paired import mcnemar

SIZE = 100


def plan_trial(judgings: Sequence[Judging], dataset: Dataset | None) -> list[Plan]:
    prompts = [judging.prompt for judging in judgings]
    dataset = dataset_for(prompts, dataset)
    result_pks = _results(dataset, judgings[0].asking.limit, prompts)
    return [plan(judging, result_pks) for judging in judgings]


def dataset_for(prompts: Sequence[Prompt], dataset: Dataset | None) -> Dataset | None:
    """A dataset's own prompt is tried on that dataset alone."""
    wanted = {dataset, *(prompt.dataset for prompt in prompts)} - {None}
    if len(wanted) > 1:
        raise UserError("A dataset's own prompt can be tried only on that dataset.")
    return wanted.pop() if wanted else None


def _taught(prompts: Sequence[Prompt]) -> QuerySet[Any]:
    """The tasks whose answer a prompt gives away."""
    return Example.objects.filter(prompt__in=prompts).values("result__task")


def _results(dataset: Dataset | None, size: int | None, prompts: Sequence[Prompt]) -> list[int]:
    """In an order that is random but fixed, so that every judge meets the same results."""
    verdicts = decided().filter(run__dataset=dataset) if dataset else decided()
    verdicts = verdicts.exclude(task__in=_taught(prompts))
    answers = {
        (t, key): pk
        for pk, t, key in verdicts.order_by("-pk").values_list("pk", "task_id", "answer_key")
    }
    if not answers:
        raise UserError(
            "A trial needs results that people have decided, and there are none, examples aside."
        )
    return sorted(answers.values(), key=digest)[: SIZE if size is None else size]


@dataclass
class SideBySide:
    """Judges on the results that all of them were tried on."""

    judges: list[Judge]
    agreements: list[Agreement]
    results: int = 0
    only_right: list[int] = field(default_factory=lambda: [0, 0])
    differing: list[list[int]] = field(default_factory=list)  # a result's judgements
    aspects: list[dict[str, Any]] = field(default_factory=lambda: [{}, {}])

    @property
    def p_value(self) -> float | None:
        return mcnemar(*self.only_right) if len(self.judges) == 2 else None

    @property
    def sides(self) -> list[tuple[Judge, Agreement, int, dict[str, Any]]]:
        return list(zip(self.judges, self.agreements, self.only_right, self.aspects, strict=False))

    def as_json(self) -> dict[str, Any]:
        judges = [
            {"judge": str(judge), **found.as_json(), "aspects": aspects}
            for judge, found, _, aspects in self.sides
        ]
        return {"results": self.results, "judges": judges, "p_value": self.p_value}


def side_by_side(judges: list[Judge], dataset: Dataset | None = None) -> SideBySide:
    """Of one judge or two."""
    tried = Judgement.objects.filter(trial=True, current=True, result__verdict__source=Source.HUMAN)
    tried = (tried.filter(run__dataset=dataset) if dataset else tried).order_by("result_id")
    tried = tried.exclude(result__task__in=_taught([judge.prompt for judge in judges]))
    columns = ("result_id", "pk", "decision", "result__verdict__value")
    sides = [{r[0]: r[1:] for r in tried.filter(judge=j).values_list(*columns)} for j in judges]
    table = SideBySide(judges, [Agreement() for _ in judges])
    for result_pk in (pk for pk in sides[0] if pk in sides[-1]):
        rows = [side[result_pk] for side in sides]
        table.results += 1
        for agreement, row in zip(table.agreements, rows, strict=True):
            agreement.add(*row[1:])
        right = [ruling == people for _, ruling, people in rows]
        if not all(right):
            table.differing.append([row[0] for row in rows])
            if any(right):
                table.only_right[right.index(True)] += 1
    if dataset := dataset or judges[0].prompt.dataset:
        for judge in judges:
            tried = tried.filter(result__in=tried.filter(judge=judge).values("result"))
        table.aspects = [check_aspects(tried.filter(judge=judge), dataset.pk) for judge in judges]
    return table
