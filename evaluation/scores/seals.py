"""Hashes of a run's names, answers and scores, for the trail to vouch for."""

import hashlib
from typing import Any

import orjson
from django.db.models import QuerySet

from capbench_site.core.bulk import values_in_order
from capbench_site.core.canonical import digest
from evaluation.runs.models import Run
from evaluation.scores.models import Scoring

# Stored trails depend on these exact lists.
_ANSWER = ("task__task_id", "position", "response", "status", "contexts")
_SCORE = ("result_id", "profile", "score", "passed", "p_correct", "priority", "flags")


def seals_of(scoring: Scoring) -> dict[str, str]:
    """Following a publish changes no answer, and so need not read them all."""
    seals = {"names": names_seal(scoring.run), "scores": scores_seal(scoring)}
    earlier = Scoring.objects.filter(pk__in=scoring.bases[-1:])
    if not earlier.exclude(version=scoring.version_id).exists():
        seals["answers"] = answers_seal(scoring.run)
    return seals


def names_seal(run: Run) -> str:
    return digest([run.name, run.model, run.dataset.name])


def answers_seal(run: Run) -> str:
    return _seal(run.results.all(), "position", _ANSWER)


def scores_seal(scoring: Scoring) -> str:
    return _seal(scoring.scores.all(), "pk", _SCORE)


def _seal(stored: QuerySet[Any], order: str, fields: tuple[str, ...]) -> str:
    whole = hashlib.sha256()
    for batch in values_in_order(stored, order, *fields):
        for row in batch:
            # Floats as whole numbers, which no database or library spells in its own way.
            whole.update(orjson.dumps([round(v * 10**12) if type(v) is float else v for v in row]))
    return whole.hexdigest()
