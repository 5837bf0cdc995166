"""Runs whose truth is known, and audits of them."""

from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from review.ledger.deciding.recording import Entry, record_decisions
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.drawing import Order, draw_audit
from review.reviewing.audits.listing import task_ids_of
from tests.making import make_run, row

ANSWERS = ["Jane Austen", "It was Jane Austen.", "Charles Dickens", "Miss A. of Chawton", "Austen"]


def quiz(count=60, name=None, shift=0, **options):
    rows = [row(f"t{n}", ANSWERS[(n + shift) % 5]) for n in range(count)]
    return make_run(rows, name=name, similarity="lexical", **options)


def truth(run):
    """People accept everything but Dickens, so the metric is wrong about Miss A."""
    answers = run.results.values_list("task__task_id", "response")
    return {task: "incorrect" if "Dickens" in text else "correct" for task, text in answers if text}


def audit_of(*runs, size=20, seed=1, **criteria):
    """The task ids that were drawn."""
    order = Order(size=size, seed=seed, criteria=Criteria(**criteria))
    with running.with_follow_ups(SILENT):
        audit, _ = draw_audit(runs=runs, order=order, by=None)
    return task_ids_of(audit)


def judge(by, run, task_ids, decision=None, **fields):
    results, said = dict(run.results.values_list("task__task_id", "pk")), truth(run)
    entries = [Entry(results[task], decision or said[task], **fields) for task in task_ids]
    record_decisions(run=run, entries=entries, kind="review", by=by, actor=by)
