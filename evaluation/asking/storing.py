"""Saving each reply as it arrives."""

from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, delete_in_batches, insert_rows, short_write
from capbench_site.core.canonical import digest
from capbench_site.core.locks import held
from capbench_site.core.progress import Progress
from capbench_site.trail import chain
from evaluation.asking.models import LateReply
from evaluation.asking.questions import Question
from evaluation.asking.signals import refilling
from evaluation.llm.replies import Reply
from evaluation.runs.models import Result, Run
from evaluation.runs.sameness import answer_key, passages_key
from evaluation.scores.rescoring import score_again

FAILED = Result.Status.FAILED


def answered_tasks(run: Run) -> set[int]:
    """The tasks that are not asked again. A truncated or filtered reply was paid for."""
    answered = set(run.results.exclude(status=FAILED).values_list("task_id", flat=True))
    if run.scoring_id:
        late = LateReply.objects.filter(result__run=run)
        answered.update(late.values_list("result__task_id", flat=True))
        failed = run.results.filter(status=FAILED).values_list("pk", "task_id")
        frozen = _frozen(run)
        answered.update(task_pk for pk, task_pk in failed if pk in frozen)
    return answered


def _frozen(run: Run) -> set[int]:
    answers: list[Any] = refilling.send(Run, run=run)
    return {pk for _, keys in answers for pk in keys}


def save_reply(run: Run, question: Question, reply: Reply) -> None:
    fields = _fields(question, reply)
    with short_write():
        if run.scoring_id is None:
            row = (run.pk, question.task_pk, question.position, *fields.values())
            columns = ("run", "task", "position", *fields)
            insert_rows(Result, columns, [row], replace_on=("run", "task"))
        elif reply.status != FAILED:
            LateReply.objects.create(result=run.results.get(task=question.task_pk), fields=fields)


def _fields(question: Question, reply: Reply) -> dict[str, Any]:
    notes = {"finish_reason": reply.finish_reason, "error": reply.error}
    notes["served_model"] = str(reply.raw.get("model") or "")
    # Half an answer is not the same answer as a whole one that people have ruled on.
    whole = reply.text if reply.ok else None
    return {
        "response": reply.text,
        "status": reply.status,
        "answer_key": answer_key(whole, has_choices=bool(question.task.choices)),
        "contexts": list(reply.contexts),
        "passages_key": passages_key(reply.contexts),
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
        "latency_ms": reply.latency_ms,
        "metadata": {name: note for name, note in notes.items() if note},
    }


def take_in_late_replies(run: Run, by: User | None, progress: Progress) -> None:
    """Fill in a finished run's failed calls, and score them. After a crash it starts over."""
    waiting = LateReply.objects.filter(result__run=run)
    with held(f"run:{run.pk}"):
        keys = list(waiting.order_by("pk").values_list("pk", flat=True))
        for some in batches(keys, 500):
            with short_write():
                _fill_in(run, list(waiting.filter(pk__in=some, result__status=FAILED)), by)
        if keys:
            score_again(run=run, result_pks=keys, by=by, progress=progress)
            delete_in_batches(waiting)


def _fill_in(run: Run, replies: list[LateReply], by: User | None) -> None:
    frozen = _frozen(run)
    filled = [late.pk for late in replies if late.pk not in frozen]
    for late in replies:
        if late.pk not in frozen:
            Result.objects.filter(pk=late.pk).update(**late.fields)
    if filled:
        chain.record(by, "run.refilled", run, results=len(filled), which=digest(sorted(filled)))
