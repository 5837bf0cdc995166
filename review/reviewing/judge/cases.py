"""Which results go before a judge, and what it has already said of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from capbench_site.core.bulk import batches
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of
from evaluation.llm.questions import Asking, Estimate, Question
from evaluation.runs.models import Result, Run
from evaluation.scoring import NO_REFERENCE
from review.ledger.scorecards.cards import Card, card_of
from review.ledger.verdicts.models import BY_PEOPLE, Queue, Source, Value, Verdict
from review.reviewing.judge.briefs import Blocks, Case, example_blocks, ruling_messages
from review.reviewing.judge.marking import TOKENS_A_MARK
from review.reviewing.judge.models import Judgement, Prompt
from review.reviewing.judge.prompts import prompt_for

RULING_TOKENS = 120
PAGE = 200
IN_DOUBT = ~Q(flags="") | Q(profile=NO_REFERENCE)  # with no reference, no result is settled


@dataclass(frozen=True)
class Judging:
    """One judge's work. A trial puts results that people have decided before it."""

    asking: Asking
    prompt: Prompt
    trial: bool = False
    card: Card = field(default_factory=Card)  # the scorecard that it fills in

    @classmethod
    def of(
        cls, asking: Asking, dataset: Dataset | None, number: int | None, *, trial: bool = False
    ) -> "Judging":
        prompt = prompt_for(dataset, number)
        dataset = dataset or prompt.dataset
        return cls(asking, prompt, trial, card_of(dataset.pk) if dataset else Card())

    @property
    def scorecard(self) -> int:
        return self.card.version if self.card.aspects else 0

    @cached_property
    def examples(self) -> Blocks:
        return example_blocks(self.prompt)

    @cached_property
    def example_tasks(self) -> set[int]:
        return set(self.prompt.examples.values_list("result__task_id", flat=True))

    @property
    def own(self) -> QuerySet[Judgement]:
        return Judgement.objects.filter(
            judge__model=self.asking.model,
            judge__prompt=self.prompt,
            trial=self.trial,
            current=True,
        )


@dataclass
class Plan:
    judging: Judging
    estimate: Estimate
    result_pks: list[int] = field(default_factory=list)


def answered() -> QuerySet[Verdict]:
    whole = Verdict.objects.filter(result__status=Result.Status.OK)
    return whole.exclude(value=Value.EXCLUDED).exclude(result__response=None)


def undecided() -> QuerySet[Verdict]:
    return answered().filter(reviews=0).exclude(source__in=BY_PEOPLE).exclude(queue=Queue.ESCALATED)


def _open_to(judging: Judging) -> QuerySet[Verdict]:
    """Marks are wanted on what people have decided too: to check them, and to guide an audit."""
    if judging.trial:
        return decided()
    return answered() if judging.scorecard else undecided()


def decided() -> QuerySet[Verdict]:
    return answered().filter(source=Source.HUMAN)


def waiting(judging: Judging, run: Run, *, everything: bool) -> list[int]:
    """By priority. Failures come last, so that they cannot use up every later limit."""
    verdicts = _open_to(judging).filter(run=run)
    own = judging.own.filter(
        result=OuterRef("pk"), version=OuterRef("version"), scorecard=judging.scorecard
    )
    verdicts = (verdicts if everything else verdicts.filter(IN_DOUBT)).filter(
        ~Exists(own.filter(judging.asking.final))
    )
    in_order = verdicts.annotate(tried=Exists(own)).order_by("tried", "-priority", "position")
    return list(in_order.values_list("pk", flat=True))


def plan(judging: Judging, result_pks: Iterable[int]) -> Plan:
    made, asked = Plan(judging, Estimate(judging.asking)), set()
    for page in pages(judging, result_pks):
        for question, known in page:
            if not made.estimate.admits(question, free=bool(known) or question.key in asked):
                return made
            asked.add(question.key)
            made.result_pks.append(question.about.result.pk)
    return made


def pages(
    judging: Judging, result_pks: Iterable[int]
) -> Iterator[list[tuple[Question[Case], Judgement | None]]]:
    """The questions still open, each with a reply to the same question, if any run has one."""
    for keys in batches(result_pks, PAGE):
        questions = [_question(judging, case) for case in _cases(keys, judging)]
        final = judging.asking.final
        own = set(judging.own.filter(final, result__in=keys).values_list("result_id", "key"))
        questions = [q for q in questions if (q.about.result.pk, q.key) not in own]
        replies = Judgement.objects.filter(final, key__in=[q.key for q in questions])
        known = {reply.key: reply for reply in replies.order_by("pk")}
        yield [(question, known.get(question.key)) for question in questions]


def _question(judging: Judging, case: Case) -> Question[Case]:
    messages = ruling_messages(judging.prompt, case, judging.examples, judging.card)
    return Question(
        case,
        judging.asking.model,
        messages,
        RULING_TOKENS + TOKENS_A_MARK * len(judging.card.aspects),
    )


def _cases(result_pks: Sequence[int], judging: Judging) -> list[Case]:
    verdicts = _open_to(judging).filter(pk__in=result_pks)
    by_version = defaultdict(list)
    for verdict in verdicts.select_related("result__task", "result__run__dataset", "origin"):
        # It is shown what the person saw: their decision may since have become a reference.
        version = said.version if (said := verdict.origin) and said.by_id else verdict.version
        by_version[version].append(verdict)
    cases: dict[int, Case] = {}
    for version, same in by_version.items():
        states = states_of((verdict.result.task for verdict in same), version)
        for verdict in same:
            task = states[verdict.task_id]
            # A run's own answer may since have become the reference, and must not vouch for itself.
            task = task.opened() if verdict.profile == NO_REFERENCE else task
            cases[verdict.pk] = Case(verdict.result, task, version)
    return [cases[pk] for pk in result_pks if pk in cases]
