"""How a dataset's runs answered each task: with the key, or with which other answer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.core.bulk import batches
from capbench_site.core.progress import Progress
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import each_task, revised_between
from datasets.tasks.state import QualityFlag, TaskState
from evaluation.runs.models import Result, Run
from review.curation.proposals.from_decisions import short_answer
from review.curation.suspects.claims import same_claims
from review.ledger.verdicts.models import BY_PEOPLE, Verdict

QUOTED = 120
_FIELDS = (
    *("pk", "task_id", "run_id", "passed", "flags", "profile"),
    *("score__option", "p_correct", "source"),
)


@dataclass(frozen=True, slots=True)
class OtherAnswer:
    votes: int
    shown: str
    text: str  # as a reference would give it; empty where it is too long for one


@dataclass(frozen=True, slots=True)
class Ballot:
    task_pk: int
    task_id: str
    votes: int
    for_key: int
    other: OtherAnswer  # the most popular one
    key: str
    has_choices: bool
    vouched: bool  # a curator has high confidence in its key
    doubts: list[float]  # `p_correct` of the free-text failures that no person has decided


def ballots_of(dataset: Dataset, runs: Sequence[Run], progress: Progress) -> Iterator[Ballot]:
    """One for each task that is not excluded. Empty answers and refusals do not vote."""
    # A run on an older version was scored against other references for these tasks.
    outdated = {
        run.pk: set(revised_between(dataset, run.scoring.version.number, dataset.version))
        for run in runs
        if run.scoring
    }
    for page in batches(each_task(dataset), 500):
        tasks = [(task, state) for task, state in page if not state.excluded]
        stored = Verdict.objects.filter(task__in=[task.pk for task, _ in tasks])
        cast: dict[int, list[Any]] = defaultdict(list)
        for v in stored.values_list(*_FIELDS, named=True):
            if v.run_id in outdated and v.task_id not in outdated[v.run_id] and _votes(v):
                cast[v.task_id].append(v)
        worded = [v.pk for all_ in cast.values() for v in all_ if _is_worded_failure(v)]
        texts = {
            pk: text or ""
            for keys in batches(worded)
            for pk, text in Result.objects.filter(pk__in=keys).values_list("pk", "response")
        }
        yield from (_ballot(task, state, cast[task.pk], texts) for task, state in tasks)
        progress.advance(len(page))


def _votes(verdict: Any) -> bool:
    if verdict.passed is not False:
        return verdict.passed is True
    if verdict.profile == "multiple_choice":
        return verdict.score__option is not None
    return "|refusal|" not in verdict.flags


def _is_worded_failure(verdict: Any) -> bool:
    return not verdict.passed and verdict.score__option is None


def _is_open_to_doubt(verdict: Any) -> bool:
    """Under another profile, failing a likely right answer is the profile's fault."""
    undecided = verdict.source not in BY_PEOPLE and verdict.p_correct is not None
    return undecided and not verdict.passed and verdict.profile == "calibrated_qa"


def _ballot(task: Task, state: TaskState, cast: list[Any], texts: dict[int, str]) -> Ballot:
    options = Counter(v.score__option for v in cast if not v.passed and v.score__option)
    others = [OtherAnswer(n, _quoted(state.spelled(o)), o) for o, n in options.items()]
    others += _worded([text for v in cast if (text := texts.get(v.pk, "")).strip()], state)
    for_key = sum(verdict.passed for verdict in cast)
    confidence = state.quality_flags.get(QualityFlag.SOURCE_ANSWER_CONFIDENCE, {})
    return Ballot(
        task_pk=task.pk,
        task_id=task.task_id,
        votes=for_key + sum(other.votes for other in others),
        for_key=for_key,
        other=min(others, key=lambda one: (-one.votes, one.shown), default=OtherAnswer(0, "", "")),
        key=_quoted(state.main_reference),
        has_choices=bool(state.choices),
        vouched=confidence.get("value") == "high",
        doubts=[v.p_correct for v in cast if _is_open_to_doubt(v)],
    )


def _worded(failed: list[str], state: TaskState) -> Iterator[OtherAnswer]:
    for group in same_claims(failed, state.input_text) if len(failed) > 1 else [[0]] * len(failed):
        short = short_answer(tersest := failed[group[0]])
        yield OtherAnswer(len(group), _quoted(short or tersest), short)


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= QUOTED else text[: QUOTED - 1] + "…"
