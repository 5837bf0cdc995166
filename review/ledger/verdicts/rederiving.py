"""Working a run's verdicts and tallies out anew, to hold the stored ones against. No writes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from capbench_site.core.bulk import pages_of
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail.problems import Problems
from evaluation.runs.models import Result, Run
from evaluation.runs.sameness import answer_key, passages_key
from evaluation.scores.models import Score
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.keeping import COLUMNS, settle, values_of
from review.ledger.verdicts.keys import case_keys
from review.ledger.verdicts.models import Tally, Verdict
from review.ledger.verdicts.scorings import BATCH, score_fields, unsettled
from review.ledger.verdicts.tallies import TALLY_COLUMNS, TallyChanges


def check_verdicts(run: Run, problems: Problems, progress: Progress = SILENT) -> int:
    """From tasks, answers, scores, decisions and policies. Call it inside `one_moment_of`."""
    assert run.scoring, "only a scored run has verdicts"
    layers = run.scorings.filter(pk__in=[*run.scoring.bases, run.scoring.pk])
    versions = dict(layers.values_list("pk", "version__number"))
    results = run.results.select_related("task").only(
        "run", "position", "response", "contexts", "answer_key", "passages_key", "task__choices"
    )
    progress.stage(f"Checking the verdicts of {run.name}", run.result_count or 0)
    tallies, count = TallyChanges(), 0
    for some in pages_of(results, "position", BATCH):
        evidence = Evidence(run.dataset, [result.task_id for result in some])
        derived = {verdict.pk: verdict for verdict in _scored(run, some, versions)}
        stored = Verdict.objects.in_bulk([result.pk for result in some])
        for result in some:
            if verdict := derived.get(result.pk):
                settle(verdict, evidence)
                tallies.add(verdict)
            if fault := _key_fault(result, evidence) or _fault(verdict, stored.get(result.pk)):
                problems.add(f"Result {result.pk}, of {run.name}: {fault}.")
        count += len(some)
        progress.advance(len(some))
    if count != run.result_count:
        problems.add(f"{run.name} has {count:,} results, and was stored with {run.result_count}.")
    if set(tallies.rows()) != set(Tally.objects.filter(run=run).values_list(*TALLY_COLUMNS)):
        problems.add(f"The counts of {run.name} are not those that its results give.")
    return count


def _scored(run: Run, results: Sequence[Result], versions: dict[int, int]) -> Iterator[Verdict]:
    """Each result's score is the one in the newest layer of the run's scoring."""
    scores = score_fields(Score.objects.filter(result__in=[result.pk for result in results]))
    in_layers = sorted((s for s in scores if s.scoring_id in versions), key=lambda s: s.scoring_id)
    by_version = defaultdict(list)
    for score in {score.result_id: score for score in in_layers}.values():
        by_version[versions[score.scoring_id]].append(score)
    for version, some in by_version.items():
        yield from unsettled(run.pk, version, some)


def _key_fault(result: Result, evidence: Evidence) -> str:
    """The keys say which decisions are reused for it."""
    keys = (
        answer_key(result.response, has_choices=bool(result.task.choices)),
        passages_key(result.contexts),
    )
    if keys != (result.answer_key, result.passages_key):
        return "its answer or its passages do not match their stored key"
    if any(d.answer_key not in (case_keys(*keys) or {""}) for d in evidence.on(result.pk)):
        return "a decision on it was made on another answer"
    return ""


def _fault(derived: Verdict | None, stored: Verdict | None) -> str:
    if derived is None or stored is None:
        return "its score is missing" if derived is None else "its verdict is missing"
    if (stored.value, stored.source) != (derived.value, derived.source):
        return (
            f"it is stored as {stored.value} ({stored.source}), "
            f"but its score and decisions give {derived.value} ({derived.source})"
        )
    pairs = zip(COLUMNS, values_of(derived), values_of(stored), strict=True)
    names = [name.removesuffix("_id") for name, ours, theirs in pairs if ours != theirs]
    return f"its verdict was edited in {', '.join(names)}" if names else ""
