"""Planning an errand, asking its questions, and proposing what the replies hold."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, ClassVar, Protocol

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, short_write
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.llm.questions import (
    Asking,
    Estimate,
    Question,
    ask_questions,
    stored_fields,
)
from evaluation.llm.replies import Reply
from evaluation.llm.spending import Spending
from evaluation.scoring.replies import Unreadable, only_object
from review.curation.errands.models import DatasetReply
from review.curation.proposals.proposing import Suggestion, propose_many
from review.ledger.verdicts.keeping import lock_dataset


@dataclass
class Findings:
    suggestions: list[Suggestion] = field(default_factory=list)
    dropped: list[dict[str, str]] = field(default_factory=list)

    def drop(self, text: str, why: str) -> None:
        self.dropped.append({"text": text[:300], "why": why})


class Errand(Protocol):
    name: ClassVar[str]
    schema: ClassVar[dict[str, Any]]  # its one property is a list

    def questions(self, dataset: Dataset, model: str) -> Iterator[Question[Any]]:
        """`str(question.about)` names the task or the place."""

    def read(self, question: Question[Any], items: list[Any]) -> Findings: ...


@dataclass
class Outcome(Spending):
    proposed: int = 0
    dropped: int = 0
    left_out: list[dict[str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"New proposals in the inbox: {self.proposed:,}. Dropped by the checks: "
            f"{self.dropped:,}. {super().__str__()}"
        )


def plan_errand(errand: Errand, dataset: Dataset, asking: Asking) -> tuple[Estimate, list[str]]:
    """The cost, and the keys of the questions to ask. Those that failed before come last."""
    estimate = Estimate(asking)
    keys: list[str] = []
    for again in (False, True):
        for question, tried in _unanswered(errand, dataset, asking):
            if tried == again:
                if not estimate.admits(question, free=False):
                    return estimate, keys
                keys.append(question.key)
    return estimate, keys


def _unanswered(
    errand: Errand, dataset: Dataset, asking: Asking
) -> Iterator[tuple[Question[Any], bool]]:
    seen: set[str] = set()
    for questions in batches(errand.questions(dataset, asking.model), 200):
        stored = DatasetReply.objects.filter(dataset=dataset, key__in=[q.key for q in questions])
        tried = set(stored.values_list("key", flat=True))
        seen.update(stored.filter(asking.final).values_list("key", flat=True))
        for question in questions:
            if question.key not in seen:
                seen.add(question.key)
                yield question, question.key in tried


def run_errand(
    *,
    errand: Errand,
    dataset: Dataset,
    asking: Asking,
    keys: Collection[str],
    by: User | None,
    progress: Progress = SILENT,
) -> Outcome:
    outcome, wanted = Outcome(), set(keys)
    questions = (q for q, _ in _unanswered(errand, dataset, asking) if q.key in wanted)

    def save(question: Question[Any], reply: Reply) -> None:
        stored = _store(errand, dataset, question, reply, asking, by)
        outcome.proposed += stored.proposed
        outcome.dropped += len(stored.dropped)
        outcome.count(stored.failure)
        lost = [{"text": "", "why": stored.failure}] if stored.failure else stored.dropped
        outcome.left_out += [{"from": stored.subject, **draft} for draft in lost]

    if keys:
        with held(f"errand:{dataset.pk}:{errand.name}"):
            progress.stage(f"Asking {asking.model}", len(keys))
            ask_questions(
                islice(questions, len(wanted)), asking, errand.schema, save, outcome, progress
            )
    return outcome


def _store(
    errand: Errand,
    dataset: Dataset,
    question: Question[Any],
    reply: Reply,
    asking: Asking,
    by: User | None,
) -> DatasetReply:
    stored = DatasetReply(
        dataset=dataset, errand=errand.name, **stored_fields(question, reply, asking)
    )
    stored.model, stored.subject = question.model, str(question.about)
    try:
        findings = errand.read(question, _items(errand, reply))
    except Unreadable as error:
        findings, stored.failure = Findings(), str(error)
    with short_write():
        lock_dataset(dataset.pk)
        stored.proposed = propose_many(dataset=dataset, suggestions=findings.suggestions, by=by)
        stored.dropped = findings.dropped
        DatasetReply.objects.filter(dataset=dataset, key=stored.key).delete()
        stored.save()
        chain.record(by, "model.consulted", dataset, errand=errand.name, question=stored.key)
    return stored


def _items(errand: Errand, reply: Reply) -> list[Any]:
    (name,) = errand.schema["properties"]
    items = only_object(*reply.readable(), name)[name]
    if not isinstance(items, list):
        raise Unreadable(f"The reply's “{name}” is not a list.")
    return items


def text_field(item: Any, name: str) -> str:
    return as_text(item.get(name)) if isinstance(item, dict) else ""


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return " ".join(value.split())[:5000] if isinstance(value, str) else ""
