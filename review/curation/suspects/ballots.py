"""How a dataset's runs answered each task: with the key, or with which of its rivals."""

from collections import defaultdict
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
from review.curation.suspects.consensus import RIVALS, SILENT
from review.ledger.verdicts.models import BY_PEOPLE, Verdict

FREE_TEXT_OPTIONS = 10  # a free-text question counts as having this many plausible answers
QUOTED = 120
_FIELDS = (
    *("pk", "task_id", "run_id", "passed", "flags", "profile"),
    *("score__option", "p_correct", "source"),
)


@dataclass(frozen=True, slots=True)
class Rival:
    shown: str
    text: str  # as a reference would give it; empty where it is too long for one


@dataclass(frozen=True, slots=True)
class Ballot:
    task_pk: int
    task_id: str
    slice: tuple[str, str, str]
    options: int
    answers: list[int]  # for each run, as `consensus` reads them
    rivals: list[Rival]
    key: str
    has_choices: bool
    vouched: bool  # a curator has high confidence in its key
    doubts: list[float]  # `p_correct` of the free-text failures that no person has decided


def ballots_of(dataset: Dataset, runs: Sequence[Run], progress: Progress) -> Iterator[Ballot]:
    """One for each task that is not excluded. Empty answers and refusals do not vote."""
    columns = {run.pk: at for at, run in enumerate(runs)}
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
            if v.run_id in columns and v.task_id not in outdated[v.run_id] and _votes(v):
                cast[v.task_id].append(v)
        worded = [v.pk for all_ in cast.values() for v in all_ if _is_worded_failure(v)]
        texts = {
            pk: text or ""
            for keys in batches(worded)
            for pk, text in Result.objects.filter(pk__in=keys).values_list("pk", "response")
        }
        yield from (_ballot(task, state, cast[task.pk], columns, texts) for task, state in tasks)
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


def _ballot(
    task: Task, state: TaskState, cast: list[Any], columns: dict[int, int], texts: dict[int, str]
) -> Ballot:
    answers = [SILENT] * len(columns)
    by_option: dict[str, list[Any]] = defaultdict(list)
    for verdict in cast:
        if verdict.passed:
            answers[columns[verdict.run_id]] = 0
        elif verdict.score__option:
            by_option[verdict.score__option].append(verdict)
    camps = [(Rival(_quoted(state.spelled(o)), o), camp) for o, camp in by_option.items()]
    camps += _worded_camps([v for v in cast if texts.get(v.pk, "").strip()], texts, state)
    camps.sort(key=lambda camp: (-len(camp[1]), camp[0].shown))
    for label, (_, camp) in enumerate(camps, 1):
        for verdict in camp:
            answers[columns[verdict.run_id]] = label
    confidence = state.quality_flags.get(QualityFlag.SOURCE_ANSWER_CONFIDENCE, {})
    return Ballot(
        task_pk=task.pk,
        task_id=task.task_id,
        slice=(state.source_dataset, state.category, state.subcategory),
        options=max(len(state.choices) or FREE_TEXT_OPTIONS, len(camps) + 1),
        answers=answers,
        rivals=[rival for rival, _ in camps[:RIVALS]],
        key=_quoted(state.main_reference),
        has_choices=bool(state.choices),
        vouched=confidence.get("value") == "high",
        doubts=[v.p_correct for v in cast if _is_open_to_doubt(v)],
    )


def _worded_camps(
    failed: list[Any], texts: dict[int, str], state: TaskState
) -> Iterator[tuple[Rival, list[Any]]]:
    responses = [texts[verdict.pk] for verdict in failed]
    groups = same_claims(responses, state.input_text) if len(failed) > 1 else [[0]] * len(failed)
    for group in groups:
        tersest = responses[group[0]]
        short = short_answer(tersest)
        yield Rival(_quoted(short or tersest), short), [failed[at] for at in group]


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= QUOTED else text[: QUOTED - 1] + "…"
