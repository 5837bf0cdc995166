"""What decisions say about the golden set."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.bulk import batches
from capbench_site.core.prepared import prepared
from datasets.tasks.models import Task
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState, plain_spacing
from evaluation.scoring import NO_REFERENCE
from evaluation.scoring.cleaning import without_reasoning
from review.curation.proposals.models import STATES, Evidence, Proposal
from review.curation.proposals.proposing import Suggestion, store
from review.curation.proposals.values import exclusion
from review.ledger.decisions.models import FINAL, Decision, Reason, Ruling
from review.ledger.verdicts.models import Verdict

Kind = Proposal.Kind

SHORT_WORDS, SHORT_CHARACTERS = 8, 80
_LEAD_IN = re.compile(r"^(?:the )?(?:correct |final )?answer(?: is:?|:) ", re.I)
_FULL_STOP = re.compile(r"(?<=[^\s.]{2})\.$")  # not that of "D.C."
_FIELDS = ("pk", "passed", "doubtful", "profile", "score__option", "result__response")


def short_answer(response: str | None) -> str:
    """The answer as a reference would give it. Empty where it is too long to be one."""
    text = plain_spacing(without_reasoning(response or "").replace("**", ""))
    text = _FULL_STOP.sub("", _LEAD_IN.sub("", text))
    short = len(text) <= SHORT_CHARACTERS and len(text.split()) <= SHORT_WORDS
    return text if short and "<OR>" not in text and "<AND>" not in text else ""


def follow(decisions: Sequence[Decision]) -> None:
    """Within the decisions' own transaction, in a few queries for each 2,000."""
    for some in batches(decisions):
        # A judge's doubts about a task are proposed with its better key, where it is recorded.
        heard = [d for d in some if d.by_id or d.decision == Ruling.CORRECT]
        verdicts = {verdict.pk: verdict for verdict in _verdicts([d.result_id for d in heard])}
        if telling := [d for d in heard if _is_telling(d, verdicts.get(d.result_id))]:
            tasks = _tasks({decision.task_id for decision in telling})
            states = states_of(tasks, (dataset := tasks[0].dataset).version)
            found = (_suggestions(d, verdicts[d.result_id], states[d.task_id]) for d in telling)
            if suggestions := list(chain.from_iterable(found)):
                store(dataset, suggestions, states=states)
        if superseded := [decision.supersedes_id for decision in some if decision.supersedes_id]:
            _withdraw(superseded)


@prepared
def _verdicts(result_pks: Collection[int]) -> QuerySet[Verdict, Any]:
    return Verdict.objects.filter(pk__in=result_pks).values_list(*_FIELDS, named=True)


@prepared
def _tasks(pks: Collection[int]) -> QuerySet[Task]:
    return Task.objects.filter(pk__in=pks).select_related("dataset")


def _is_telling(decision: Decision, verdict: Any) -> bool:
    """Whether it blames the task, or the references could learn from it."""
    if verdict is None or decision.decision not in (*FINAL, Ruling.BAD_TASK):
        return False
    if decision.decision == Ruling.BAD_TASK or decision.better_answer:
        return True
    accepted = decision.decision == Ruling.CORRECT
    if verdict.passed is None:
        return bool(verdict.profile == NO_REFERENCE)
    return bool(verdict.passed != accepted or (accepted and verdict.doubtful))


def _suggestions(decision: Decision, verdict: Any, task: TaskState) -> Iterator[Suggestion]:
    said = "; ".join(filter(None, [*(Reason(r).label for r in decision.reasons), decision.note]))
    bad_task = decision.decision == Ruling.BAD_TASK
    changes: list[tuple[str, dict[str, Any]]] = [
        (kind, {"text": text}) for kind, text in _answers(decision, verdict, task) if text
    ]
    if bad_task:
        changes = [(Kind.SET_FLAG, exclusion(said or "A reviewer found the task faulty."))]
    for kind, value in changes:
        yield Suggestion(
            decision.task_id,
            kind,
            value,
            Evidence.Source.JUDGE if decision.judge else Evidence.Source.REVIEWER,
            by_pk=decision.by_id,
            result_pk=decision.result_id,
            decision_pk=decision.pk,
            reason=said,
            model=decision.judge,
            insistent=bad_task,
        )


def _answers(decision: Decision, verdict: Any, task: TaskState) -> Iterator[tuple[str, str]]:
    """The rewritten answer, and then what the decision says of the model's own."""
    accepted, rekeys = decision.decision == Ruling.CORRECT, Reason.WRONG_KEY in decision.reasons
    yield Kind.CORRECT_KEY if rekeys else Kind.ACCEPT_ANSWER, decision.better_answer
    if accepted and decision.better_answer:
        return
    if verdict.profile == NO_REFERENCE:
        # A golden set that a judge had chosen would only measure agreement with that judge.
        whole = "" if decision.judge else without_reasoning(verdict.result__response or "").strip()
        yield Kind.ACCEPT_ANSWER if accepted else Kind.KNOWN_WRONG, whole
        return
    text = verdict.score__option if task.choices else short_answer(verdict.result__response)
    # Where the option read is the key, the decision is about the reading and not the key.
    # A judge that sides with the metric teaches nothing.
    if (accepted or verdict.passed) and not (verdict.passed and (task.choices or decision.judge)):
        yield _kind(decision, verdict.profile, task), text


def _kind(decision: Decision, profile: str, task: TaskState) -> Kind:
    if decision.decision == Ruling.INCORRECT:
        return Kind.KNOWN_WRONG
    if Reason.WRONG_KEY in decision.reasons:
        return Kind.CORRECT_KEY
    one_fact = task.facts and "<AND>" not in task.facts
    return (
        Kind.ADD_FACT_VARIANT if one_fact and profile == "factual_knowledge" else Kind.ACCEPT_ANSWER
    )


def _withdraw(decision_pks: list[int]) -> None:
    """An open proposal goes with its last evidence."""
    withdrawn = Evidence.objects.filter(decision__in=decision_pks)
    if proposal_pks := set(withdrawn.values_list("proposal", flat=True)):
        withdrawn.delete()
        Proposal.objects.filter(STATES["open"], pk__in=proposal_pks, evidence=None).delete()
