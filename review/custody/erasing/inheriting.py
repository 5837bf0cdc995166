"""People rule on an answer, not on a run. Where another run gave it too, the ruling passes to it.

Notes and better answers do not: they are free text, which is what an erasure is for.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection
from copy import copy

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import Decision
from review.ledger.decisions.signals import results_inherited
from review.ledger.verdicts.keys import case_keys
from review.ledger.verdicts.models import BlindCase, Verdict


def inheritable(run: Run) -> QuerySet[Decision]:
    twins = Verdict.objects.filter(
        Q(answer_key=OuterRef("answer_key"))
        | Q(
            result__answer_key=OuterRef("result__answer_key"),
            passages_key=OuterRef("result__passages_key"),
        ),
        task=OuterRef("task"),
        run__scoring__isnull=False,
    )
    by_people = run.decisions.filter(by__isnull=False).exclude(answer_key="")
    return by_people.filter(Exists(twins.exclude(run=run)))


def hand_on(result_pks: Collection[int], task_pks: Collection[int]) -> list[list[Decision]]:
    """Copy decisions to their heirs, before the results go. Gives batches for the trail."""
    twins = _twins(result_pks, task_pks)
    made = Decision.objects.filter(result__in=result_pks, by__isnull=False)
    batches: dict[tuple[int, str, int | None], list[Decision]] = defaultdict(list)
    copies: dict[int | None, Decision] = {}
    for old in made.select_related("by").order_by("pk"):
        heirs = twins[old.result_id]
        if heir := next((twin for twin in heirs if old.answer_key in _keys_of(twin)), None):
            batch = batches[heir.run_id, old.kind, old.by_id]
            new = copies[old.pk] = copy(old)
            new.pk, new.result_id, new.run, new.token = None, heir.pk, heir.run, uuid.uuid4()
            new.batch = batch[0].batch if batch else uuid.uuid4()
            new.supersedes, new.note, new.better_answer = copies.get(old.supersedes_id), "", ""
            new.save()
            batch.append(new)
    passages = dict(Result.objects.filter(pk__in=twins).values_list("pk", "passages_key"))
    alike = {pk: some[0] for pk, some in twins.items() if some}
    results_inherited.send(
        Result, heirs={pk: t.pk for pk, t in alike.items() if t.passages_key == passages[pk]}
    )
    return list(batches.values())


def _keys_of(verdict: Verdict) -> set[str]:
    return case_keys(verdict.answer_key, verdict.passages_key)


def _twins(result_pks: Collection[int], task_pks: Collection[int]) -> dict[int, list[Verdict]]:
    """The same answers in runs that stay: first with the same passages, then audited ones."""
    staying = Verdict.objects.filter(task__in=task_pks, run__scoring__isnull=False)
    by_answer = defaultdict(list)
    for twin in staying.annotate(plain_key=F("result__answer_key")).prefetch_related("run"):
        by_answer[twin.task_id, twin.plain_key].append(twin)
    sampled = set(BlindCase.objects.filter(task__in=task_pks).values_list("result_id", flat=True))
    going = Result.objects.filter(pk__in=result_pks, task__in=task_pks)
    return {
        pk: sorted(
            by_answer[task_pk, key] if key else [],
            key=lambda twin: (twin.passages_key != passages, twin.pk not in sampled, twin.pk),
        )
        for pk, task_pk, key, passages in going.values_list(
            "pk", "task_id", "answer_key", "passages_key"
        )
    }
