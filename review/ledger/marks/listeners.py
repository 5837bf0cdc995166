"""Marks follow their decisions: undone with them, and handed on with them."""

import uuid
from collections import defaultdict
from copy import copy
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from evaluation.runs.models import Result
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.decisions.signals import decisions_made, results_inherited
from review.ledger.marks.models import Marking
from review.ledger.marks.recording import vouch_for


@receiver(decisions_made)
def withdraw_with_the_decision(*, decisions: list[Decision], **_: Any) -> None:
    for undo in (each for each in decisions if each.decision == Ruling.UNDONE):
        undone = Decision.objects.filter(successor=undo.pk).values("at")
        made = Marking.objects.filter(result=undo.result_id, by=undo.by_id, decided_at__in=undone)
        rows, batch = [], uuid.uuid4()
        for old in made.filter(withdrawal=None, withdraws=None).select_related("run", "by"):
            rows.append(_copy(old, values={}, withdraws=old, at=timezone.now(), batch=batch))
        vouch_for(Marking.objects.bulk_create(rows), undo.by)


@receiver(results_inherited)
def hand_on(*, heirs: dict[int, int], **_: Any) -> None:
    """People's marks, but not their free text, which is what an erasure is for."""
    standing = Marking.objects.filter(
        result__in=list(heirs), by__isnull=False, withdrawal=None, withdraws=None
    )
    groups: dict[tuple[int, int | None], list[Marking]] = defaultdict(list)
    for old in standing.select_related("scorecard", "by").order_by("pk"):
        heir = Result.objects.select_related("run").only("run").get(pk=heirs[old.result_id])
        texts = {each["name"] for each in old.scorecard.aspects if each["kind"] == "text"}
        values = {name: value for name, value in old.values.items() if name not in texts}
        group = groups[heir.run_id, old.by_id]
        batch = group[0].batch if group else uuid.uuid4()
        group.append(_copy(old, result=heir, run=heir.run, values=values, batch=batch))
    for rows in groups.values():
        vouch_for(Marking.objects.bulk_create(rows), None)


def _copy(old: Marking, **changes: Any) -> Marking:
    new = copy(old)
    for name, value in {"pk": None, "token": uuid.uuid4(), **changes}.items():
        setattr(new, name, value)
    return new
