"""Turning the cases where a judge differs from people into examples in a dataset's rubric."""

from collections.abc import Sequence

from django.db.models import F, QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset
from review.ledger.verdicts.models import BY_PEOPLE, Verdict
from review.reviewing.judge.models import Example, Judge, Judgement, Prompt
from review.reviewing.judge.prompts import prompt_for, set_rubric


def differing(judge: Judge) -> QuerySet[Judgement]:
    """On runs and in trials alike."""
    own = judge.judgements.filter(current=True, result__verdict__source__in=BY_PEOPLE)
    return own.exclude(decision="").exclude(decision=F("result__verdict__value"))


def add_examples(*, dataset: Dataset, verdicts: Sequence[Verdict], by: User | None) -> Prompt:
    """A new version of the dataset's rubric, which shows each with what people decided."""
    if any(verdict.run.dataset != dataset for verdict in verdicts):
        raise UserError(f"An example for {dataset.name} must be one of its own cases.")
    in_use = prompt_for(dataset)
    examples = {example.result_id: example for example in in_use.examples.order_by("pk")}
    for verdict in verdicts:
        if verdict.source not in BY_PEOPLE or verdict.origin is None or verdict.blind:
            raise UserError("An example must be a case that people have decided.")
        said = verdict.origin
        if verdict.pk not in examples or examples[verdict.pk].decision != said.decision:
            examples[verdict.pk] = Example(
                result_id=verdict.pk, version=said.version, decision=said.decision, note=said.note
            )
    return set_rubric(rubric=in_use.rubric, dataset=dataset, examples=[*examples.values()], by=by)
