"""Storing a bundle's baseline, and the answers of other runs that people have decided."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db.models import Max

from capbench_site.accounts.models import User
from capbench_site.accounts.people import find_or_add_reviewer
from capbench_site.core.bulk import batches, insert_rows
from capbench_site.core.progress import Progress
from datasets.tasks.models import Version
from evaluation.runs.models import Result, Run
from evaluation.runs.sameness import answer_key, passages_key
from evaluation.scores.models import Score, Scoring
from evaluation.scores.rescoring import adopt_scored
from evaluation.scoring import ScoringConfig
from review.custody.bundles.container import BadBundle
from review.custody.bundles.exporting import BATCH, OF_THE_BASELINE, SCORE_FIELDS
from review.custody.bundles.records import Answer, BaselineAnswer, Header, Line, Said, each_line
from review.ledger.deciding.recording import vouch_for
from review.ledger.decisions.models import Decision
from review.ledger.policies.models import Policy
from review.ledger.verdicts.keys import with_passages
from review.ledger.verdicts.models import Verdict

_COLUMNS = (
    *("run", "task", "response", "status", "answer_key", "contexts", "passages_key"),
    *OF_THE_BASELINE,
)
Placed = tuple[int, str, Answer]  # with its task's primary key, and its answer key


def load_answers(
    path: Path,
    header: Header,
    baseline: Run,
    version: Version,
    config: ScoringConfig,
    progress: Progress,
) -> None:
    scoring = Scoring.objects.create(
        run=baseline,
        version=version,
        config=config.to_json(),
        state=Scoring.State.SCORED,
        by=baseline.by,
    )
    loader = _Loader(path, scoring)
    task_pks = list(version.dataset.tasks.order_by("position").values_list("pk", flat=True))
    progress.stage("Loading answers", len(task_pks))
    for batch in batches(zip(task_pks, each_line(path, Line), strict=True), BATCH):
        loader.store(batch)
        progress.advance(len(batch))
    loader.finish()
    adopt_scored(baseline, progress)
    found = Verdict.objects.filter(run=baseline).values_list("position", "value", "source")
    for position, *verdict in found.iterator():
        number, *stated = loader.stated[position]
        # Format 1 is from before a decision in another run could open a dispute in this one.
        if verdict != stated and not (header.capbench_bundle == 1 and number in loader.shared):
            cause = "it states the verdict {} ({}), but its decisions give {} ({})"
            raise BadBundle(path, cause.format(*stated, *verdict), number)


class _Loader:
    def __init__(self, path: Path, scoring: Scoring) -> None:
        self.stated: dict[int, tuple[int, str, str]] = {}  # position -> line, verdict, source
        self.shared: set[int] = set()  # the lines with decisions from other runs
        self._path, self._scoring, self._baseline = path, scoring, scoring.run
        self._holders: dict[str, Run] = {}
        self._people: dict[str, User] = {}

    def store(self, batch: list[tuple[int, tuple[int, Line]]]) -> None:
        by_run: dict[Run, list[Placed]] = defaultdict(list)
        for task_pk, (number, line) in batch:
            for run, answer in self._answers(number, line):
                key = answer_key(answer.response, has_choices=bool(line.task.choices))
                by_run[run].append((task_pk, key, answer))
        for run, answers in by_run.items():
            result_pks = self._store_results(run, answers)
            self._store_decisions(run, answers, result_pks)

    def finish(self) -> None:
        if not self.stated:
            raise BadBundle(self._path, "its baseline has no answers")
        self._baseline.result_count = len(self.stated)
        self._baseline.save(update_fields=["result_count"])
        rulings = self._baseline.decisions.filter(kind=Decision.Kind.JUDGE)
        if last := rulings.aggregate(last=Max("pk"))["last"]:
            Policy.objects.create(run=self._baseline, bundled_until=last)

    def _answers(self, number: int, line: Line) -> Iterator[tuple[Run, Answer]]:
        if own := line.baseline:
            if own.position in self.stated:
                raise BadBundle(self._path, f"two answers have position {own.position}", number)
            self.stated[own.position] = (number, own.verdict.value, own.verdict_source.value)
            yield self._baseline, own
        if line.decided:
            self.shared.add(number)
        holders = [self._holder(answer.run) for answer in line.decided]
        if len(set(holders)) < len(holders):
            raise BadBundle(self._path, "one run answers this task twice", number)
        yield from zip(holders, line.decided, strict=True)

    def _holder(self, name: str) -> Run:
        """It is never scored, so it stays hidden: its answers are no fair sample of a model."""
        if name not in self._holders:
            mark = f"bundle {self._baseline.pk}.{len(self._holders) + 1}"
            self._holders[name] = Run.objects.create(
                name=f"{name[:150]} ({mark})",
                dataset=self._baseline.dataset,
                origin=self._baseline.origin,
                by=self._baseline.by,
            )
        return self._holders[name]

    def _store_results(self, run: Run, answers: list[Placed]) -> dict[int, int]:
        insert_rows(Result, _COLUMNS, (_result_values(run, *placed) for placed in answers))
        stored = run.results.filter(task__in=[task_pk for task_pk, _, _ in answers])
        result_pks = dict(stored.values_list("task_id", "pk"))
        scores = [
            (self._scoring.pk, result_pks[task_pk], *(getattr(a.score, f) for f in SCORE_FIELDS))
            for task_pk, _, a in answers
            if isinstance(a, BaselineAnswer)
        ]
        if scores:
            insert_rows(Score, ("scoring", "result", *SCORE_FIELDS), scores)
        return result_pks

    def _store_decisions(self, run: Run, answers: list[Placed], result_pks: dict[int, int]) -> None:
        """Not through `record_decisions`: these keep their times, and propose nothing again."""
        batches_of: dict[tuple[str, str], uuid.UUID] = defaultdict(uuid.uuid4)
        decisions = [
            Decision(
                run=run,
                result_id=result_pks[task_pk],
                task_id=task_pk,
                answer_key=with_passages(key, passages_key(answer.contexts))
                if said.with_passages
                else key,
                version=self._scoring.version.number,
                batch=batches_of[said.kind.value, said.by],
                **self._fields(said),
            )
            for task_pk, key, answer in answers
            for said in answer.decisions
        ]
        Decision.objects.bulk_create(decisions, batch_size=500)
        for batch in batches_of.values():
            vouch_for([decision for decision in decisions if decision.batch == batch], run.by)

    def _fields(self, said: Said) -> dict[str, Any]:
        fields = {**said.model_dump(mode="json", exclude={"with_passages"}), "at": said.at}
        if said.kind == Decision.Kind.JUDGE:
            return {**fields, "by": None, "judge": said.by}
        if said.by not in self._people:
            self._people[said.by] = find_or_add_reviewer(name=said.by, by=self._baseline.by)
        return {**fields, "by": self._people[said.by]}


def _result_values(run: Run, task_pk: int, key: str, answer: Answer) -> tuple[Any, ...]:
    said = (answer.response, answer.status.value, key, answer.contexts)
    own = vars(answer) if isinstance(answer, BaselineAnswer) else vars(Result(position=task_pk))
    return (run.pk, task_pk, *said, passages_key(answer.contexts), *map(own.get, OF_THE_BASELINE))
