"""What the screen shows of one case. For a blind one, the aids are never even read."""

from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from capbench_site.accounts.models import User
from datasets.tasks.selectors import state_of
from datasets.tasks.state import TaskState
from evaluation.runs.models import Result
from evaluation.scores.models import Score
from evaluation.scores.scorers import case_of
from evaluation.scoring import FLAGS
from evaluation.scoring.cleaning import answer_bounds
from evaluation.scoring.evidence import evidence, reference_spans
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.verdicts.models import Queue, Verdict
from review.reviewing.cases.highlights import Spans, conflicts_in, with_marks

SHOWN_REFERENCES = 6
MARKED_REFERENCES = 60  # some tasks have hundreds of aliases
MANY_MARKS = 6  # more are drawn lightly, or they would drown the words that differ
# These say least about the answer, so they are listed last.
ABOUT_THE_SCORE = ("high_review_priority", "near_threshold", "metric_disagreement")


@dataclass(frozen=True)
class Aids:
    """All that could sway a reviewer."""

    run: str
    verdict: Verdict
    option: str | None
    flags: list[tuple[str, str]]
    notes: list[str]
    statements: list[dict[str, Any]]
    advice: Decision | None


@dataclass(frozen=True)
class ShownCase:
    pk: int
    task_pk: int
    version: int
    task: TaskState
    guidelines: str
    status: str
    answer: SafeString
    many_marks: bool
    reasoning: str
    references: list[SafeString]
    more_references: list[SafeString]
    facts: list[list[str]]  # each is needed, in any of its wordings
    reviews_needed: int
    resolve: bool  # the decision will be a curator's resolution
    decisions: list[Decision]  # others' only where it is
    aids: Aids | None  # None: blind


def show_case(result_pk: int, *, to: User, resolve: bool | None = None) -> ShownCase:
    """With `resolve` left open, a curator resolves what people have decided, else reviews."""
    verdicts = Verdict.objects.select_related("run__dataset", "task", "result", "score")
    verdict = verdicts.get(pk=result_pk)
    task, result = state_of(verdict.task, verdict.version), verdict.result
    made = list(Decision.objects.filter(result=result_pk).select_related("by").order_by("pk"))
    people = [decision for decision in _standing(made) if decision.by_id]
    if resolve is None:
        resolve = _is_resolution(verdict, people, to)
    # Who decided a case blind also changes their mind blind.
    blind = verdict.blind or any(d.blind and d.by_id == to.pk for d in made)
    response = result.response or ""
    start, end = _answer_proper(response)
    answer, aids = response[start:end], None if blind else _aids(verdict, _standing(made))
    found = [] if blind or not response else evidence(case_of(task, result))
    spans = [(a - start, b - start) for a, b in found]
    conflict = dict(aids.flags).get("conflicting_detail", "") if aids else ""
    references = [
        with_marks(text, met, conflicts_in(text, answer, conflict))
        for text, met in _references(task, "" if blind else answer)
    ]
    return ShownCase(
        pk=verdict.pk,
        task_pk=verdict.task_id,
        version=verdict.version,
        task=task,
        guidelines=verdict.run.dataset.guidelines,
        status="" if result.status == Result.Status.OK else result.status,
        answer=with_marks(answer, spans, conflicts_in(answer, "\n".join(task.accepted), conflict)),
        many_marks=len(spans) > MANY_MARKS,
        reasoning=f"{response[:start].strip()}\n{response[end:].strip()}".strip(),
        references=references[:SHOWN_REFERENCES],
        more_references=references[SHOWN_REFERENCES:],
        facts=[fact.split("<OR>") for fact in task.facts.split("<AND>") if fact.strip()],
        reviews_needed=verdict.reviews_needed,
        resolve=resolve,
        decisions=[decision for decision in people if resolve or decision.by_id == to.pk],
        aids=aids,
    )


def flag_reasons(score: Score) -> list[tuple[str, str]]:
    said = score.explanation.get("flags", {})
    return [
        (name, said.get(name) or (FLAGS[name].description if name in FLAGS else ""))
        for name in score.flags
    ]


def _standing(decisions: list[Decision]) -> list[Decision]:
    superseded = {decision.supersedes_id for decision in decisions}
    return [d for d in decisions if d.pk not in superseded and d.decision != Ruling.UNDONE]


def _is_resolution(verdict: Verdict, people: list[Decision], user: User) -> bool:
    if not user.is_curator or verdict.queue == Queue.OPEN:
        return False
    beyond_own_review = any(d.by_id != user.pk or d.kind != Decision.Kind.REVIEW for d in people)
    return verdict.queue == Queue.ESCALATED or beyond_own_review


def _answer_proper(response: str) -> tuple[int, int]:
    start, end = answer_bounds(response)
    text = response[start:end]
    start += len(text) - len(text.lstrip())
    return start, start + len(text.strip())


def _references(task: TaskState, answer: str) -> list[tuple[str, Spans]]:
    """The main reference first, then those that the answer comes closest to."""
    found = [
        (text, reference_spans(text, answer) if answer and i < MARKED_REFERENCES else [])
        for i, text in enumerate(() if task.choices else task.accepted)
    ]
    rest = sorted(found[1:], key=lambda one: -sum(b - a for a, b in one[1]) / len(one[0]))
    return found[:1] + rest


def _aids(verdict: Verdict, decisions: list[Decision]) -> Aids:
    score = verdict.score
    rulings = [decision for decision in decisions if decision.kind == Decision.Kind.JUDGE]
    return Aids(
        run=verdict.run.name,
        verdict=verdict,
        option=score.option,
        flags=sorted(flag_reasons(score), key=lambda flag: flag[0] in ABOUT_THE_SCORE),
        notes=score.explanation.get("notes") or [],
        statements=score.explanation.get("statements") or [],
        advice=rulings[-1] if rulings else None,
    )
