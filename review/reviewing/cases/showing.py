"""What the screen shows of one case. For a blind one, the aids are never even read."""

import json
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.prepared import prepared
from datasets.tasks.state import TaskState
from datasets.versions.promotions import states_to_score
from evaluation.runs.models import Result
from evaluation.scores.models import Score
from evaluation.scoring import FLAGS
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.marks.standing import Mark, MarkReader, own_values
from review.ledger.scorecards.cards import Card
from review.ledger.scorecards.models import Scorecard
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Queue, Verdict
from review.reviewing.cases.columns import Column, columns_of
from review.reviewing.cases.handles import handle_of
from review.reviewing.cases.scorecards import in_words
from review.reviewing.cases.texts import Texts, texts_of

# These say least about the answer, so they are listed last.
ABOUT_THE_SCORE = ("high_review_priority", "near_threshold", "metric_disagreement")


@dataclass(frozen=True)
class Aids:
    """All that could sway a reviewer."""

    run: str
    verdict: Verdict
    score: Score
    flags: list[tuple[str, str]]
    advice: Decision | None


@dataclass(frozen=True)
class ShownCase:
    number: int  # the result's id, or a blind case's handle
    task_pk: int
    version: int
    task: TaskState
    result: Result
    texts: Texts
    columns: list[Column]
    guidelines: str
    reviews_needed: int
    resolve: bool  # the decision will be a curator's resolution
    decisions: list[Decision]  # others' only where it is
    card: Card
    marks: list[Mark]  # people's, for a resolution
    decided: bool  # by this person already
    remarks: str  # what they last wrote and ticked, as JSON for the form
    aids: Aids | None  # None: blind


def show_case(result_pk: int, *, to: User, resolve: bool | None = None) -> ShownCase:
    """With `resolve` left open, a curator resolves what people have decided, else reviews."""
    if not (found := _with_its_parts(result_pk)):
        raise UserError("The run of that case has just been erased.")
    verdict = found[0]
    task, result, dataset = task_of(verdict), verdict.result, verdict.run.dataset
    evidence = Evidence(dataset, [verdict.task_id])
    people = evidence.counting(verdict)
    made = [d for d in evidence.history(verdict) if d.by_id == to.pk]
    own = _standing(made)  # lapsed ones too
    if resolve is None:
        resolve = _is_resolution(verdict, people, to)
    # Who decided a case blind also changes their mind with no aids.
    blind = verdict.blind or any(decision.blind for decision in made)
    written = own or [decision for decision in made if decision.decision != Ruling.UNDONE]
    reader = MarkReader(dataset.pk) if verdict.has_scorecard else None
    marks = reader.current(reader.of([result])[result.pk]) if reader else []
    remarks = _remarks(written[-1]) if written else {}
    if own_marks := own_values(marks, to.username):
        remarks["marks"] = own_marks
    theirs = (mark for mark in marks if not mark["judge"] and resolve)
    return ShownCase(
        number=handle_of(verdict.pk) if blind else verdict.pk,
        task_pk=verdict.task_id,
        version=verdict.version,
        task=task,
        result=result,
        texts=texts_of(task, result, None if blind else verdict.score),
        columns=columns_of(dataset, task, result, blind=blind),
        guidelines=dataset.guidelines,
        reviews_needed=verdict.reviews_needed,
        resolve=resolve,
        decisions=people if resolve else own,
        card=reader.card if reader else Card(),
        marks=in_words(theirs, result.response or ""),
        decided=any(decision.by_id == to.pk for decision in people),
        remarks=json.dumps(remarks) if remarks else "",
        aids=None if blind else _aids(verdict, _standing(evidence.on(verdict.pk)), to),
    )


@prepared
def _with_its_parts(result_pk: int) -> QuerySet[Any]:
    cards = Scorecard.objects.filter(dataset=OuterRef("run__dataset"))
    verdicts = Verdict.objects.filter(pk=result_pk).annotate(has_scorecard=Exists(cards))
    return verdicts.select_related("run__dataset", "task", "result", "score")


def task_of(verdict: Verdict) -> TaskState:
    """As its answer was scored against it."""
    return states_to_score([verdict.task], verdict.version, verdict.run_id)[verdict.task_id]


def flag_reasons(score: Score) -> list[tuple[str, str]]:
    said = score.explanation.get("flags", {})
    return [
        (name, said.get(name) or (FLAGS[name].description if name in FLAGS else ""))
        for name in sorted(score.flags, key=ABOUT_THE_SCORE.__contains__)
    ]


def _standing(decisions: list[Decision]) -> list[Decision]:
    superseded = {decision.supersedes_id for decision in decisions}
    return [d for d in decisions if d.pk not in superseded and d.decision != Ruling.UNDONE]


def _is_resolution(verdict: Verdict, people: list[Decision], user: User) -> bool:
    if not user.is_curator or verdict.queue == Queue.OPEN:
        return False
    beyond_own_review = any(d.by_id != user.pk or d.kind != Decision.Kind.REVIEW for d in people)
    return verdict.queue == Queue.ESCALATED or beyond_own_review


def _remarks(decision: Decision) -> dict[str, Any]:
    return {name: getattr(decision, name) for name in ("note", "reasons", "better_answer")}


def _aids(verdict: Verdict, decisions: list[Decision], user: User) -> Aids:
    rulings = [decision for decision in decisions if decision.kind == Decision.Kind.JUDGE]
    advice = rulings[-1] if rulings else None
    run = "" if user.is_guest else verdict.run.name
    return Aids(run, verdict, verdict.score, flag_reasons(verdict.score), advice)
