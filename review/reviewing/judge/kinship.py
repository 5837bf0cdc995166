"""Whether a model is grading its own work."""

import re

from evaluation.runs.models import Run
from review.reviewing.judge.models import Judge, Judgement

_SNAPSHOT = re.compile(r"(?:[-_@:.](?:latest|\d{4}-\d\d-\d\d|\d{8}|\d{4}|gguf|q\d\w*))+$")


def same_model(one: str, other: str) -> bool:
    """A provider's prefix, a date and a quantisation do not make another model."""
    return bool(_family(one)) and _family(one) == _family(other)


def _family(name: str) -> str:
    return re.sub(r"[\W_]", "", _SNAPSHOT.sub("", name.strip().lower().rpartition("/")[2]))


def answered_by(run: Run, model: str) -> bool:
    """An imported run often says which model it is only by its name."""
    return same_model(run.model or run.name, model)


def self_judging_warning(run: Run, model: str | None = None) -> str:
    """For a model about to judge the run, or else for those that have. Empty where all is well."""
    judges = Judge.objects.filter(
        pk__in=Judgement.objects.filter(run=run, trial=False).values("judge")
    )
    models = [model] if model else judges.values_list("model", flat=True)
    own = next((name for name in models if answered_by(run, name)), None)
    return f"{own} is judging its own answers, and models tend to favour those." if own else ""
