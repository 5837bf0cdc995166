"""A model's run from start to finish. It stays hidden until every task is asked and scored."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.bulk import delete_in_batches
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running as jobs
from capbench_site.jobs.models import Job
from capbench_site.trail import chain
from datasets.sampling.plans import Plan, Sampling, draw_plan
from evaluation.asking.calling import Calling, make_calls
from evaluation.asking.candidates import Candidate
from evaluation.asking.preflight import Preflight
from evaluation.asking.storing import FAILED, answered_tasks, take_in_late_replies
from evaluation.llm.runner import CONCURRENCY
from evaluation.runs.models import Run
from evaluation.scores.rescoring import score_run
from evaluation.scores.scorers import check_encoder
from evaluation.scoring import ScoringConfig


def asked_runs() -> QuerySet[Run]:
    return Run.objects.filter(origin__has_key="candidate")


def candidate_of(run: Run) -> Candidate:
    return Candidate(**run.origin["candidate"])


def plan_of(run: Run) -> Plan:
    """Drawn again from the version that it began with, which gives the same tasks."""
    drawn = run.origin["plan"]
    sampling = Sampling(drawn["size"], drawn["seed"], drawn["strategy"], drawn["version"])
    return draw_plan(run.dataset, sampling)


@contextmanager
def sole_asker(name: str) -> Iterator[None]:
    with held(f"run name:{name}", wait=False) as mine:
        if not mine:
            raise UserError(f"The run {name!r} is under way already, in another job or command.")
        yield


def begin_run(*, checked: Preflight, config: ScoringConfig, by: User | None) -> Run:
    """The run that the check is for: a new one, or the one that it goes on with."""
    with sole_asker(checked.name):
        run = Run.objects.filter(name=checked.name).first()
        if run and (run.fingerprint, run.dataset) == (checked.fingerprint, checked.plan.dataset):
            if run.scoring_id is None:
                run.origin["scoring"] = config.to_json()
                run.save(update_fields=["origin"])
            return run
        if run:
            if "candidate" not in run.origin or answered_tasks(run):
                raise UserError(f"There is already a run called {run.name!r}.")
            discard_run(run=run, by=by)
        return _create(checked, config, by)


@transaction.atomic
def _create(checked: Preflight, config: ScoringConfig, by: User | None) -> Run:
    plan = checked.plan
    run = Run.objects.create(
        name=checked.name,
        dataset=plan.dataset,
        model=checked.candidate.model,
        group=checked.group,
        fingerprint=checked.fingerprint,
        origin={
            "candidate": checked.candidate.as_json(),
            "plan": {**asdict(plan.sampling), "tasks": len(plan), "fingerprint": plan.fingerprint},
            "scoring": config.to_json(),
            "kinds": sorted(checked.kinds),
            "rejected": [],
            "failed": 0,
        },
        by=by,
    )
    chain.record(by, "run.begun", run, plan=plan.fingerprint, fingerprint=run.fingerprint)
    return run


def check_scoring(run: Run) -> None:
    """Whatever would keep the answers from being scored is refused before they are paid for."""
    kinds = {(profile, has_choices) for profile, has_choices in run.origin["kinds"]}
    check_encoder(ScoringConfig.from_json(run.origin["scoring"]), kinds)


def open_job(run: Run) -> Job | None:
    return Job.objects.filter(kind="ask_model", state__in=Job.OPEN, arguments__run_pk=run.pk).last()


@transaction.atomic
def start_asking(
    *,
    run: Run,
    then: Sequence[Run] = (),
    concurrency: int | None = None,
    limit: int | None = None,
    by: User | None,
) -> Job:
    """Have the worker go on with the run. Asking twice gives the same job."""
    run = Run.objects.select_for_update(no_key=True).get(pk=run.pk)
    if job := open_job(run):
        return job
    if candidate_of(run).function:
        raise UserError(f"{run.name} calls a function, which only `run_model` can do.")
    run.origin["concurrency"] = concurrency or run.origin.get("concurrency", CONCURRENCY)
    run.save(update_fields=["origin"])
    title = f"Running {run.group if then else run.name}"
    later = {"then": [other.pk for other in then]} if then else {}
    return jobs.start("ask_model", title=title, by=by, run_pk=run.pk, limit=limit, **later)


def start_runs(
    *,
    checks: Sequence[Preflight],
    config: ScoringConfig,
    concurrency: int | None = None,
    limit: int | None = None,
    by: User | None,
) -> Job:
    """One job asks a group's samples in turn, so that the calls at a time stay as they were set."""
    first, *others = [begin_run(checked=checked, config=config, by=by) for checked in checks]
    return start_asking(run=first, then=others, concurrency=concurrency, limit=limit, by=by)


def continue_run(*, run: Run, how: Calling, by: User | None, progress: Progress = SILENT) -> None:
    """Ask what is missing or has failed, then score. It goes on from wherever it was stopped."""
    with sole_asker(run.name):
        run.refresh_from_db()
        if run.result_count is not None:
            _score(run, by, progress)  # a scoring that has begun must see no result change
        make_calls(run, plan_of(run), candidate_of(run), how, progress)
        if run.result_count is None and run.results.count() == run.origin["plan"]["tasks"]:
            _close(run, by)
        if run.result_count is not None:
            _score(run, by, progress)
        _report_failures(run, progress)


@transaction.atomic
def _close(run: Run, by: User | None) -> None:
    run.result_count = run.origin["plan"]["tasks"]
    run.save(update_fields=["result_count"])
    chain.record(by, "run.asked", run, results=run.result_count, dataset=run.dataset_id)


def _score(run: Run, by: User | None, progress: Progress) -> None:
    if run.scoring_id is None:
        config = ScoringConfig.from_json(run.origin["scoring"])
        score_run(run=run, config=config, by=by, progress=progress)
    take_in_late_replies(run, by, progress)


def _report_failures(run: Run, progress: Progress) -> None:
    failed = run.results.filter(status=FAILED).order_by("position")
    run.origin["failed"] = count = failed.count()
    run.save(update_fields=["origin"])
    if first := failed.first():
        progress.warn(
            f"Failed calls, which are not scored: {count:,}. Running it again asks only those. "
            f"The first: {first.metadata.get('error', 'no reason is known')}"
        )
    if cut := run.results.filter(status="truncated").count():
        progress.warn(f"Answers cut off at the token limit, which are not scored: {cut:,}.")


def discard_run(*, run: Run, by: User | None) -> None:
    """Only an unfinished one. A run that people have seen is for an administrator to erase."""
    with sole_asker(run.name), held(f"run:{run.pk}"):
        run.refresh_from_db()
        if run.result_count is not None:
            raise UserError(f"{run.name} has all its answers, so it cannot be discarded.")
        delete_in_batches(run.results.all())
        with transaction.atomic():
            Run.objects.filter(pk=run.pk).delete()
            chain.record(by, "run.discarded", run)
