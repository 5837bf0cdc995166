"""Pricing an audit, and drawing it."""

import hashlib
import secrets
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import numpy as np
from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import BY_PEOPLE, Verdict
from review.ledger.verdicts.moments import one_moment_of
from review.reviewing.audits import design, sizing
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.framing import read_frame
from review.reviewing.audits.models import Audit, AuditedRun
from review.reviewing.audits.packing import pack_bytes, pack_keys
from review.reviewing.audits.serving import start_serving

LARGEST = 50_000
USUAL_SECONDS = 20.0  # a label, until the team's own pace is known
_ENOUGH_TIMINGS = 20
ERASED = "One of these runs has been erased, so nothing was drawn."


@dataclass(frozen=True)
class Order:
    """What is asked for: a number of tasks, or half the width of the interval."""

    size: int | None = None
    width: float | None = None
    seed: int | None = None
    criteria: Criteria = Criteria()  # noqa: RUF009 (it is frozen)

    def check(self) -> None:
        if (self.size is None) == (self.width is None):
            raise UserError("Ask for either a size or a width.")
        if self.size is not None and self.size < 1:
            raise UserError(f"The size must be at least 1, not {self.size}.")
        if self.width is not None and not 0 < self.width < 0.5:
            raise UserError("The width must lie between 0 and 0.5: 0.03 asks for ±3 points.")
        if self.seed is not None and abs(self.seed) >= 2**63:
            raise UserError("The seed must have at most 18 digits.")
        self.criteria.check()


@dataclass(frozen=True)
class Cost:
    size: int
    frame: int
    known: int  # tasks that people have already decided in every run
    labels: int  # equal answers count once, and a case that needs two reviews twice
    hours: float
    seconds_a_label: float
    pace_measured: bool
    expected_width: float
    critical_bound: float  # the least that the audit can show: where it finds no critical error

    def warning(self, criteria: Criteria) -> str:
        if criteria.most_critical is None or self.critical_bound <= criteria.most_critical:
            return ""
        return (
            f"This audit is too small to show that at most {criteria.most_critical * 100:g}% are "
            f"critical errors. Even if it finds none, its bound is {self.critical_bound:.1%}."
        )


def cost_of(*, runs: Sequence[Run], order: Order) -> Cost:
    """From a trial draw, so the real one may need a few labels more or fewer."""
    runs, tasks, frame, size = _prepare(runs, order)
    return priced(runs, tasks, frame, design.draw(frame, size, order.seed or 0)[0])


def draw_audit(
    *, runs: Sequence[Run], order: Order, by: User | None, token: uuid.UUID | None = None
) -> tuple[Audit, Cost]:
    """The same token again returns the first audit, and draws nothing."""
    runs, tasks, frame, size = _prepare(runs, order)
    seed = secrets.randbelow(10**9) if order.seed is None else order.seed
    designs = design.draw(frame, size, seed)
    cost = priced(runs, tasks, frame, designs[0])
    audit = Audit(
        dataset_id=runs[0].dataset_id,
        seed=seed,
        size=size,
        width=order.width,
        least_accuracy=order.criteria.least_accuracy,
        most_critical=order.criteria.most_critical,
        tasks=pack_keys(tasks),
        sample=pack_keys(designs[0].sample),
        token=token or uuid.uuid4(),
        by=by,
    )
    parts = [
        AuditedRun(audit=audit, run=run, strata=pack_bytes(d.strata), guesses=pack_bytes(d.guesses))
        for run, d in zip(runs, designs, strict=True)
    ]
    return _save(audit, parts), cost


@transaction.atomic
def _save(audit: Audit, parts: list[AuditedRun]) -> Audit:
    audit.version = lock_runs([part.run for part in parts]).version
    if earlier := Audit.objects.filter(token=audit.token).first():
        return earlier
    audit.save()
    AuditedRun.objects.bulk_create(parts)
    start_serving(audit)
    for part in parts:
        chain.record(
            audit.by,
            "audit.drawn",
            part.run,
            audit=audit.pk,
            size=audit.size,
            seed=audit.seed,
            least_accuracy=audit.least_accuracy,
            most_critical=audit.most_critical,
            digest=digest_of(part),
        )
    return audit


def lock_runs(runs: Sequence[Run]) -> Dataset:
    """A sample is drawn outside any transaction, so an erasure may have come in between."""
    with suppress(Dataset.DoesNotExist):
        dataset = lock_dataset(runs[0].dataset_id)
        left = Run.ready.select_for_update(no_key=True).filter(pk__in=[run.pk for run in runs])
        if len(left.values_list("pk")) == len(runs):
            return dataset
    raise UserError(ERASED)


def digest_of(part: AuditedRun) -> str:
    """Of all that the draw froze for one run."""
    arrays = (part.audit.tasks, part.audit.sample, part.strata, part.guesses)
    return hashlib.sha256(b"".join(arrays)).hexdigest()


def _prepare(runs: Sequence[Run], order: Order) -> tuple[list[Run], np.ndarray, design.Frame, int]:
    order.check()
    distinct = sorted(set(runs), key=lambda run: run.pk)
    with one_moment_of(distinct):
        tasks, frame = read_frame(distinct)
    wanted = order.size or sizing.size_for(frame, order.width or 0)
    size = min(wanted, len(frame.open_tasks))
    if not size:
        raise UserError(
            f"People have decided all {len(tasks):,} tasks, so there is nothing to draw. "
            "The accuracy after review is exact as it is."
        )
    check_size(size)
    return distinct, tasks, frame, size


def check_size(size: int) -> None:
    if size > LARGEST:
        raise UserError(f"That takes {size:,} tasks, and an audit draws at most {LARGEST:,}.")


def priced(
    runs: Sequence[Run], tasks: np.ndarray, frame: design.Frame, drawn: design.Design
) -> Cost:
    """The cost of the design's last stage, and what the whole of it should buy."""
    task_pks = tasks[drawn.sample[drawn.earlier[-1] if drawn.earlier else 0 :]].tolist()
    needed: dict[tuple[int, str], int] = {}
    for keys in batches(task_pks):
        verdicts = Verdict.objects.filter(result__run__in=runs, result__task__in=keys)
        waiting = verdicts.exclude(source__in=BY_PEOPLE).exclude(answer_key="")
        for task, answer, reviews in waiting.values_list("task_id", "answer_key", "reviews_needed"):
            needed[task, answer] = max(reviews, needed.get((task, answer), 0))
    labels, pace = sum(needed.values()), pace_on(runs[0].dataset_id)
    return Cost(
        size=len(task_pks),
        frame=len(tasks),
        known=len(tasks) - len(frame.open_tasks),
        labels=labels,
        hours=round(labels * (pace or USUAL_SECONDS) / 3600, 2),
        seconds_a_label=round(pace or USUAL_SECONDS, 1),
        pace_measured=pace is not None,
        expected_width=round(sizing.expected_width(frame, len(drawn.sample)), 4),
        critical_bound=round(sizing.least_critical_bound(drawn), 4),
    )


def pace_on(dataset_pk: int) -> float | None:
    """The median seconds of people's latest decisions, which a coffee break does not move."""
    timed = Decision.objects.filter(run__dataset=dataset_pk, by__isnull=False, seconds__gt=0)
    latest = timed.order_by("-pk").values_list("seconds", flat=True)[:500]
    seconds = [each for each in latest if each]
    return median(seconds) if len(seconds) >= _ENOUGH_TIMINGS else None
