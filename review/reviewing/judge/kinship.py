"""Whether a model is grading its own work."""

from evaluation.llm.names import same_model
from evaluation.runs.models import Run
from review.reviewing.judge.models import Judge, Judgement


def self_judging_warning(run: Run, model: str | None = None) -> str:
    """For a model about to judge the run, or else for those that have. Empty where all is well."""
    judges = Judge.objects.filter(
        pk__in=Judgement.objects.filter(run=run, trial=False).values("judge")
    )
    models = [model] if model else judges.values_list("model", flat=True)
    own = next((name for name in models if same_model(run.model or run.name, name)), None)
    return f"{own} is judging its own answers, and models tend to favour those." if own else ""
