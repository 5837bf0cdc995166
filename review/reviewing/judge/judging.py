"""Putting results before a judge. Each reply is stored as it comes, so the work can resume."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Sum

from capbench_site.accounts.models import User
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from evaluation.llm.models import StoredReply
from evaluation.llm.questions import Question, ask_questions, stored_fields
from evaluation.llm.replies import Reply
from evaluation.llm.spending import Spending
from evaluation.runs.models import Run
from evaluation.scoring.replies import Unreadable
from review.reviewing.judge.briefs import Case
from review.reviewing.judge.cases import Judging, pages
from review.reviewing.judge.drawing import top_up_checks
from review.reviewing.judge.marking import read_marks, schema_for
from review.reviewing.judge.models import Judge, Judgement
from review.reviewing.judge.policies import recheck
from review.reviewing.judge.recording import record
from review.reviewing.judge.replies import Reading, read_ruling

NO_MARK = "The reply has no readable mark for {}."


@dataclass
class Outcome(Spending):
    rulings: int = 0
    reused: int = 0

    def count(self, failure: str) -> None:
        super().count(failure)
        self.rulings += not failure

    def __str__(self) -> str:
        return f"Rulings: {self.rulings:,}. Replies reused: {self.reused:,}. {super().__str__()}"


def judge_of(judging: Judging) -> Judge:
    asking = judging.asking
    return Judge.objects.update_or_create(
        model=asking.model, prompt=judging.prompt, defaults={"endpoint": asking.endpoint}
    )[0]


def judge_results(
    judging: Judging,
    result_pks: Sequence[int],
    *,
    by: User | None,
    progress: Progress = SILENT,
    since: str | None = None,
) -> Outcome:
    """`since`: when a job began. What it spent before a crash counts against its token limit."""
    if not result_pks:
        return Outcome()
    judging.asking.check_endpoint()
    progress.stage(f"Waiting for other work by {judging.asking.model}")
    # By model and not by run, or two runs at once could ask the same question.
    with held(f"judge:{judging.asking.model}"):
        asking = _Asking(judging, by, progress)
        if since:
            paid = judging.own.filter(result__in=result_pks, at__gte=since, reused=False)
            total = Sum("prompt_tokens", default=0) + Sum("completion_tokens", default=0)
            asking.outcome.tokens = paid.aggregate(total=total)["total"]
        progress.stage(f"Asking {judging.asking.model}", len(result_pks))
        asking.ask(result_pks)
        if not judging.trial:
            for run in Run.objects.filter(results=result_pks[0]):
                top_up_checks(run, by)
                recheck(run.dataset_id)
        return asking.outcome


class _Asking:
    def __init__(self, judging: Judging, by: User | None, progress: Progress) -> None:
        self.outcome = Outcome()
        self._judging, self._by, self._progress = judging, by, progress
        self._judge: Judge | None = None
        self._under_way: dict[str, list[Question[Case]]] = {}

    def ask(self, result_pks: Sequence[int]) -> None:
        questions, asking = self._new_questions(result_pks), self._judging.asking
        schema = schema_for(self._judging.card)
        ask_questions(questions, asking, schema, self._save, self.outcome, self._progress)

    def _new_questions(self, result_pks: Sequence[int]) -> Iterator[Question[Case]]:
        for page in pages(self._judging, result_pks):
            self._record([(q, _copy(known)) for q, known in page if known])
            new = []
            for question in (question for question, known in page if not known):
                twins = self._under_way.setdefault(question.key, [])
                twins.append(question)
                new += [question] if len(twins) == 1 else []
            yield from new

    def _save(self, question: Question[Case], reply: Reply) -> None:
        fields = stored_fields(question, reply, self._judging.asking) | _read(reply, question.about)
        twins = self._under_way.pop(question.key)
        self._record([(twin, fields | {"reused": twin is not question}) for twin in twins])

    def _record(self, replies: list[tuple[Question[Case], dict[str, Any]]]) -> None:
        if not replies:
            return
        self._judge = self._judge or judge_of(self._judging)
        cases = [(q.about, fields | self._marks(fields, q.about)) for q, fields in replies]
        for one in record(judge=self._judge, judging=self._judging, cases=cases, by=self._by):
            self.outcome.count(one.failure)
            self.outcome.reused += one.reused
            self._progress.done += one.reused
            for name in (name for name, mark in one.marks.items() if mark is None):
                self.outcome.first_error = self.outcome.first_error or NO_MARK.format(name)

    def _marks(self, fields: dict[str, Any], case: Case) -> dict[str, Any]:
        """Read for each result, since the same span has other offsets in an answer that reasons."""
        card, response, marks = self._judging.card, case.result.response or "", {}
        # An example gives the answer away, and an audit's guess must not know its label.
        is_example = case.result.task_id in self._judging.example_tasks
        if card.aspects and not fields["failure"] and not is_example:
            given = read_ruling(fields["text"]).marks
            marks = read_marks(card, given, fields["decision"], response)
        return {"marks": marks, "scorecard": self._judging.scorecard}


def _read(reply: Reply, case: Case) -> dict[str, Any]:
    try:
        return {"failure": "", **vars(read_ruling(*reply.readable(), case.result.response or ""))}
    except Unreadable as error:
        return {"failure": str(error)}


def _copy(known: Judgement) -> dict[str, Any]:
    names = [*(field.name for field in StoredReply._meta.fields), *Reading.__annotations__]
    return {name: getattr(known, name) for name in names if name != "at"} | {"reused": True}
